# The values that method=pigdm has outside schedule=paper.
overrides:
  [method=pigdm, task=sr, task.sigma_y=0.05, schedule=plain, sweep.sampler=gp, sweep.trials=10,
  sweep.rule=balance, sweep.holdout=0]
space:
  method.weight: {low: 0.3, high: 3, log: true}
