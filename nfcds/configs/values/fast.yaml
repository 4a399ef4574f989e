# Our own settings, chosen with the cifar10 prior by the sweeps in sweeps/fast*.yaml. Values are
# interpolated in task.sigma_y, and later entries win. The perceptual schedule starts from these.

- when: {schedule: [fast, perceptual], task: sr}
  set: {method.zeta: 1, method.eta: 1}
  sigma_y:
    0: {schedule.steps: 5}
    0.05: {schedule.steps: 4}
- when: {schedule: [fast, perceptual], task: sr}
  sigma_y:
    0: {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47, schedule.start_gain: 0.04,
      schedule.rebound: 0.61, filter.gain: 0.82, filter.gain_slope: 0.46, filter.chroma: 0,
      method.mu: 1}
    0.05: {schedule.v_start: 0.85, schedule.v_end: 0.155, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.63, filter.gain: 0.81, filter.gain_slope: 0.49,
      filter.chroma: 0.07, method.mu: 1.32}
- when: {schedule: [fast, perceptual], task: sr, filter: [nfcds, low_pass, flat]}
  sigma_y:
    0: {schedule.v_start: 0.85, schedule.v_end: 0.21, schedule.curve: 1.6, schedule.start_gain: 0.54,
      schedule.rebound: 0.67, filter.r_thresh: 65, filter.r_slope: -21, filter.alpha: 0.15,
      filter.gain: 0.79, filter.gain_slope: 0.37, filter.chroma: 0.1, method.mu: 1}
    0.05: {schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.curve: 1.35,
      schedule.start_gain: 1, schedule.rebound: 0.2, filter.r_thresh: 58, filter.r_slope: -21,
      filter.alpha: 0.17, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      method.mu: 1.38}
# Elsewhere, reusing features costs over 0.02 dB or some of the LPIPS.
- when: {schedule: fast, task: sr, method: dd_nrlg, filter: nfcds}
  sigma_y:
    0: {schedule.reuse: 0}
    0.05: {schedule.reuse: 1}
# IDPG injects no noise, so each further step only smooths.
- when: {schedule: [fast, perceptual], task: sr, method: idpg}
  set: {schedule.steps: 2, schedule.v_start: 0.4, schedule.v_end: 0.2, schedule.rebound: 0,
    schedule.start_gain: 1, filter.gain: 1, filter.chroma: 1, method.gamma: 100}

# One call at the measurement's own noise level gives the posterior mean.
- when: {schedule: [fast, perceptual, one_pass], task: denoise}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0}
- when: {schedule: [fast, perceptual], task: denoise}
  set: {schedule.steps: 1, schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64}

- when: {schedule: [fast, perceptual], task: deblur}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
- when: {schedule: [fast, perceptual], task: deblur, filter: [nfcds, low_pass, flat]}
  set: {filter.gain: 1.1}
- when: {schedule: [fast, perceptual], task: inpaint, filter: [nfcds, low_pass, flat]}
  set: {filter.r_thresh: 12, filter.gain: 1.05}
- when: {schedule: [fast, perceptual], task: [inpaint, colorize, sensing], method: [ddpg, idpg]}
  set: {method.step_size: constant, method.zeta: 0.8}
- when: {schedule: [fast, perceptual], task: inpaint}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100}
- when: {schedule: [fast, perceptual], task: colorize}
  set: {schedule.v_start: 1, schedule.v_end: 0.05}
- when: {schedule: [fast, perceptual], task: sensing}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50}
- when: {schedule: [fast, perceptual], task: generate}
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}

- when: {schedule: one_pass, task: [sr, deblur, inpaint, colorize, sensing]}
  set: {schedule.v_start: 0.5}
