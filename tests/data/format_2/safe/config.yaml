format_version: 2
prior:
  name: gaussian
  size: 32
  mean: 0.0
  variance: 0.25
  knee: 8.0
  channels: 3
task:
  name: sr
  scale: 3
  kernel: bicubic
  which: null
  noise: gaussian
  sigma_y: 0.3
method:
  name: dd_nrlg
  mu: 1.0
  zeta: 1.0
  direction: refined
filter:
  name: nfcds
  r_thresh: 74.7
  alpha: 0.15
  r_slope: 0.0
  since: 0.0
  part: both
  keep_variance: false
  gain: 1.15
  gain_slope: 0.0
  chroma: 0.0
  bands: null
schedule:
  name: fast
  steps: 20
  v_start: 1.85
  v_end: 1.09
  curve: 1.0
  relative: false
  start_gain: 0.25
  rebound: 0.3
  last_correction: 0.0
  smoothing: 0
  reuse: 0
  closing: 0.203
  tile: 0
  v: null
  on_start: null
  on_estimates: null
  on_noise: null
  on_corrections: null
  start_weight: 1.0
  span: 5
setup: small
seed: 0
samples: 1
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
- task.scale
- task.sigma_y
- method
- filter
- schedule
- schedule.steps
- metrics.lpips
inputs:
- photos
