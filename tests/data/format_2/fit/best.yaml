# For --preset. Chosen as the best PSNR.
format_version: 2
overrides:
  task: sr
  method: dd_nrlg
  filter: nfcds
  schedule: fast
  schedule.steps: 2
values:
- when:
    task: sr
    task.scale: 4
    method: dd_nrlg
    filter: nfcds
    schedule: fast
    schedule.steps: 2
  made_by:
    command: nfcds fit photos schedule.steps=2 fit.iterations=3 sweep.holdout=0 prior=gaussian metrics.lpips=none
    prior: gaussian
    images: 2 of photos
  sigma_y:
    0.0:
      method.mu: [1.016, 0.9765]
      filter.r_thresh: 66.53
      filter.alpha: 0.1392
      filter.gain: [0.795, 0.86]
      filter.chroma: [0.09296, 0.1]
      filter.bands:
      - - [0.916, 0.922, 0.877, 0.864, 0.869, 0.868, 0.896, 0.864, 0.896]
        - [0.917, 0.953, 0.928, 0.908, 0.913, 0.924, 0.946, 0.996, 1.007]
      - - [0.939, 0.894, 0.917, 0.93, 0.908, 0.842, 0.841, 0.84, 0.841]
        - [0.89, 0.903, 0.946, 0.924, 0.911, 0.93, 0.929, 0.906, 0.852]
      schedule.start_gain: 0.7488
      schedule.v: [0.8519, 0.1295]
      schedule.on_start:
      - [0.024, 0.028, 0.02, -0.02, 0.001, 0.013, 0.019, 0.013, -0.003]
      - [-0.016, -0.019, -0.02, -0.002, 0.025, 0.011, 0.004, -0.007, -0.004]
      schedule.on_estimates:
      - - - [-0.024, -0.039, -0.049, -0.052, -0.051, -0.045, -0.022, -0.01, -0.007]
          - [-0.033, -0.032, -0.047, -0.052, -0.052, -0.035, -0.025, -0.023, -0.024]
        - - [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
          - [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
      - - - [-0.038, -0.041, -0.044, -0.053, -0.052, -0.053, -0.054, -0.054, -0.052]
          - [-0.035, -0.034, -0.049, -0.054, -0.053, -0.036, -0.027, -0.031, -0.05]
        - - [-0.024, -0.039, -0.049, -0.052, -0.051, -0.045, -0.022, -0.008, -0.005]
          - [-0.033, -0.032, -0.048, -0.052, -0.052, -0.035, -0.024, -0.023, -0.028]
      schedule.on_noise:
      - - - [-0.037, -0.035, -0.032, -0.035, -0.034, -0.023, -0.008, 0.005, 0.008]
          - [-0.011, -0.012, 0.003, 0.007, 0.008, -0.008, -0.016, -0.02, -0.028]
        - - [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
          - [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
      - - - [-0.031, -0.041, -0.04, -0.05, -0.043, -0.053, -0.054, -0.054, -0.053]
          - [-0.036, -0.025, -0.026, -0.011, -0.009, -0.028, -0.036, -0.052, -0.053]
        - - [-0.031, -0.028, -0.025, -0.029, -0.027, -0.016, -0.002, 0.013, 0.014]
          - [-0.005, -0.005, 0.01, 0.014, 0.014, -0.001, -0.01, -0.015, -0.02]
      schedule.on_corrections:
      - - - [-0.047, -0.026, -0.018, -0.051, -0.03, -0.008, -0.008, -0.023, -0.024]
          - [-0.037, -0.046, -0.051, -0.028, -0.004, -0.021, -0.032, -0.045, -0.036]
        - - [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
          - [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
      - - - [-0.004, 0.009, 0.004, -0.007, -0.003, 0.001, 0.013, 0.002, 0.004]
          - [-0.005, -0.005, -0.018, -0.003, 0.004, 0.002, -0.001, -0.011, -0.009]
        - - [-0.02, 0.001, 0.009, -0.024, -0.002, 0.023, 0.021, 0.005, 0.002]
          - [-0.01, -0.023, -0.023, 0.002, 0.024, 0.005, -0.006, -0.017, -0.008]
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
