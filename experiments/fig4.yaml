title: "Fig. 4: the methods side by side"
about: One image per setting, with a crop of its most detailed part and its PSNR.
overrides: [schedule=paper, schedule.steps=100, data.limit=2]
rows:
  DDRM: [method=ddrm, filter=none]
  DDNM: [method=ddnm, filter=none]
  DDPG: [method=ddpg, filter=none]
  DD-NRLG: [method=dd_nrlg, filter=none]
  DD-NRLG + NFCDS: [method=dd_nrlg, filter=nfcds, schedule.steps=50]
columns:
  - {task: sr, task.sigma_y: 0.05}
  - {task: denoise, task.sigma_y: 0.25}
figure: methods
