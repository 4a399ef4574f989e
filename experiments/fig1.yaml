title: "Fig. 1: low-frequency noise in generation"
about: >-
  DDIM generation from the same seeds, with the noise's low frequencies removed throughout, removed
  after the first 70% of the steps, and kept. The first state is never filtered.
overrides: [task=generate, method=ddim, schedule=paper, schedule.steps=50, data.limit=4, metrics.lpips=none]
rows:
  removed throughout: [filter=nfcds, filter.r_thresh=35]
  removed after 70%: [filter=nfcds, filter.r_thresh=35, filter.since=0.7]
  kept: [filter=none]
figure: trajectories
