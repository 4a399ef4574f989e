name: celebahq
_target_: nfcds.priors.unet.UNetPrior
source: google/ddpm-ema-celebahq-256
