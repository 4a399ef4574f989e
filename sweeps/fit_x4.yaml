# The default in SR ×4. Its second call reuses the features of the first.
overrides:
  [task=sr, task.scale=4, schedule=plain, fit.balance=0.12, fit.iterations=120, sweep.holdout=0.05]
studies:
  - {task.sigma_y: 0, schedule.steps: 3, schedule.reuse: 1, fit.iterations: 280}
  - {task.sigma_y: [0.05, 0.015, 0.15], schedule.steps: 2, schedule.reuse: 1}
