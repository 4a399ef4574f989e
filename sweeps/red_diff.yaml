# The values that method=red_diff has outside schedule=paper.
overrides:
  [method=red_diff, task=sr, task.sigma_y=0.05, schedule=plain, sweep.sampler=gp, sweep.trials=10,
  sweep.rule=balance, sweep.holdout=0]
space:
  method.lam: {low: 0.1, high: 10, log: true}
  method.rate: {low: 0.005, high: 0.2, log: true}
