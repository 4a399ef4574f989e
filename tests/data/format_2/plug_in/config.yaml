format_version: 2
prior:
  name: gaussian
  size: 32
  mean: 0.0
  variance: 0.25
  knee: 8.0
task:
  name: sr
  scale: 4
  kernel: bicubic
  which: null
  sigma_y: 0.0
method:
  name: dd_nrlg
  mu: 1.0
  zeta: 1.0
  direction: refined
filter:
  name: ring.Ring
  _target_: ring.Ring
  inner: 20.0
  outer: 160.0
  gain: 0.86
  gain_slope: 0.37
  chroma: 0.1
schedule:
  name: fast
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
  v: null
  on_start: null
  on_estimates: null
  on_noise: null
  on_corrections: null
setup: small
seed: 0
batch_size: auto
data:
  size: null
  limit: null
  resize: crop
  grey: one
  range: auto
metrics:
  lpips: none
  rounded: true
  features: none
  channel: rgb
  border: 0
trainer:
  accelerator: auto
  devices: 1
wandb:
  mode: null
  entity: null
  project: nfcds
  group: null
  tags: []
given:
- prior
- task
- method
- filter
- filter.inner
- schedule
- metrics.lpips
inputs:
- photos
