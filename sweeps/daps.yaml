# The values that method=daps has outside schedule=paper.
overrides:
  [method=daps, task=sr, task.sigma_y=0.05, schedule=plain, sweep.sampler=gp, sweep.trials=10,
  sweep.rule=balance, sweep.holdout=0]
space:
  method.rate: {low: 0.05, high: 1.5, log: true}
  method.temperature: {low: 0.001, high: 1, log: true}
