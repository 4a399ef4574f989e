# Outside super-resolution, the plain values of methods that need their own. They were chosen by
# hand, with the cifar10 prior.

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: denoise, method: ddpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64, method.gamma: 100000,
    method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: denoise, method: idpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: [fast, perceptual, plain], task: deblur, method: dd_nrlg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05, filter.gain: 1.1}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: deblur, method: ddpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: deblur, method: idpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}

- when: {schedule: [fast, perceptual, plain], task: inpaint, method: dd_nrlg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    filter.gain: 1.05}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: inpaint, method: ddpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    method.step_size: constant, method.gamma: 100000, method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: inpaint, method: idpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    method.gamma: 100000, method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: colorize, method: ddpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, method.step_size: constant, method.gamma: 100000,
    method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: colorize, method: idpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, method.gamma: 100000, method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: sensing, method: ddpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50, method.step_size: constant,
    method.gamma: 100000, method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: sensing, method: idpg}
  made_by: {source: the safe rule}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50, method.gamma: 100000,
    method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: [fast, perceptual, fast_unfiltered, plain], task: generate, method: ddpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
