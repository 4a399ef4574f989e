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
  sigma_y: 0.02
  scale: 4
  kernel: bicubic
method:
  name: dd_nrlg
  _target_: nfcds.methods.dd_nrlg.DDNRLG
  mu: 1.152
  zeta: 1.0
  direction: refined
filter:
  name: nfcds
  _target_: nfcds.sampling.filters.NFCDS
  r_thresh: 60.4
  alpha: 0.158
  r_slope: -21.0
  since: 0.0
  part: both
  keep_variance: false
  gain: 0.94
  gain_slope: 0.366
  chroma: 0.26
schedule:
  name: fast
  _target_: nfcds.sampling.schedules.FromMeasurement
  steps: 6
  v_start: 0.9
  v_end: 0.136
  curve: 1.35
  relative: false
  start_gain: 0.88
  rebound: 0.26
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
