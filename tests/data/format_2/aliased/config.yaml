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
  scale: 4
  kernel: nearest
  which: null
  noise: gaussian
  sigma_y: 0.0
method:
  name: dd_nrlg
  mu: 1.0
  zeta: 1.0
  direction: refined
filter:
  name: nfcds
  r_thresh: 62.0
  alpha: 0.15
  r_slope: 0.0
  since: 0.0
  part: both
  keep_variance: false
  gain: 0.3
  gain_slope: 0.0
  chroma: 0.1
  bands: null
schedule:
  name: fast
  steps: 4
  v_start: 0.1249
  v_end: 0.05006
  curve: 1.0
  relative: false
  start_gain: 0.0
  rebound: 0.0
  last_correction: 1.0
  smoothing: 30
  reuse: 0
  closing: 0.0
  tile: 0
  v: null
  on_start: null
  on_estimates: null
  on_noise: null
  on_corrections: null
  start_weight: 1.0
  span: 4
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
- task.kernel
- method
- filter
- schedule
- metrics.lpips
inputs:
- photos
