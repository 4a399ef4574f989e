name: cifar10
_target_: nfcds.priors.unet.UNetPrior
source: google/ddpm-cifar10-32
