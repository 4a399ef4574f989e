# A kernel that passes over most pixels leaves gaps, which are filled smoothly and then only touched up.
# The values by noise level were searched for DD-NRLG at ×3, with the gaps filled by the least gradient,
# and those under `set` were held fixed. Each `up_to` was set by hand, near where the safe rule overtakes
# them for DD-NRLG at ×2, ×4 and ×8, on 12 thumbnails with `task.kernel=nearest`.
- when: &aliased
    schedule: [fast, perceptual, fast_unfiltered, plain]
    task: sr
    task.aliased: true
    task.scale: [2, 3]
  up_to: 0.2
  <<: &values
    made_by:
      command: nfcds sweep aliased IMAGES data.limit=12 metrics.lpips=none sweep.objective=psnr
      prior: cifar10
      images: 12 ImageNet thumbnails of 32 pixels
    set: {schedule.steps: 4, schedule.span: 4, schedule.smoothing: 30, filter.r_thresh: 62,
      filter.alpha: 0.15, filter.chroma: 0.1, method.zeta: 1, method.mu: 1, method.eta: 1}
    sigma_y:
      0: {schedule.v_start: 0.1249, schedule.v_end: 0.05006, schedule.start_gain: 0, filter.gain: 0.3}
      0.05: {schedule.v_start: 0.1828, schedule.v_end: 0.08746, schedule.start_gain: 1, filter.gain: 0.3}
      0.2: {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.start_gain: 1, filter.gain: 1.1}
- when: {<<: *aliased, task.scale: 4}
  up_to: 0.12
  <<: *values
- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: sr, task.aliased: true}
  up_to: 0.03
  <<: *values
