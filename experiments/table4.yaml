title: "Table 4: the filter on DiffPIR and DDPG"
about: >-
  The paper gives no radii for these methods, so they borrow Table 1's. "nfcds sweep diffpir" and
  "nfcds sweep ddpg" find their own.
overrides: [schedule=paper, schedule.steps=100, task=sr]
rows:
  DiffPIR: [method=diffpir, filter=none]
  DiffPIR + NFCDS: [method=diffpir, filter=nfcds]
  DDPG: [method=ddpg, filter=none]
  DDPG + NFCDS: [method=ddpg, filter=nfcds]
  back-projection: [schedule=back_projection, filter=none]
  one pass: [schedule=one_pass, filter=none]
columns: {task.sigma_y: [0, 0.05]}
published: table4
claims:
  - {claim: It raises DiffPIR's PSNR, row: DiffPIR + NFCDS, against: DiffPIR, score: psnr}
  - {claim: It keeps DiffPIR's LPIPS, row: DiffPIR + NFCDS, against: DiffPIR, score: lpips, margin: 0.005}
  - {claim: It raises DDPG's PSNR, row: DDPG + NFCDS, against: DDPG, score: psnr}
  - {claim: It keeps DDPG's LPIPS, row: DDPG + NFCDS, against: DDPG, score: lpips, margin: 0.005}
