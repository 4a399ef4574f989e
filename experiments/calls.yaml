title: Quality against calls
about: Noiseless SR ×4, with the values fitted for each number of calls, and under the safe rule.
overrides: [task=sr, task.sigma_y=0]
rows:
  fitted: [schedule=fast]
  plain: [schedule=plain]
columns: {schedule.steps: [1, 2, 3, 5, 10]}
