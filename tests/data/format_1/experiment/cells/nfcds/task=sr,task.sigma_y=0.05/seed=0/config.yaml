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
  mu: 1.38
  zeta: 1.0
  direction: refined
filter:
  name: nfcds
  _target_: nfcds.sampling.filters.NFCDS
  r_thresh: 58.0
  alpha: 0.17
  r_slope: -21.0
  since: 0.0
  part: both
  keep_variance: false
  gain: 1.06
  gain_slope: 0.36
  chroma: 0.5
schedule:
  name: fast
  _target_: nfcds.sampling.schedules.FromMeasurement
  steps: 4
  v_start: 1.05
  v_end: 0.13
  curve: 1.35
  relative: false
  start_gain: 1.0
  rebound: 0.2
  last_correction: 1.0
  smoothing: 0
  reuse: 1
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
