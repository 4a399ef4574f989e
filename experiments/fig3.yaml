title: "Fig. 3: generation beside restoration"
about: >-
  The estimate of the clean image over the steps. In restoration the measurement fixes the low
  frequencies from the first call, so noise in that band can only disturb them.
overrides: [schedule=paper, schedule.steps=50, data.limit=4]
rows:
  restoration: [task=sr, filter=none]
  restoration + NFCDS: [task=sr, filter=nfcds]
  generation: [task=generate, method=ddim, filter=none]
figure: spectra
