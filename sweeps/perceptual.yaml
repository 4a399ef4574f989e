# schedule=perceptual in super-resolution: the lowest LPIPS.
overrides: [task=sr, schedule=perceptual, sweep.sampler=gp, sweep.objective=lpips]
studies: {task.sigma_y: [0, 0.05]}
space:
  schedule.v_end: {low: 0.07, high: 0.13, log: true}
  filter.r_thresh: {low: 40, high: 62}
  filter.gain: {low: 0.95, high: 1.1}
