title: "Ablation: which noise is filtered"
about: With ζ = 0.7, since at 1 there is no predicted part.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50, method.zeta=0.7]
rows:
  unfiltered: [filter=none]
  both parts: []
  fresh only: [filter.part=fresh]
  predicted only: [filter.part=predicted]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25}
