title: "Ablation: when filtering starts"
about: The share of the steps that run unfiltered first.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
rows:
  unfiltered: [filter=none]
  throughout: []
  after 50%: [filter.since=0.5]
  after 75%: [filter.since=0.75]
  after 90%: [filter.since=0.9]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25}
