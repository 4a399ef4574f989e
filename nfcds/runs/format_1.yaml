# The values that version 0.1.0 filled in, which its folders and presets do not hold. Never edit.
format_version: 2
table:
- when: {schedule: fast, filter: none, task: sr, method: dd_nrlg, task.scale: 2}
  set: {method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0}
    0.05: {schedule.steps: 4, schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07}
- when: {schedule: fast, filter: none, task: sr, method: dd_nrlg, task.scale: 3}
  set: {method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0}
    0.05: {schedule.steps: 4, schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07}
- when: {schedule: fast, filter: nfcds, task: sr, method: dd_nrlg, task.scale: 2}
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, schedule.reuse: 0, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1,
      filter.r_thresh: 62, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 0.4, schedule.v_end: 0.1, schedule.start_gain: 1,
      schedule.rebound: 0.2, schedule.reuse: 1, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      filter.r_thresh: 58, filter.alpha: 0.17}
    0.15: {schedule.v_start: 1, schedule.v_end: 0.13}
- when: {schedule: fast, filter: nfcds, task: sr, method: dd_nrlg, task.scale: 3}
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, schedule.reuse: 0, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1,
      filter.r_thresh: 62, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, schedule.reuse: 1, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      filter.r_thresh: 58, filter.alpha: 0.17}
- when:
    schedule: fast
    filter: [low_pass, flat]
    task: sr
    method: dd_nrlg
    task.scale: 2
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1, filter.r_thresh: 62,
      filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 0.4, schedule.v_end: 0.1, schedule.start_gain: 1,
      schedule.rebound: 0.2, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5, filter.r_thresh: 58,
      filter.alpha: 0.17}
    0.15: {schedule.v_start: 1, schedule.v_end: 0.13}
- when:
    schedule: fast
    filter: [low_pass, flat]
    task: sr
    method: dd_nrlg
    task.scale: 3
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1, filter.r_thresh: 62,
      filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5, filter.r_thresh: 58,
      filter.alpha: 0.17}
- when: {schedule: perceptual, filter: none, task: sr, method: dd_nrlg, task.scale: 2}
  set: {schedule.steps: 10, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47, schedule.start_gain: 0.04,
      schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46, filter.chroma: 0}
    0.05: {schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45, schedule.start_gain: 0.05,
      schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49, filter.chroma: 0.07}
- when: {schedule: perceptual, filter: none, task: sr, method: dd_nrlg, task.scale: 3}
  set: {schedule.steps: 10, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47, schedule.start_gain: 0.04,
      schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46, filter.chroma: 0}
    0.05: {schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45, schedule.start_gain: 0.05,
      schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49, filter.chroma: 0.07}
- when:
    schedule: perceptual
    filter: [nfcds, low_pass, flat]
    task: sr
    method: dd_nrlg
    task.scale: 2
  set: {schedule.steps: 20, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.v_start: 0.85, schedule.v_end: 0.1, schedule.curve: 1.25, schedule.start_gain: 1.2,
      schedule.rebound: 0.2, filter.gain: 0.98, filter.gain_slope: 0.31, filter.chroma: 0.12,
      filter.r_thresh: 54, filter.r_slope: -9, filter.alpha: 0.2}
    0.05: {schedule.v_start: 1.35, schedule.v_end: 0.09, schedule.curve: 1.5, schedule.start_gain: 1.3,
      schedule.rebound: 0.12, filter.gain: 1.03, filter.gain_slope: 0.24, filter.chroma: 0.45,
      filter.r_thresh: 48, filter.r_slope: -15, filter.alpha: 0.17}
- when:
    schedule: perceptual
    filter: [nfcds, low_pass, flat]
    task: sr
    method: dd_nrlg
    task.scale: 3
  set: {schedule.steps: 20, method.zeta: 1, method.mu: 1}
  sigma_y:
    0: {schedule.v_start: 0.85, schedule.v_end: 0.1, schedule.curve: 1.25, schedule.start_gain: 1.2,
      schedule.rebound: 0.2, filter.gain: 0.98, filter.gain_slope: 0.31, filter.chroma: 0.12,
      filter.r_thresh: 54, filter.r_slope: -9, filter.alpha: 0.2}
    0.05: {schedule.v_start: 1.35, schedule.v_end: 0.09, schedule.curve: 1.5, schedule.start_gain: 1.3,
      schedule.rebound: 0.12, filter.gain: 1.03, filter.gain_slope: 0.24, filter.chroma: 0.45,
      filter.r_thresh: 48, filter.r_slope: -15, filter.alpha: 0.17}
