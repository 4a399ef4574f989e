# The default in deblurring and inpainting, with their default kernel and mask.
overrides:
  [schedule=plain, schedule.steps=3, schedule.tile=48, filter.alpha=0.15, fit.balance=0.04,
  fit.iterations=80, sweep.holdout=0.05]
studies: {task: [deblur, inpaint], task.sigma_y: [0, 0.05]}
