# Our own settings. Values are interpolated in task.sigma_y, and later entries win.
- when: {schedule: fast, task: denoise}
  set: {schedule.steps: 1, schedule.relative: true, schedule.v_end: 0.3, schedule.start_gain: 0, schedule.last_correction: 0, filter.r_thresh: 64}
- when: {schedule: one_pass}
  set: {schedule.v_start: 0.5}
- when: {schedule: one_pass, task: denoise}
  set: {schedule.v_start: 1, schedule.relative: true, schedule.start_gain: 0}
