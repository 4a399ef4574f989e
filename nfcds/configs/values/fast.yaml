# Our own settings, chosen with the cifar10 prior. Values are interpolated in task.sigma_y, and
# later entries win.

- when: {schedule: fast, task: sr}
  set: {schedule.v_start: 0.7, schedule.v_end: 0.1}
- when: {schedule: fast, task: sr, filter: [nfcds, low_pass, flat]}
  sigma_y:
    0: {filter.r_thresh: 80, filter.r_slope: -50, filter.gain: 1, filter.gain_slope: 0.2}
    0.02: {filter.r_thresh: 30, filter.r_slope: 0, filter.gain: 0.9, filter.gain_slope: 0.3}
# IDPG injects no noise, so each further step only smooths.
- when: {schedule: fast, task: sr, method: idpg}
  set: {schedule.steps: 2, schedule.v_start: 0.4, schedule.v_end: 0.2, method.gamma: 100}

# One call at the measurement's own noise level gives the posterior mean.
- when: {schedule: [fast, one_pass], task: denoise}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0}
- when: {schedule: fast, task: denoise}
  set: {schedule.steps: 1, schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64}

- when: {schedule: fast, task: deblur}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
- when: {schedule: fast, task: deblur, filter: [nfcds, low_pass, flat]}
  set: {filter.gain: 1.1}
- when: {schedule: fast, task: inpaint, filter: [nfcds, low_pass, flat]}
  set: {filter.r_thresh: 12, filter.gain: 1.05}
- when: {schedule: fast, task: [inpaint, colorize, sensing], method: [ddpg, idpg]}
  set: {method.step_size: constant, method.zeta: 0.8}
- when: {schedule: fast, task: inpaint}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100}
- when: {schedule: fast, task: colorize}
  set: {schedule.v_start: 1, schedule.v_end: 0.05}
- when: {schedule: fast, task: sensing}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50}
- when: {schedule: fast, task: generate}
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}

- when: {schedule: one_pass, task: [sr, deblur, inpaint, colorize, sensing]}
  set: {schedule.v_start: 0.5}
