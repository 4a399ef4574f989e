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
  sigma_y: 0.05
method:
  name: dd_nrlg
  mu: 1.38
  zeta: 1.0
  direction: refined
filter:
  name: none
  gain: 1.06
  gain_slope: 0.36
  chroma: 0.5
schedule:
  name: fast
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
- task.sigma_y
- method
- filter
- schedule
- metrics.lpips
inputs:
- photos
