# The fast schedule for super-resolution: the highest PSNR at the LPIPS of the paper's recipe.
overrides: [task=sr, schedule=fast, sweep.sampler=gp, sweep.baseline=paper, sweep.tolerance=0]
studies: {task.sigma_y: [0, 0.05]}
references:
  paper: [schedule=paper, schedule.steps=50]
space:
  schedule.v_start: {low: 0.4, high: 1.5, log: true}
  schedule.v_end: {low: 0.05, high: 0.25, log: true}
  filter.r_thresh: {low: 20, high: 100}
  filter.r_slope: {low: -60, high: 10}
  filter.gain: {low: 0.7, high: 1.2}
  filter.gain_slope: {low: 0, high: 0.6}
