title: The short schedules
about: >-
  fast and fast_unfiltered were fitted alike, with and without the filter, so their difference is
  what the filter is worth in a few calls.
overrides: [method=dd_nrlg, filter=nfcds]
rows:
  fast: [schedule=fast]
  fast_unfiltered: [schedule=fast_unfiltered, filter=none]
  perceptual: [schedule=perceptual]
  plain: [schedule=plain]
columns:
  - {task: sr, task.sigma_y: [0, 0.05]}
  - {task: denoise, task.sigma_y: [0.1, 0.25, 0.5]}
