# schedule=perceptual in denoising: the highest PSNR whose LPIPS is clearly below one pass's.
overrides:
  [task=denoise, schedule=perceptual, sweep.sampler=gp, sweep.baseline=fast, sweep.tolerance=-0.01]
studies: {task.sigma_y: [0.1, 0.25, 0.5]}
references:
  fast: [schedule=fast]
space:
  schedule.v_start: {low: 0.7, high: 1}
  schedule.last_correction: {low: 0.2, high: 1}
  filter.gain: {low: 0.65, high: 0.9}
