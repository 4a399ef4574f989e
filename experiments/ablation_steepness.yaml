title: "Ablation: the mask's steepness"
about: The paper's 5 is nearly a hard cut.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
rows:
  unfiltered: [filter=none]
  α = 0.02: [filter.alpha=0.02]
  α = 0.1: [filter.alpha=0.1]
  α = 0.5: [filter.alpha=0.5]
  α = 5: [filter.alpha=5]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25}
