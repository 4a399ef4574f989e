title: "Table 2: super-resolution and denoising"
overrides: [schedule=paper, schedule.steps=100]
rows:
  DD-NRLG 100: [method=dd_nrlg, filter=none]
  DD-NRLG 50: [method=dd_nrlg, filter=none, schedule.steps=50]
  DD-NRLG 50 + NFCDS: [method=dd_nrlg, filter=nfcds, schedule.steps=50]
  DDRM: [method=ddrm, filter=none]
  DDNM: [method=ddnm, filter=none]
  DDPG: [method=ddpg, filter=none]
  back-projection: [schedule=back_projection, filter=none]
  one pass: [schedule=one_pass, filter=none]
columns:
  - {task: sr, task.sigma_y: [0, 0.05]}
  - {task: denoise, task.sigma_y: [0.1, 0.25, 0.5]}
published: table2
claims:
  - {claim: The filter raises PSNR, row: DD-NRLG 50 + NFCDS, against: DD-NRLG 50, score: psnr}
  - {claim: The filter keeps LPIPS, row: DD-NRLG 50 + NFCDS, against: DD-NRLG 50, score: lpips, margin: 0.005}
  - {claim: 50 filtered steps match 100 plain, row: DD-NRLG 50 + NFCDS, against: DD-NRLG 100, score: psnr, margin: 0.1}
  - {claim: 50 filtered steps match 100 plain, row: DD-NRLG 50 + NFCDS, against: DD-NRLG 100, score: lpips, margin: 0.005}
