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
  _target_: ring.Ring
  inner: 20.0
  outer: 160.0
schedule:
  name: fast
  _target_: nfcds.sampling.schedules.FromMeasurement
  steps: 7
  v_start: 0.8
  v_end: 0.14
  curve: 1.35
  relative: false
  start_gain: 0.8
  rebound: 0.3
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
