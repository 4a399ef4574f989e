# For any method and prior that no tuned row names. It shapes no noise, so it is safe at any step
# count. What it leaves out, and any recipe that it does not name, has the classes' own defaults.
- when: {schedule: paper, task: denoise}
  sigma_y:
    0.1: {filter.r_thresh: 64}
    0.25: {filter.r_thresh: 35}
    0.5: {filter.r_thresh: 25}
- when:
    schedule: [fast, perceptual, fast_unfiltered]
    task: denoise
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64}
- when:
    schedule: [fast, perceptual, fast_unfiltered]
    task: deblur
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
- when:
    schedule: [fast, perceptual, fast_unfiltered]
    task: inpaint
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12}
- when:
    schedule: [fast, perceptual, fast_unfiltered]
    task: colorize
  set: {schedule.v_start: 1, schedule.v_end: 0.05}
- when:
    schedule: [fast, perceptual, fast_unfiltered]
    task: sensing
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50}
- when:
    schedule: [fast, perceptual, fast_unfiltered]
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
