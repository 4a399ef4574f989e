# Phase retrieval's default, which also serves any nonlinear operator that has no row of its own.
overrides:
  [task=phase, method=daps, schedule.steps=50, method.langevin_steps=50, sweep.sampler=gp,
  sweep.trials=12, sweep.rule=balance, sweep.holdout=0]
space:
  schedule.v_start: {low: 1, high: 20, log: true}
  schedule.v_end: {low: 0.03, high: 0.2, log: true}
  method.temperature: {low: 0.003, high: 0.5, log: true}
  method.rate: {low: 0.5, high: 1.8}