- when: {schedule: fast, filter: none, task: sr, method: dd_nrlg}
  set: {method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0, method.mu: 1}
    0.05: {schedule.steps: 4, schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07, method.mu: 1.32}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: sr
    method: [ddrm, ddnm]
  set: {filter.chroma: 0}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      method.eta: 1}
    0.05: {schedule.steps: 4, schedule.v_start: 0.64, schedule.v_end: 0.26, schedule.curve: 0.93,
      schedule.start_gain: 0.11, schedule.rebound: 0.22, filter.gain: 1.01, filter.gain_slope: 0.68,
      method.eta: 0.62}
- when: {schedule: fast, filter: none, task: sr, method: ddpg}
  set: {method.step_size: constant, method.gamma: 100000, method.zeta: 1, method.eta_tilde: 2.7}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0}
    0.05: {schedule.steps: 4, schedule.v_start: 0.61, schedule.v_end: 0.24, schedule.curve: 0.97,
      schedule.start_gain: 0, schedule.rebound: 0.68, filter.gain: 0.75, filter.gain_slope: 0.36,
      filter.chroma: 0.02}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: sr
    method: idpg
  set: {schedule.steps: 2, schedule.v_start: 0.4, schedule.v_end: 0.2, schedule.start_gain: 1,
    schedule.rebound: 0, filter.gain: 1, filter.chroma: 1, method.gamma: 100}
  sigma_y:
    0: {schedule.curve: 1.47, filter.gain_slope: 0.46}
    0.01: {method.eta_tilde: 0}
    0.05: {schedule.curve: 1.45, filter.gain_slope: 0.49, method.eta_tilde: 0.2}
- when: {schedule: fast, filter: none, task: sr, method: diffpir}
  set: {method.lam: 2.5, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0}
    0.05: {schedule.steps: 4, schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: sr
    method: ddim
  set: {method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47,
      schedule.start_gain: 0.04, schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46,
      filter.chroma: 0}
    0.05: {schedule.steps: 4, schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45,
      schedule.start_gain: 0.05, schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49,
      filter.chroma: 0.07}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: denoise
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: denoise
    method: ddpg
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, method.gamma: 100000, method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: denoise
    method: idpg
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: deblur
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: deblur
    method: ddpg
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: deblur
    method: idpg
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: inpaint
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: inpaint
    method: ddpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, method.step_size: constant,
    method.gamma: 100000, method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: [fast, perceptual]
    filter: none
    task: inpaint
    method: idpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, method.gamma: 100000,
    method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: colorize
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.v_start: 1, schedule.v_end: 0.05}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: colorize
    method: ddpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, method.step_size: constant, method.gamma: 100000,
    method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: colorize
    method: idpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, method.gamma: 100000, method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: sensing
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: sensing
    method: ddpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50, method.step_size: constant,
    method.gamma: 100000, method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: sensing
    method: idpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 50, method.gamma: 100000,
    method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: generate
    method: [dd_nrlg, ddrm, ddnm, idpg, diffpir, ddim]
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}
- when:
    schedule: [fast, perceptual]
    filter: [none, nfcds, low_pass, flat]
    task: generate
    method: ddpg
  set: {schedule.steps: 20, schedule.v_start: 80, schedule.v_end: 0.02}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
- when: {schedule: fast, filter: nfcds, task: sr, method: dd_nrlg}
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, schedule.reuse: 0, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1,
      filter.r_thresh: 62, filter.alpha: 0.15, method.mu: 1}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, schedule.reuse: 1, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5,
      filter.r_thresh: 58, filter.alpha: 0.17, method.mu: 1.38}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: sr
    method: [ddrm, ddnm]
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.curve: 1.35,
      schedule.start_gain: 0.8, schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37,
      filter.chroma: 0.1, filter.r_thresh: 62, filter.r_slope: -21, filter.alpha: 0.15, method.eta: 1}
    0.05: {schedule.steps: 4, schedule.v_start: 0.7, schedule.v_end: 0.23, schedule.curve: 0.74,
      schedule.start_gain: 0.88, schedule.rebound: 0.26, filter.gain: 1.09, filter.gain_slope: 0.51,
      filter.chroma: 0, filter.r_thresh: 44, filter.r_slope: -35, filter.alpha: 0.27, method.eta: 0.56}
