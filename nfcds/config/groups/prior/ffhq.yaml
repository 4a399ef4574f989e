name: ffhq
_target_: nfcds.priors.unet.UNetPrior
# Set prior.source to DPS's ffhq_10m.pt.
