# For --preset. Chosen as the best PSNR.
format_version: 1
overrides:
  task: sr
  method: dd_nrlg
  filter: nfcds
  schedule: fast
values:
- when:
    task: sr
    method: dd_nrlg
    filter: nfcds
    schedule: fast
  sigma_y:
    0.0:
      filter.r_thresh: 111.7
      filter.alpha: 2.039
tuned_on:
- e67e20614f57d8c7
- a590bf98cc98be2f