- when:
    schedule: fast
    filter: [nfcds, low_pass, flat]
    task: sr
    method: ddpg
  set: {method.step_size: constant, method.gamma: 100000, method.zeta: 1, method.eta_tilde: 2.7}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.curve: 1.35,
      schedule.start_gain: 0.8, schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37,
      filter.chroma: 0.1, filter.r_thresh: 62, filter.r_slope: -21, filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 0.72, schedule.v_end: 0.23, schedule.curve: 0.95,
      schedule.start_gain: 1.18, schedule.rebound: 0.27, filter.gain: 0.98, filter.gain_slope: 0.3,
      filter.chroma: 0.22, filter.r_thresh: 48, filter.r_slope: -23, filter.alpha: 0.2}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: sr
    method: idpg
  set: {schedule.steps: 2, schedule.v_start: 0.4, schedule.v_end: 0.2, schedule.curve: 1.35, schedule.start_gain: 1,
    schedule.rebound: 0, filter.gain: 1, filter.chroma: 1, filter.r_slope: -21, method.gamma: 100}
  sigma_y:
    0: {filter.gain_slope: 0.37, filter.r_thresh: 62, filter.alpha: 0.15}
    0.01: {method.eta_tilde: 0}
    0.05: {filter.gain_slope: 0.36, filter.r_thresh: 58, filter.alpha: 0.17, method.eta_tilde: 0.2}
- when:
    schedule: fast
    filter: [nfcds, low_pass, flat]
    task: sr
    method: diffpir
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.lam: 2.5, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1, filter.r_thresh: 62,
      filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5, filter.r_thresh: 58,
      filter.alpha: 0.17}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: sr
    method: ddim
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1, filter.r_thresh: 62,
      filter.alpha: 0.15}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5, filter.r_thresh: 58,
      filter.alpha: 0.17}
- when:
    schedule: fast
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: ddpg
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
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: idpg
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: deblur
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05, filter.gain: 1.1}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: deblur
    method: ddpg
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05, filter.gain: 1.1}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: deblur
    method: idpg
  set: {schedule.v_start: 0.5, schedule.v_end: 0.05, filter.gain: 1.1}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: inpaint
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    filter.gain: 1.05}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: inpaint
    method: ddpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    filter.gain: 1.05, method.step_size: constant, method.gamma: 100000, method.zeta: 0.8}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: [fast, perceptual]
    filter: [nfcds, low_pass, flat]
    task: inpaint
    method: idpg
  set: {schedule.v_start: 1, schedule.v_end: 0.05, schedule.smoothing: 100, filter.r_thresh: 12,
    filter.gain: 1.05, method.gamma: 100000, method.step_size: constant}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: fast
    filter: [low_pass, flat]
    task: sr
    method: dd_nrlg
  set: {schedule.curve: 1.35, filter.r_slope: -21, method.zeta: 1}
  sigma_y:
    0: {schedule.steps: 7, schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1, filter.r_thresh: 62,
      filter.alpha: 0.15, method.mu: 1}
    0.05: {schedule.steps: 4, schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1,
      schedule.rebound: 0.2, filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5, filter.r_thresh: 58,
      filter.alpha: 0.17, method.mu: 1.38}
- when: {schedule: perceptual, filter: none, task: sr, method: dd_nrlg}
  set: {schedule.steps: 10, method.zeta: 1}
  sigma_y:
    0: {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47, schedule.start_gain: 0.04,
      schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46, filter.chroma: 0, method.mu: 1}
    0.05: {schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45, schedule.start_gain: 0.05,
      schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49, filter.chroma: 0.07,
      method.mu: 1.32}
