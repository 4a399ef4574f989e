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
  sigma_y: 0.02
method:
  name: dd_nrlg
  mu: 1.152
  zeta: 1.0
  direction: refined
filter:
  name: nfcds
  r_thresh: 60.4
  alpha: 0.158
  r_slope: -21.0
  since: 0.0
  part: both
  keep_variance: false
  gain: 0.94
  gain_slope: 0.366
  chroma: 0.26
  bands: null
schedule:
  name: fast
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
