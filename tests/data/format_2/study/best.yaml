# For --preset. Chosen as the best PSNR.
format_version: 2
overrides:
  task: sr
  method: dd_nrlg
  filter: nfcds
  schedule: paper
  schedule.steps: 5
values:
- when:
    task: sr
    task.scale: 4
    method: dd_nrlg
    filter: nfcds
    schedule: paper
  made_by:
    command: nfcds sweep photos schedule=paper schedule.steps=5 sweep.objective=psnr sweep.trials=4 prior=gaussian
      metrics.lpips=none
    prior: gaussian
    images: 1 of photos
  sigma_y:
    0.0:
      filter.r_thresh: 111.7
      filter.alpha: 2.039
table:
- when:
    task: sr
    method: dd_nrlg
    schedule: paper
    task.scale: 4
    task.aliased: false
  sigma_y:
    0.0:
      filter.r_thresh: 35
    0.05:
      filter.r_thresh: 25
tuned_on:
- e67e20614f57d8c7