- when: {schedule: perceptual, filter: none, task: sr, method: ddpg}
  set: {schedule.steps: 10, method.step_size: constant, method.gamma: 100000, method.zeta: 1,
    method.eta_tilde: 2.7}
  sigma_y:
    0: {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47, schedule.start_gain: 0.04,
      schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46, filter.chroma: 0}
    0.05: {schedule.v_start: 0.61, schedule.v_end: 0.24, schedule.curve: 0.97, schedule.start_gain: 0,
      schedule.rebound: 0.68, filter.gain: 0.75, filter.gain_slope: 0.36, filter.chroma: 0.02}
- when: {schedule: perceptual, filter: none, task: sr, method: diffpir}
  set: {schedule.steps: 10, method.lam: 2.5, method.zeta: 1}
  sigma_y:
    0: {schedule.v_start: 0.6, schedule.v_end: 0.15, schedule.curve: 1.47, schedule.start_gain: 0.04,
      schedule.rebound: 0.61, filter.gain: 0.78, filter.gain_slope: 0.46, filter.chroma: 0}
    0.05: {schedule.v_start: 0.71, schedule.v_end: 0.136, schedule.curve: 1.45, schedule.start_gain: 0.05,
      schedule.rebound: 0.6, filter.gain: 0.76, filter.gain_slope: 0.49, filter.chroma: 0.07}
- when:
    schedule: perceptual
    filter: [nfcds, low_pass, flat]
    task: sr
    method: dd_nrlg
  set: {schedule.steps: 20, method.zeta: 1, method.mu: 1.55}
  sigma_y:
    0: {schedule.v_start: 0.85, schedule.v_end: 0.1, schedule.curve: 1.25, schedule.start_gain: 1.2,
      schedule.rebound: 0.2, filter.gain: 0.98, filter.gain_slope: 0.31, filter.chroma: 0.12,
      filter.r_thresh: 54, filter.r_slope: -9, filter.alpha: 0.2}
    0.05: {schedule.v_start: 1.35, schedule.v_end: 0.09, schedule.curve: 1.5, schedule.start_gain: 1.3,
      schedule.rebound: 0.12, filter.gain: 1.03, filter.gain_slope: 0.24, filter.chroma: 0.45,
      filter.r_thresh: 48, filter.r_slope: -15, filter.alpha: 0.17}
- when:
    schedule: perceptual
    filter: [nfcds, low_pass, flat]
    task: sr
    method: ddpg
  set: {schedule.steps: 10, method.step_size: constant, method.gamma: 100000, method.zeta: 1,
    method.eta_tilde: 2.7}
  sigma_y:
    0: {schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.curve: 1.35, schedule.start_gain: 0.8,
      schedule.rebound: 0.3, filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1, filter.r_thresh: 62,
      filter.r_slope: -21, filter.alpha: 0.15}
    0.05: {schedule.v_start: 0.72, schedule.v_end: 0.23, schedule.curve: 0.95, schedule.start_gain: 1.18,
      schedule.rebound: 0.27, filter.gain: 0.98, filter.gain_slope: 0.3, filter.chroma: 0.22,
      filter.r_thresh: 48, filter.r_slope: -23, filter.alpha: 0.2}
- when:
    schedule: perceptual
    filter: [nfcds, low_pass, flat]
    task: sr
    method: diffpir
  set: {schedule.steps: 10, schedule.curve: 1.35, filter.r_slope: -21, method.lam: 2.5, method.zeta: 1}
  sigma_y:
    0: {schedule.v_start: 0.8, schedule.v_end: 0.14, schedule.start_gain: 0.8, schedule.rebound: 0.3,
      filter.gain: 0.86, filter.gain_slope: 0.37, filter.chroma: 0.1, filter.r_thresh: 62, filter.alpha: 0.15}
    0.05: {schedule.v_start: 1.05, schedule.v_end: 0.13, schedule.start_gain: 1, schedule.rebound: 0.2,
      filter.gain: 1.06, filter.gain_slope: 0.36, filter.chroma: 0.5, filter.r_thresh: 58, filter.alpha: 0.17}
