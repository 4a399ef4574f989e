# Noiseless SR ×4 at other numbers of calls than the default's three.
overrides: [task=sr, schedule=plain, fit.balance=0.12, fit.iterations=120, sweep.holdout=0.05]
studies:
  - {schedule.steps: [1, 2]}
  - {schedule.steps: [5, 10], schedule.reuse: 1, fit.iterations: 60}
