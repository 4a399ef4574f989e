# JPEG's default. Its levels count in the error that the tables cause, so they serve any quality.
overrides:
  [task=jpeg, task.quality=10, method=daps, schedule.steps=2, schedule.relative=true,
  schedule.start_gain=0, sweep.sampler=gp, sweep.trials=16, sweep.rule=balance, sweep.holdout=0]
space:
  schedule.v_start: {low: 1.5, high: 5, log: true}
  schedule.v_end: {low: 0.5, high: 3, log: true}
  filter.gain: {low: 0, high: 1}
  method.rate: {low: 0.01, high: 0.5, log: true}
