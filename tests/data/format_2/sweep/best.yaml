# For --preset. Chosen as the best PSNR.
format_version: 2
overrides:
  task: sr
  method: dd_nrlg
  filter: nfcds
  schedule: fast
values:
- when:
    task: sr
    task.scale: 4
    method: dd_nrlg
    filter: nfcds
    schedule: fast
  made_by:
    command: nfcds sweep photos sweep.objective=psnr sweep.trials=4 sweep.holdout=0 prior=gaussian metrics.lpips=none
    prior: gaussian
    images: 2 of photos
  sigma_y:
    0.0:
      filter.r_thresh: 111.7
      filter.alpha: 2.039
table:
- when:
    task: sr
    method: dd_nrlg
    schedule: fast
    task.scale: 4
    task.aliased: false
  made_by:
    source: gradient descent that does not ship, and trials by hand
    command: nfcds sweep fast
    prior: cifar10
    images: 48 ImageNet thumbnails of 32 pixels
  set:
    schedule.curve: 1.35
    filter.r_slope: -21
    method.zeta: 1
  sigma_y:
    0.0:
      schedule.steps: 7
      schedule.v_start: 0.8
      schedule.v_end: 0.14
      schedule.start_gain: 0.8
      schedule.rebound: 0.3
      schedule.reuse: 0
      filter.gain: 0.86
      filter.gain_slope: 0.37
      filter.chroma: 0.1
      filter.r_thresh: 62
      filter.alpha: 0.15
      method.mu: 1
    0.05:
      schedule.steps: 4
      schedule.v_start: 1.05
      schedule.v_end: 0.13
      schedule.start_gain: 1
      schedule.rebound: 0.2
      schedule.reuse: 1
      filter.gain: 1.06
      filter.gain_slope: 0.36
      filter.chroma: 0.5
      filter.r_thresh: 58
      filter.alpha: 0.17
      method.mu: 1.38
tuned_on:
- e67e20614f57d8c7
- a590bf98cc98be2f
