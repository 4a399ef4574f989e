# The default in SR ×2. Without noise, the second of its three calls reuses features.
overrides:
  [task=sr, task.scale=2, schedule=plain, fit.balance=0.12, fit.iterations=120, sweep.holdout=0.05]
studies:
  - {task.sigma_y: 0, schedule.steps: 3, schedule.reuse: 1}
  - {task.sigma_y: [0.05, 0.015, 0.15], schedule.steps: 2, fit.iterations: 80}
