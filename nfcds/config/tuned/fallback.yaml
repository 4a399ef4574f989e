# For any method and prior that no other row names; config/safe_rule.py has super-resolution. What a
# row leaves out, and any recipe that none names, has the classes' own defaults.
- when: {schedule: paper, task: denoise}
  sigma_y:
    0.1: {filter.r_thresh: 64}
    0.25: {filter.r_thresh: 35}
    0.5: {filter.r_thresh: 25}
- when: {schedule: perceptual, task: denoise}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 4,
    schedule.v_end: 0.25, schedule.last_correction: 0.5, filter.gain: 0.8, filter.chroma: 0,
    filter.r_thresh: 64, filter.alpha: 0.15}
- when:
    schedule: [fast, fast_unfiltered, plain]
    task: denoise
    prior: cifar10
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64, schedule.tile: 48}
- when:
    schedule: [fast, fast_unfiltered, plain]
    task: denoise
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64}
- when:
    schedule: [fast, perceptual, fast_unfiltered, plain]
    task: deblur
  made_by: {source: the safe rule}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
- when:
    schedule: [fast, perceptual, fast_unfiltered, plain]
    task: inpaint
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12}
- when:
    schedule: [fast, perceptual, fast_unfiltered, plain]
    task: colorize
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05}
- when:
    schedule: [fast, perceptual, fast_unfiltered, plain]
    task: sensing
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50}
- when:
    schedule: [fast, perceptual, fast_unfiltered, plain]
    task: generate
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}
- when:
    schedule: one_pass
    task: [sr, deblur, inpaint, colorize, sensing]
  set: {schedule.v_start: 0.5}
- when: {schedule: one_pass, task: denoise}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0}
- when: {schedule: paper}
  sigma_y:
    0: {filter.r_thresh: 35}
    0.05: {filter.r_thresh: 25}
