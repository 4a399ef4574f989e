# The paper's Table 1: the radius and steepness for DD-NRLG at 50 steps, in its five settings.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
studies:
  - {task: sr, task.sigma_y: [0, 0.05]}
  - {task: denoise, task.sigma_y: [0.1, 0.25, 0.5]}
space:
  filter.r_thresh: {low: 4, high: 128}
  filter.alpha: {low: 0.02, high: 10, log: true}
