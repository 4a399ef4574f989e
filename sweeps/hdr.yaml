# The default for clipped shadows and highlights.
overrides: [task=hdr, schedule.steps=10, sweep.trials=14, sweep.rule=balance, sweep.holdout=0]
studies: {task.sigma_y: [0, 0.05]}
space:
  method: [daps, dps, pigdm]
  schedule.v_start: {low: 0.3, high: 3, log: true}
  schedule.v_end: {low: 0.03, high: 0.2, log: true}
