# one_pass and back_projection: the methods' values are those of paper.yaml.

- when: {schedule: one_pass, task: sr, method: ddpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  set: {schedule.v_start: 0.5}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 300, method.zeta: 0.7, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 300, method.zeta: 1, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 10, method.zeta: 0.8, method.eta_tilde: 0.3}

- when: {schedule: one_pass, task: sr, method: idpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  set: {schedule.v_start: 0.5}
  sigma_y:
    0.01: {method.gamma: 300, method.eta_tilde: 0}
    0.05: {method.gamma: 16, method.eta_tilde: 0.2}

- when: {schedule: one_pass, task: sr, method: diffpir}
  made_by: {source: 'DiffPIR''s FFHQ values, not checked against its paper'}
  set: {schedule.v_start: 0.5}
  sigma_y:
    0: {method.lam: 6, method.zeta: 0.3}
    0.05: {method.lam: 8, method.zeta: 0.2}

- when: {schedule: one_pass, task: denoise, method: ddpg}
  made_by: {source: 'chosen by hand, since DDPG''s authors do not cover this task', prior: cifar10}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, method.gamma: 100000,
    method.zeta: 1}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}
    0.03: {method.eta_tilde: 5}
    0.1: {method.eta_tilde: 22}
    0.25: {method.eta_tilde: 14}
    0.5: {method.eta_tilde: 8}

- when: {schedule: one_pass, task: denoise, method: idpg}
  made_by: {source: 'chosen by hand, since DDPG''s authors do not cover this task', prior: cifar10}
  set: {schedule.relative: true, schedule.v_start: 1, schedule.start_gain: 0, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: one_pass, task: deblur, method: ddpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  set: {schedule.v_start: 0.5}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}

- when: {schedule: one_pass, task: deblur, method: idpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  set: {schedule.v_start: 0.5}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}

- when:
    schedule: one_pass
    task: [inpaint, colorize, sensing]
    method: ddpg
  made_by: {source: 'chosen by hand, since DDPG''s authors do not cover this task', prior: cifar10}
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
    task: [inpaint, colorize, sensing]
    method: idpg
  made_by: {source: 'chosen by hand, since DDPG''s authors do not cover this task', prior: cifar10}
  set: {schedule.v_start: 0.5, method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when:
    schedule: [one_pass, back_projection]
    task: generate
    method: ddpg
  made_by: {source: 'chosen by hand, since DDPG''s authors do not cover this task', prior: cifar10}
  sigma_y:
    0: {method.step_size: constant}
    0.001: {method.step_size: decaying}

- when: {schedule: back_projection, task: sr, method: ddpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 300, method.zeta: 0.7, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 300, method.zeta: 1, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 10, method.zeta: 0.8, method.eta_tilde: 0.3}

- when: {schedule: back_projection, task: sr, method: idpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  sigma_y:
    0.01: {method.gamma: 300, method.eta_tilde: 0}
    0.05: {method.gamma: 16, method.eta_tilde: 0.2}

- when: {schedule: back_projection, task: sr, method: diffpir}
  made_by: {source: 'DiffPIR''s FFHQ values, not checked against its paper'}
  sigma_y:
    0: {method.lam: 6, method.zeta: 0.3}
    0.05: {method.lam: 8, method.zeta: 0.2}

- when:
    schedule: back_projection
    task: [denoise, inpaint, colorize, sensing]
    method: ddpg
  made_by: {source: 'chosen by hand, since DDPG''s authors do not cover this task', prior: cifar10}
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
    task: [denoise, inpaint, colorize, sensing]
    method: idpg
  made_by: {source: 'chosen by hand, since DDPG''s authors do not cover this task', prior: cifar10}
  set: {method.gamma: 100000}
  sigma_y:
    0.03: {method.eta_tilde: 10}
    0.1: {method.eta_tilde: 44}
    0.25: {method.eta_tilde: 28}
    0.5: {method.eta_tilde: 16}

- when: {schedule: back_projection, task: deblur, method: ddpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  sigma_y:
    0: {method.step_size: constant, method.gamma: 11, method.zeta: 1, method.eta_tilde: 1}
    0.01: {method.step_size: constant, method.gamma: 11, method.zeta: 0.6, method.eta_tilde: 1}
    0.05: {method.step_size: decaying, method.gamma: 8, method.zeta: 0.5, method.eta_tilde: 0.7}
    0.1: {method.step_size: decaying, method.gamma: 5, method.zeta: 0.6, method.eta_tilde: 0.7}

- when: {schedule: back_projection, task: deblur, method: idpg}
  made_by: {source: the CelebA-HQ scripts of DDPG's authors}
  sigma_y:
    0.01: {method.gamma: 100, method.eta_tilde: 7}
    0.05: {method.gamma: 8, method.eta_tilde: 0.6}
    0.1: {method.gamma: 6, method.eta_tilde: 0.6}
