prior:
  name: gaussian
  _target_: nfcds.priors.gaussian.GaussianPrior
  size: 32
  mean: 0.0
  variance: 0.25
  knee: 8.0
task:
  name: sr
  _target_: nfcds.operators.downsampling.Downsampling
  sigma_y: 0.05
  scale: 4
  kernel: bicubic
method:
  name: dd_nrlg
  _target_: nfcds.methods.dd_nrlg.DDNRLG
  mu: 1.32
  zeta: 1.0
  direction: refined
filter:
  name: none
  _target_: nfcds.sampling.filters.Unfiltered
  gain: 0.76
  gain_slope: 0.49
  chroma: 0.07
schedule:
  name: fast
  _target_: nfcds.sampling.schedules.FromMeasurement
  steps: 4
  v_start: 0.71
  v_end: 0.136
  curve: 1.45
  relative: false
  start_gain: 0.05
  rebound: 0.6
  last_correction: 1.0
  smoothing: 0
  reuse: 0
setup: small
seed: 0
batch_size: auto
data:
  size: null
  limit: null
  resize: crop
metrics:
  lpips: none
  rounded: true
  features: none
trainer:
  accelerator: auto
  devices: 1
wandb:
  mode: null
  entity: null
  project: nfcds
  group: null
  tags: []
inputs:
- photos
