# schedule=fast in super-resolution: the highest PSNR whose LPIPS is clearly below that of the
# paper's recipe, so that it still holds on other images.
overrides:
  [task=sr, schedule=fast, sweep.sampler=gp, sweep.trials=32, sweep.seeds=2, sweep.baseline=paper,
  sweep.tolerance=-0.018]
studies: {task.sigma_y: [0, 0.05]}
references:
  paper: [schedule=paper, schedule.steps=50]
space:
  schedule.v_start: {low: 0.7, high: 1.2, log: true}
  schedule.v_end: {low: 0.11, high: 0.23, log: true}
  schedule.start_gain: {low: 0.4, high: 1.1}
  schedule.rebound: {low: 0.15, high: 0.75}
  filter.r_thresh: {low: 50, high: 70}
  filter.gain: {low: 0.75, high: 1.1}
  filter.chroma: {low: 0, high: 0.6}
