# The best short recipe without the filter, so that the filter is compared with a tuned rival.
overrides:
  [task=sr, schedule=fast_unfiltered, filter=none, sweep.sampler=gp, sweep.trials=32, sweep.seeds=2,
  sweep.baseline=paper, sweep.tolerance=-0.018]
studies: {task.sigma_y: [0, 0.05]}
references:
  paper: [schedule=paper, schedule.steps=50, filter=nfcds]
space:
  schedule.v_start: {low: 0.5, high: 1, log: true}
  schedule.v_end: {low: 0.12, high: 0.2, log: true}
  schedule.rebound: {low: 0.5, high: 0.75}
  filter.gain: {low: 0.72, high: 0.9}
