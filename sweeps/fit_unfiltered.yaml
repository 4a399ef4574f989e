# The default's rival: the same fits as in fit_x4.yaml, with no filter.
overrides:
  [task=sr, filter=none, schedule=plain, fit.balance=0.12, fit.iterations=120, sweep.holdout=0.05]
studies:
  - {task.sigma_y: 0, schedule.steps: 3, schedule.reuse: 1, fit.iterations: 280}
  - {task.sigma_y: 0.05, schedule.steps: 2, schedule.reuse: 1}
