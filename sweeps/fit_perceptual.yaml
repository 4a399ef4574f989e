# schedule=perceptual: more calls, and less weight on PSNR.
overrides: [schedule=plain, fit.balance=0.04, fit.iterations=80, sweep.holdout=0.05]
studies:
  - {task: sr, task.sigma_y: [0, 0.05], schedule.steps: 5, schedule.reuse: 1}
  - {task: sr, task.scale: 2, task.sigma_y: 0, schedule.steps: 3}
  - {task: denoise, task.sigma_y: [0.1, 0.5], schedule.steps: 2, filter.alpha: 0.15}
