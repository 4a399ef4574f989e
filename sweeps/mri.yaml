# MRI's default, which also serves tomography and any linear operator that has no known SVD.
overrides:
  [task=mri, method=dd_nrlg, task.sigma_y=0.01, sweep.sampler=gp, sweep.trials=14,
  sweep.rule=balance, sweep.holdout=0]
space:
  schedule.v_start: {low: 0.2, high: 2, log: true}
  schedule.v_end: {low: 0.03, high: 0.2, log: true}
  filter.gain: {low: 0.3, high: 1.2}
  filter.chroma: {low: 0, high: 1}
