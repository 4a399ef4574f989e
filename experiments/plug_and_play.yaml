title: "Plug and play: every method with and without the filter"
about: >-
  Each method has its authors' grid, start and values, at one number of steps, and Table 1's radii.
  DPS takes the relative step, since its authors' needs a thousand. DAPS makes two calls a step.
  IDPG injects no noise, so it is the control: the filter cannot change it.
overrides: [schedule=paper, schedule.steps=50, task=sr]
rows:
  DD-NRLG: [method=dd_nrlg, filter=none]
  DD-NRLG + NFCDS: [method=dd_nrlg, filter=nfcds]
  DDRM: [method=ddrm, filter=none]
  DDRM + NFCDS: [method=ddrm, filter=nfcds]
  DDNM: [method=ddnm, filter=none]
  DDNM + NFCDS: [method=ddnm, filter=nfcds]
  DDPG: [method=ddpg, filter=none]
  DDPG + NFCDS: [method=ddpg, filter=nfcds]
  DiffPIR: [method=diffpir, filter=none]
  DiffPIR + NFCDS: [method=diffpir, filter=nfcds]
  DPS: [method=dps, filter=none, method.relative=true, method.scale=1]
  DPS + NFCDS: [method=dps, filter=nfcds, method.relative=true, method.scale=1]
  ΠGDM: [method=pigdm, filter=none]
  ΠGDM + NFCDS: [method=pigdm, filter=nfcds]
  RED-Diff: [method=red_diff, filter=none]
  RED-Diff + NFCDS: [method=red_diff, filter=nfcds]
  DAPS: [method=daps, filter=none, method.ode_steps=2]
  DAPS + NFCDS: [method=daps, filter=nfcds, method.ode_steps=2]
  IDPG: [method=idpg, filter=none]
  IDPG + NFCDS: [method=idpg, filter=nfcds]
columns: {task.sigma_y: [0, 0.05]}
claims:
  - {claim: It raises DD-NRLG's PSNR, row: DD-NRLG + NFCDS, against: DD-NRLG, score: psnr}
  - {claim: It keeps DD-NRLG's LPIPS, row: DD-NRLG + NFCDS, against: DD-NRLG, score: lpips, margin: 0.005}
  - {claim: It raises DDRM's PSNR, row: DDRM + NFCDS, against: DDRM, score: psnr}
  - {claim: It keeps DDRM's LPIPS, row: DDRM + NFCDS, against: DDRM, score: lpips, margin: 0.005}
  - {claim: It raises DDNM's PSNR, row: DDNM + NFCDS, against: DDNM, score: psnr}
  - {claim: It keeps DDNM's LPIPS, row: DDNM + NFCDS, against: DDNM, score: lpips, margin: 0.005}
  - {claim: It raises DDPG's PSNR, row: DDPG + NFCDS, against: DDPG, score: psnr}
  - {claim: It keeps DDPG's LPIPS, row: DDPG + NFCDS, against: DDPG, score: lpips, margin: 0.005}
  - {claim: It raises DiffPIR's PSNR, row: DiffPIR + NFCDS, against: DiffPIR, score: psnr}
  - {claim: It keeps DiffPIR's LPIPS, row: DiffPIR + NFCDS, against: DiffPIR, score: lpips, margin: 0.005}
  - {claim: It raises DPS's PSNR, row: DPS + NFCDS, against: DPS, score: psnr}
  - {claim: It keeps DPS's LPIPS, row: DPS + NFCDS, against: DPS, score: lpips, margin: 0.005}
  - {claim: It raises ΠGDM's PSNR, row: ΠGDM + NFCDS, against: ΠGDM, score: psnr}
  - {claim: It keeps ΠGDM's LPIPS, row: ΠGDM + NFCDS, against: ΠGDM, score: lpips, margin: 0.005}
  - {claim: It raises RED-Diff's PSNR, row: RED-Diff + NFCDS, against: RED-Diff, score: psnr}
  - {claim: It keeps RED-Diff's LPIPS, row: RED-Diff + NFCDS, against: RED-Diff, score: lpips, margin: 0.005}
  - {claim: It raises DAPS's PSNR, row: DAPS + NFCDS, against: DAPS, score: psnr}
  - {claim: It keeps DAPS's LPIPS, row: DAPS + NFCDS, against: DAPS, score: lpips, margin: 0.005}
