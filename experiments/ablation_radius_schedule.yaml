title: "Ablation: a radius r(t)"
about: Eq. 17 lets the radius change over the run, and the paper keeps it fixed.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
rows:
  constant 35: [filter.r_thresh=35]
  from 10 to 60: [filter.r_thresh=10, filter.r_slope=50]
  from 60 to 10: [filter.r_thresh=60, filter.r_slope=-50]
  unfiltered: [filter=none]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25}
