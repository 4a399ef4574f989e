# schedule=fast for each method, with and without the filter, in noisy super-resolution. Without
# noise the stochastic methods all take the same step, and share the values of sweeps/fast.yaml.
overrides:
  [task=sr, task.sigma_y=0.05, schedule=fast, sweep.sampler=gp, sweep.tolerance=0]
studies: {method: [ddrm, ddpg, diffpir], filter: [none, nfcds]}
space:
  schedule.v_start: {low: 0.5, high: 1.2, log: true}
  schedule.v_end: {low: 0.1, high: 0.3, log: true}
  filter.gain: {low: 0.7, high: 1.15}
