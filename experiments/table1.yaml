title: "Table 1: the filter's settings"
about: >-
  The radius and steepness in use, and what they gain. They are the paper's unless --preset names
  the best.yaml of "nfcds sweep paper".
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
rows:
  DD-NRLG: [filter=none]
  DD-NRLG + NFCDS: [filter=nfcds]
columns:
  - {task: sr, task.sigma_y: [0, 0.05]}
  - {task: denoise, task.sigma_y: [0.1, 0.25, 0.5]}
show: [filter.r_thresh, filter.alpha]
published: table1
