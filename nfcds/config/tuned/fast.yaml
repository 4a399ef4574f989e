# Each method's row was tuned with its own default filter: nfcds for DD-NRLG, none for the others.

- when: {schedule: fast, task: sr, method: dd_nrlg, task.scale: 2}
  made_by: {source: 'gradient descent that does not ship, and trials by hand', prior: cifar10,
    images: 48 ImageNet thumbnails of 32 pixels}
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, schedule.reuse: 0, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1,
      filter.r_thresh: 62, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 0.4, schedule.v_end: 0.1, schedule.start_gain: 1,
      schedule.rebound: 0.2, schedule.reuse: 1, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      filter.r_thresh: 58, filter.alpha: 0.17}
    0.15: {schedule.v_start: 1, schedule.v_end: 0.13}

- when: {schedule: fast, task: sr, method: dd_nrlg, task.scale: 3}
  made_by: {source: 'gradient descent that does not ship, and trials by hand', prior: cifar10,
    images: 48 ImageNet thumbnails of 32 pixels}
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, schedule.reuse: 0, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1,
      filter.r_thresh: 62, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, schedule.reuse: 1, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      filter.r_thresh: 58, filter.alpha: 0.17}

- when: {schedule: fast, task: sr, method: dd_nrlg}
  made_by: {source: 'gradient descent that does not ship, and trials by hand', command: nfcds
      sweep fast, prior: cifar10, images: 48 ImageNet thumbnails of 32 pixels}
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, schedule.reuse: 0, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1,
      filter.r_thresh: 62, filter.alpha: 0.15, method.mu: 1}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, schedule.reuse: 1, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      filter.r_thresh: 58, filter.alpha: 0.17, method.mu: 1.38}

- when:
    schedule: fast
    task: sr
    method: [ddrm, ddnm]
  made_by: {source: 'gradient descent that does not ship, and trials by hand', prior: cifar10,
    images: 48 ImageNet thumbnails of 32 pixels}
  set: {filter.chroma: 0}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.r_thresh: 62, filter.r_slope: -21, filter.alpha: 0.15, method.eta: 1}
    0.05: {schedule.steps: 4, schedule.v_start: 0.64, schedule.v_end: 0.26, schedule.curve: 0.93,
      schedule.start_gain: 0.11, schedule.rebound: 0.22, filter.gain: 1.01, filter.gain_slope: 0.68,
      filter.r_thresh: 44, filter.r_slope: -35, filter.alpha: 0.27, method.eta: 0.62}

- when: {schedule: fast, task: sr, method: ddpg}
  made_by: {source: 'gradient descent that does not ship, and trials by hand', prior: cifar10,
    images: 48 ImageNet thumbnails of 32 pixels}
  set: {method.step_size: constant, method.gamma: 100000, method.zeta: 1, method.eta_tilde: 2.7}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0, filter.r_thresh: 62, filter.r_slope: -21, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 0.61, schedule.v_end: 0.24, schedule.curve: 0.97,
      schedule.start_gain: 0, schedule.rebound: 0.68, filter.gain: 0.75, filter.gain_slope: 0.36,
      filter.chroma: 0.02, filter.r_thresh: 48, filter.r_slope: -23, filter.alpha: 0.2}

- when: {schedule: fast, task: sr, method: idpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.steps: 2, schedule.v_start: 0.4, schedule.v_end: 0.2, schedule.start_gain: 1,
    schedule.rebound: 0, filter.gain: 1, filter.chroma: 1, filter.r_slope: -21, method.gamma: 100}
  sigma_y:
    0: {schedule.curve: 1.47, filter.gain_slope: 0.46, filter.r_thresh: 62, filter.alpha: 0.15}
    0.01: {method.eta_tilde: 0}
    0.05: {schedule.curve: 1.45, filter.gain_slope: 0.49, filter.r_thresh: 58, filter.alpha: 0.17,
      method.eta_tilde: 0.2}

- when: {schedule: fast, task: sr, method: diffpir}
  made_by: {source: 'gradient descent that does not ship, and trials by hand', prior: cifar10,
    images: 48 ImageNet thumbnails of 32 pixels}
  set: {filter.r_slope: -21, method.lam: 2.5, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0, filter.r_thresh: 62, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07, filter.r_thresh: 58, filter.alpha: 0.17}

- when: {schedule: fast, task: sr, method: ddim}
  made_by: {source: 'gradient descent that does not ship, and trials by hand', prior: cifar10,
    images: 48 ImageNet thumbnails of 32 pixels}
  set: {filter.r_slope: -21, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0, filter.r_thresh: 62, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07, filter.r_thresh: 58, filter.alpha: 0.17}

- when: {schedule: fast, task: denoise, method: ddpg}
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

- when: {schedule: fast, task: denoise, method: idpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: fast, task: deblur, method: dd_nrlg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05, filter.gain: 1.1}

- when: {schedule: fast, task: deblur, method: ddpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}

- when: {schedule: fast, task: deblur, method: idpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}

- when: {schedule: fast, task: inpaint, method: dd_nrlg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    filter.gain: 1.05}

- when: {schedule: fast, task: inpaint, method: ddpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    method.step_size: constant, method.gamma: 100000, method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: fast, task: inpaint, method: idpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    method.gamma: 100000, method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: fast, task: colorize, method: ddpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, method.step_size: constant, method.gamma: 100000,
    method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: fast, task: colorize, method: idpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, method.gamma: 100000, method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: fast, task: sensing, method: ddpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50, method.step_size: constant,
    method.gamma: 100000, method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: fast, task: sensing, method: idpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50, method.gamma: 100000,
    method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: fast, task: generate, method: ddpg}
  made_by: {source: chosen by hand, prior: cifar10}
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
