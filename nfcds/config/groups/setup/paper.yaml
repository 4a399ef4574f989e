# @package _global_
# The paper's kind of prior, under the protocol of its baselines' code.
setup: paper
prior: celebahq
schedule: paper
seed: 1234
data: {size: 256, resize: stretch}
metrics: {lpips: alex, rounded: false}
