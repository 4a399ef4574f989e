# The default in super-resolution. Without noise, the second of its three calls reuses features.
overrides: [task=sr, schedule=plain, fit.balance=0.12, fit.iterations=120, sweep.holdout=0.05]
studies:
  - {task.scale: 4, task.sigma_y: 0, schedule.steps: 3, schedule.reuse: 1, fit.iterations: 280}
  - {task.scale: 4, task.sigma_y: [0.05, 0.015, 0.15], schedule.steps: 2}
  - {task.scale: [2, 3], task.sigma_y: 0, schedule.steps: 3, schedule.reuse: 1}
  - {task.scale: [2, 3], task.sigma_y: [0.05, 0.015, 0.15], schedule.steps: 2, fit.iterations: 80}
