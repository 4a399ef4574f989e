# Super-resolution of an image that was made small with little or no antialiasing.
overrides:
  [task=sr, task.scale=3, task.kernel=nearest, schedule.steps=4, schedule.smoothing=30,
  sweep.sampler=gp, sweep.trials=16, sweep.rule=psnr, sweep.holdout=0]
studies: {task.sigma_y: [0, 0.05, 0.2]}
space:
  schedule.v_start: {low: 0.08, high: 0.6, log: true}
  schedule.v_end: {low: 0.02, high: 0.15, log: true}
  schedule.start_gain: {low: 0, high: 1}
  filter.gain: {low: 0.3, high: 1.1}
