name: imagenet
_target_: nfcds.priors.unet.UNetPrior
# Set prior.source to guided-diffusion's 256x256_diffusion_uncond.pt.
