title: "Ablation: the number of steps"
about: Whether the filter gains more when the steps are few.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
rows:
  unfiltered 100: [filter=none, schedule.steps=100]
  unfiltered 50: [filter=none]
  unfiltered 20: [filter=none, schedule.steps=20]
  unfiltered 10: [filter=none, schedule.steps=10]
  NFCDS 100: [schedule.steps=100]
  NFCDS 50: []
  NFCDS 20: [schedule.steps=20]
  NFCDS 10: [schedule.steps=10]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25}
