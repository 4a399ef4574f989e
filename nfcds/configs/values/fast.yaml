# Our own settings, chosen with the cifar10 prior; docs/performance.md says how. Values are
# interpolated in task.sigma_y, and later entries win. The perceptual schedule starts from these.

- when: {schedule: &both [fast, perceptual], task: sr}
  set: {method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7}
    0.05: {schedule.steps: 4}

# Without noise, every method that injects only fresh noise takes the same step.
- when: {schedule: *both, task: sr}
  sigma_y:
    0: &unfiltered {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0, method.mu: 1, method.eta: 1}
    0.05: {schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07, method.mu: 1.32}
- when: {schedule: *both, task: sr, method: [ddrm, ddnm]}
  sigma_y:
    0: *unfiltered
    0.05: {schedule.v_start: 0.64, schedule.v_end: 0.26, schedule.curve: 0.93,
      schedule.start_gain: 0.11, schedule.rebound: 0.22, filter.gain: 1.01, filter.gain_slope: 0.68,
      filter.chroma: 0, method.eta: 0.62}
- when: {schedule: *both, task: sr, method: ddpg}
  set: {method.gamma: 100000, method.step_size: constant, method.eta_tilde: 2.7}
  sigma_y:
    0: *unfiltered
    0.05: {schedule.v_start: 0.61, schedule.v_end: 0.24, schedule.curve: 0.97,
      schedule.start_gain: 0, schedule.rebound: 0.68, filter.gain: 0.75, filter.gain_slope: 0.36,
      filter.chroma: 0.02}
- when: {schedule: *both, task: sr, method: diffpir}
  set: {method.lam: 2.5}

- when: {schedule: *both, task: sr, filter: &masks [nfcds, low_pass, flat]}
  sigma_y:
    0: &filtered {schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.curve: 1.35,
      schedule.start_gain: 0.8, schedule.rebound: 0.3, filter.r_thresh: 62, filter.r_slope: -21,
      filter.alpha: 0.15, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1,
      method.mu: 1, method.eta: 1}
    0.05: {schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.curve: 1.35,
      schedule.start_gain: 1, schedule.rebound: 0.2, filter.r_thresh: 58, filter.r_slope: -21,
      filter.alpha: 0.17, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      method.mu: 1.38}
- when: {schedule: *both, task: sr, filter: *masks, method: [ddrm, ddnm]}
  sigma_y:
    0: *filtered
    0.05: {schedule.v_start: 0.7, schedule.v_end: 0.23, schedule.curve: 0.74,
      schedule.start_gain: 0.88, schedule.rebound: 0.26, filter.r_thresh: 44, filter.r_slope: -35,
      filter.alpha: 0.27, filter.gain: 1.09, filter.gain_slope: 0.51, filter.chroma: 0,
      method.eta: 0.56}
- when: {schedule: *both, task: sr, filter: *masks, method: ddpg}
  sigma_y:
    0: *filtered
    0.05: {schedule.v_start: 0.72, schedule.v_end: 0.23, schedule.curve: 0.95,
      schedule.start_gain: 1.18, schedule.rebound: 0.27, filter.r_thresh: 48, filter.r_slope: -23,
      filter.alpha: 0.2, filter.gain: 0.98, filter.gain_slope: 0.3, filter.chroma: 0.22}

# At smaller scales the measurement is more reliable, and a μ above 1 would copy its noise.
- when: {schedule: fast, task: sr, method: dd_nrlg}
  scales: [2, 3]
  set: {method.mu: 1}
- when: {schedule: fast, task: sr, method: dd_nrlg, filter: *masks}
  scales: [2]
  sigma_y:
    0: {schedule.v_start: 0.8, schedule.v_end: 0.14}
    0.05: {schedule.v_start: 0.4, schedule.v_end: 0.1}
    0.15: {schedule.v_start: 1, schedule.v_end: 0.13}

# Features are reused only where that was measured to cost under 0.02 dB and no LPIPS.
- when: {schedule: fast, task: sr, method: dd_nrlg, filter: nfcds}
  sigma_y:
    0: {schedule.reuse: 0}
    0.05: {schedule.reuse: 1}
# IDPG injects no noise, so each further step only smooths.
- when: {schedule: *both, task: sr, method: idpg}
  set: {schedule.steps: 2, schedule.v_start: 0.4, schedule.v_end: 0.2, schedule.rebound: 0,
    schedule.start_gain: 1, filter.gain: 1, filter.chroma: 1, method.gamma: 100}

# One call at the measurement's own noise level gives the posterior mean.
- when: {schedule: [fast, perceptual, one_pass], task: denoise}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0}
- when: {schedule: *both, task: denoise}
  set: {schedule.steps: 1, schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64}

- when: {schedule: *both, task: deblur}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
- when: {schedule: *both, task: deblur, filter: *masks}
  set: {filter.gain: 1.1}
- when: {schedule: *both, task: inpaint, filter: *masks}
  set: {filter.r_thresh: 12, filter.gain: 1.05}
- when: {schedule: *both, task: [inpaint, colorize, sensing], method: [ddpg, idpg]}
  set: {method.step_size: constant, method.zeta: 0.8}
- when: {schedule: *both, task: inpaint}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100}
- when: {schedule: *both, task: colorize}
  set: {schedule.v_start: 1, schedule.v_end: 0.05}
- when: {schedule: *both, task: sensing}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50}
- when: {schedule: *both, task: generate}
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}

- when: {schedule: one_pass, task: [sr, deblur, inpaint, colorize, sensing]}
  set: {schedule.v_start: 0.5}