- when:
    schedule: perceptual
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: dd_nrlg
  set: {schedule.relative: true, schedule.steps: 4, filter.alpha: 0.15}
  sigma_y:
    0.1: {schedule.v_start: 0.96, schedule.start_gain: 0.12, schedule.v_end: 0.22, schedule.last_correction: 0.9,
      schedule.curve: 0.83, schedule.rebound: 0.15, filter.r_thresh: 75, filter.r_slope: 15, filter.gain: 0.75,
      filter.gain_slope: 0.09, filter.chroma: 0, method.mu: 1.08}
    0.5: {schedule.v_start: 0.82, schedule.start_gain: 0.03, schedule.v_end: 0.27, schedule.last_correction: 0.45,
      schedule.curve: 0.95, schedule.rebound: 0.2, filter.r_thresh: 60, filter.r_slope: -5, filter.gain: 0.86,
      filter.gain_slope: 0.05, filter.chroma: 0.39, method.mu: 1}
- when:
    schedule: perceptual
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: [ddrm, ddnm, diffpir, ddim]
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, schedule.steps: 1,
    schedule.v_end: 0.3, schedule.last_correction: 0, filter.r_thresh: 64}
- when:
    schedule: paper
    filter: none
    task: sr
    method: [dd_nrlg, ddrm, ddnm, ddim]
- when: {schedule: paper, filter: none, task: sr, method: ddpg}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 300, method.zeta: 0.7, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 300, method.zeta: 1, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 10, method.zeta: 0.8, method.eta_tilde: 0.3}
- when: {schedule: paper, filter: none, task: sr, method: idpg}
  sigma_y:
    0.01: {method.gamma: 300, method.eta_tilde: 0}
    0.05: {method.gamma: 16, method.eta_tilde: 0.2}
- when: {schedule: paper, filter: none, task: sr, method: diffpir}
  sigma_y:
    0: {method.lam: 6, method.zeta: 0.3}
    0.05: {method.lam: 8, method.zeta: 0.2}
- when:
    schedule: paper
    filter: none
    task: [denoise, deblur, inpaint, colorize, sensing]
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
- when:
    schedule: paper
    filter: none
    task: [denoise, inpaint, colorize, sensing]
    method: ddpg
  set: {method.gamma: 100000, method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: paper
    filter: none
    task: [denoise, inpaint, colorize, sensing]
    method: idpg
  set: {method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when: {schedule: paper, filter: none, task: deblur, method: ddpg}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}
- when: {schedule: paper, filter: none, task: deblur, method: idpg}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}
- when:
    schedule: paper
    filter: none
    task: generate
    method: [dd_nrlg, ddrm, ddnm, idpg, diffpir, ddim]
