# Is a high-pass the best spectrum? For `nfcds fit`: only the noise's gains move, and they start white.
overrides:
  [schedule=plain, schedule.steps=4, schedule.start_gain=1, schedule.rebound=0, filter=spectrum,
  filter.gain=1, filter.chroma=1, "fit.settings=[filter.bands]", fit.iterations=80, fit.rate=1.5,
  sweep.holdout=0.1]
studies:
  - {task: sr, task.scale: [2, 4], task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25, schedule.v_start: 2}
references:
  the paper's mask: [filter=nfcds, filter.r_thresh=35, filter.alpha=5]
