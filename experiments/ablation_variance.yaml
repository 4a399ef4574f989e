title: "Ablation: the band or the amount"
about: The flat control loses as much variance as NFCDS does, but at all frequencies alike.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=50]
rows:
  unfiltered: [filter=none]
  NFCDS: []
  variance restored: [filter.keep_variance=true]
  flat control: [filter=flat]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.25}
claims:
  - {claim: The band matters beyond the amount, row: NFCDS, against: flat control, score: psnr}
  - {claim: The band matters beyond the amount, row: NFCDS, against: flat control, score: lpips}
