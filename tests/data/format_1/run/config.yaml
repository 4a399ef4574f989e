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
  sigma_y: 0.0
  scale: 4
  kernel: bicubic
method:
  name: dd_nrlg
  _target_: nfcds.methods.dd_nrlg.DDNRLG
  mu: 1.0
  zeta: 1.0
  direction: refined
filter:
  name: nfcds
  _target_: nfcds.sampling.filters.NFCDS
  r_thresh: 35.0
  alpha: 5.0
  r_slope: 0.0
  since: 0.0
  part: both
  keep_variance: false
  gain: 1.0
  gain_slope: 0.0
  chroma: 1.0
schedule:
  name: paper
  _target_: nfcds.sampling.schedules.Published
  steps: 5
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
  mode: disabled
  entity: null
  project: nfcds
  group: null
  tags: []
inputs:
- photos
