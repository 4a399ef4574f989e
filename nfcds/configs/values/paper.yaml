# The published settings. Values are interpolated in task.sigma_y, and later entries win.

# Table 1 of the NFCDS paper. It gives no radii for the other methods, which borrow these.
- when: {schedule: paper, filter: [nfcds, low_pass, flat]}
  sigma_y:
    0: {filter.r_thresh: 35}
    0.05: {filter.r_thresh: 25}
- when: {schedule: paper, filter: [nfcds, low_pass, flat], task: denoise}
  sigma_y:
    0.1: {filter.r_thresh: 64}
    0.25: {filter.r_thresh: 35}
    0.5: {filter.r_thresh: 25}

# From the authors' CelebA-HQ scripts.
- when: {method: ddpg}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
- when: {method: ddpg, task: sr}
  sigma_y:
    0: {method.gamma: 300, method.zeta: 0.7, method.eta_tilde: 1, method.step_size: constant}
    0.01: {method.gamma: 300, method.zeta: 1, method.eta_tilde: 1, method.step_size: constant}
    0.05: {method.gamma: 10, method.zeta: 0.8, method.eta_tilde: 0.3, method.step_size: decaying}
- when: {method: idpg, task: sr}
  sigma_y:
    0.01: {method.gamma: 300, method.eta_tilde: 0}
    0.05: {method.gamma: 16, method.eta_tilde: 0.2}
- when: {method: ddpg, task: deblur}
  sigma_y:
    0: {method.gamma: 11, method.zeta: 1, method.eta_tilde: 1, method.step_size: constant}
    0.01: {method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1, method.step_size: constant}
    0.05: {method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7, method.step_size: decaying}
    0.1: {method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7, method.step_size: decaying}
- when: {method: idpg, task: deblur}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}

# Ours, for tasks that the authors do not cover. With singular values near 1 their least-squares
# phase would copy the measurement's noise into every step, so a large γ switches it off.
- when: {method: [ddpg, idpg], task: [denoise, inpaint, colorize, sensing]}
  set: {method.gamma: 100000, method.zeta: 1}
  sigma_y:
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}
- when: {method: idpg, task: [denoise, inpaint, colorize, sensing]}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

# Values for FFHQ that we could not check against the DiffPIR paper.
- when: {method: diffpir, task: sr}
  sigma_y:
    0: {method.lam: 6, method.zeta: 0.3}
    0.05: {method.lam: 8, method.zeta: 0.2}
