title: The other methods in a few calls
about: Each spectral method with its fitted values, and under the safe rule at as many calls.
overrides: [task=sr, filter=none]
rows:
  DDRM: [method=ddrm, schedule=fast]
  DDRM, plain: [method=ddrm, schedule=plain]
  DDNM: [method=ddnm, schedule=fast]
  DDNM, plain: [method=ddnm, schedule=plain]
  DiffPIR: [method=diffpir, schedule=fast]
  DiffPIR, plain: [method=diffpir, schedule=plain]
  DDPG: [method=ddpg, schedule=fast]
  DDPG, plain: [method=ddpg, schedule=plain]
  IDPG: [method=idpg, schedule=fast]
  IDPG, plain: [method=idpg, schedule=plain]
columns:
  - {task.sigma_y: 0, schedule.steps: 3}
  - {task.sigma_y: 0.05, schedule.steps: 2}
