# The other spectral methods in SR ×4, unfiltered as their authors have them.
overrides: [task=sr, schedule=plain, fit.balance=0.12, fit.iterations=60, sweep.holdout=0.05]
studies:
  - {method: [ddrm, ddnm, diffpir, ddpg, idpg], task.sigma_y: 0, schedule.steps: 3, schedule.reuse: 1}
  - {method: [ddrm, ddnm, diffpir, ddpg, idpg], task.sigma_y: 0.05, schedule.steps: 2}
