# docs/settings.md explains each setting. What a group leaves open is filled from values/.
defaults:
  - _self_
  - prior: cifar10
  - task: sr
  - method: dd_nrlg
  - filter: auto
  - schedule: fast
  - setup: small

seed: 0
batch_size: auto
data: {size: null, limit: null, resize: crop}
metrics: {lpips: vgg, rounded: true, features: none}
trainer: {accelerator: auto, devices: 1}
wandb: {mode: null, entity: null, project: nfcds, group: null, tags: []}
sweep:
  trials: 20
  workers: 1
  storage: null
  objective: front
  sampler: tpe
  sampler_seed: 0
  rule: auto
  baseline: unfiltered
  tolerance: 0.005
  holdout: 0.5
  seeds: 1
  confirm: auto
