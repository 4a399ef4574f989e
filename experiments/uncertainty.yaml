title: Whose spread can be trusted
about: Eight samples of each measurement. Those of a true Gaussian posterior would cover 90%.
overrides: [task=sr, task.sigma_y=0, samples=8]
rows:
  fast: [schedule=fast]
  perceptual: [schedule=perceptual]
  DD-NRLG 50 + NFCDS: [schedule=paper, schedule.steps=50, filter=nfcds]
  DD-NRLG 50: [schedule=paper, schedule.steps=50, filter=none]
  DDNM 50: [schedule=paper, schedule.steps=50, method=ddnm]
