title: "Ablation: the radius"
about: The ×4 measurement ends at a radius of 32.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
rows:
  unfiltered: [filter=none]
  r = 12: [filter.r_thresh=12]
  r = 25: [filter.r_thresh=25]
  r = 35: [filter.r_thresh=35]
  r = 64: [filter.r_thresh=64]
  r = 96: [filter.r_thresh=96]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25}
