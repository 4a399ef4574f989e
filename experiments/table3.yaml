title: "Table 3: sampling time"
about: Seconds per image, one image at a time. Run it on one otherwise idle device.
overrides: [method=dd_nrlg, schedule=paper, schedule.steps=100, batch_size=1, data.limit=4]
rows:
  DD-NRLG 100: [filter=none]
  DD-NRLG 50 + NFCDS: [filter=nfcds, schedule.steps=50]
columns:
  - {task: sr, task.sigma_y: 0}
  - {task: denoise, task.sigma_y: 0.1}
published: table3