- when: {schedule: paper, filter: none, task: generate, method: ddpg}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: sr
    method: [dd_nrlg, ddrm, ddnm, ddim]
  sigma_y:
    0: {filter.r_thresh: 35}
    0.05: {filter.r_thresh: 25}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: sr
    method: ddpg
  sigma_y:
    0: {filter.r_thresh: 35, method.step_size: constant, method.gamma: 300, method.zeta: 0.7,
      method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 300, method.zeta: 1, method.eta_tilde: 1}
    0.05: {filter.r_thresh: 25, method.step_size: decaying, method.gamma: 10, method.zeta: 0.8,
      method.eta_tilde: 0.3}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: sr
    method: idpg
  sigma_y:
    0: {filter.r_thresh: 35}
    0.01: {method.gamma: 300, method.eta_tilde: 0}
    0.05: {filter.r_thresh: 25, method.gamma: 16, method.eta_tilde: 0.2}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: sr
    method: diffpir
  sigma_y:
    0: {filter.r_thresh: 35, method.lam: 6, method.zeta: 0.3}
    0.05: {filter.r_thresh: 25, method.lam: 8, method.zeta: 0.2}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  sigma_y:
    0.1: {filter.r_thresh: 64}
    0.25: {filter.r_thresh: 35}
    0.5: {filter.r_thresh: 25}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: ddpg
  set: {method.gamma: 100000, method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {filter.r_thresh: 64, method.eta_tilde: 22}
    0.25: {filter.r_thresh: 35, method.eta_tilde: 14}
    0.5: {filter.r_thresh: 25, method.eta_tilde: 8}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: denoise
    method: idpg
  set: {method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {filter.r_thresh: 64, method.eta_tilde: 44}
    0.25: {filter.r_thresh: 35, method.eta_tilde: 28}
    0.5: {filter.r_thresh: 25, method.eta_tilde: 16}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: [deblur, inpaint, colorize, sensing]
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  sigma_y:
    0: {filter.r_thresh: 35}
    0.05: {filter.r_thresh: 25}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: deblur
    method: ddpg
  sigma_y:
    0: {filter.r_thresh: 35, method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {filter.r_thresh: 25, method.step_size: decaying, method.gamma: 8, method.zeta: 0.5,
      method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: deblur
    method: idpg
  sigma_y:
    0: {filter.r_thresh: 35}
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {filter.r_thresh: 25, method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: [inpaint, colorize, sensing]
    method: ddpg
  set: {method.gamma: 100000, method.zeta: 1}
  sigma_y:
    0: {filter.r_thresh: 35, method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.05: {filter.r_thresh: 25}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: [inpaint, colorize, sensing]
    method: idpg
  set: {method.gamma: 100000}
  sigma_y:
    0: {filter.r_thresh: 35}
    0.03: {method.eta_tilde: 10}
    0.05: {filter.r_thresh: 25}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: generate
    method: [dd_nrlg, ddrm, ddnm, idpg, diffpir, ddim]
  sigma_y:
    0: {filter.r_thresh: 35}
    0.05: {filter.r_thresh: 25}
- when:
    schedule: paper
    filter: [nfcds, low_pass, flat]
    task: generate
    method: ddpg
  sigma_y:
    0: {filter.r_thresh: 35, method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.05: {filter.r_thresh: 25}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: [dd_nrlg, ddrm, ddnm, ddim]
  set: {schedule.v_start: 0.5}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: ddpg
  set: {schedule.v_start: 0.5}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 300, method.zeta: 0.7, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 300, method.zeta: 1, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 10, method.zeta: 0.8, method.eta_tilde: 0.3}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: idpg
  set: {schedule.v_start: 0.5}
  sigma_y:
    0.01: {method.gamma: 300, method.eta_tilde: 0}
    0.05: {method.gamma: 16, method.eta_tilde: 0.2}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: diffpir
  set: {schedule.v_start: 0.5}
  sigma_y:
    0: {method.lam: 6, method.zeta: 0.3}
    0.05: {method.lam: 8, method.zeta: 0.2}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: denoise
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: denoise
    method: ddpg
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, method.gamma: 100000,
    method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: denoise
    method: idpg
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: [deblur, inpaint, colorize, sensing]
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
  set: {schedule.v_start: 0.5}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: deblur
    method: ddpg
  set: {schedule.v_start: 0.5}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: deblur
    method: idpg
  set: {schedule.v_start: 0.5}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: [inpaint, colorize, sensing]
    method: ddpg
  set: {schedule.v_start: 0.5, method.gamma: 100000, method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: one_pass
    filter: [none, nfcds, low_pass, flat]
    task: [inpaint, colorize, sensing]
    method: idpg
  set: {schedule.v_start: 0.5, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: [one_pass, back_projection]
    filter: [none, nfcds, low_pass, flat]
    task: generate
    method: [dd_nrlg, ddrm, ddnm, idpg, diffpir, ddim]
- when:
    schedule: [one_pass, back_projection]
    filter: [none, nfcds, low_pass, flat]
    task: generate
    method: ddpg
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: [dd_nrlg, ddrm, ddnm, ddim]
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: ddpg
  sigma_y:
    0: {method.step_size: constant, method.gamma: 300, method.zeta: 0.7, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 300, method.zeta: 1, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 10, method.zeta: 0.8, method.eta_tilde: 0.3}
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: idpg
  sigma_y:
    0.01: {method.gamma: 300, method.eta_tilde: 0}
    0.05: {method.gamma: 16, method.eta_tilde: 0.2}
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: sr
    method: diffpir
  sigma_y:
    0: {method.lam: 6, method.zeta: 0.3}
    0.05: {method.lam: 8, method.zeta: 0.2}
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: [denoise, deblur, inpaint, colorize, sensing]
    method: [dd_nrlg, ddrm, ddnm, diffpir, ddim]
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: [denoise, inpaint, colorize, sensing]
    method: ddpg
  set: {method.gamma: 100000, method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: [denoise, inpaint, colorize, sensing]
    method: idpg
  set: {method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: deblur
    method: ddpg
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}
- when:
    schedule: back_projection
    filter: [none, nfcds, low_pass, flat]
    task: deblur
    method: idpg
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}
