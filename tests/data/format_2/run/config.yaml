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
  name: nfcds
  r_thresh: 35.0
  alpha: 5.0
  r_slope: 0.0
  since: 0.0
  part: both
  keep_variance: false
  gain: 1.0
  gain_slope: 0.0
  chroma: 1.0
  bands: null
schedule:
  name: paper
  steps: 5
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
- schedule
- schedule.steps
- metrics.lpips
inputs:
- photos
