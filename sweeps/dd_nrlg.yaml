# Calibrates μ and ζ, which DD-NRLG's authors have not published, on the unfiltered method.
overrides: [method=dd_nrlg, filter=none, schedule=paper, schedule.steps=50]
studies:
  - {task: sr, task.sigma_y: [0, 0.05]}
  - {task: denoise, task.sigma_y: [0.1, 0.25, 0.5]}
space:
  method.mu: {low: 0.5, high: 1.5}
  method.zeta: {low: 0.5, high: 1}
  method.direction: [refined, raw]
