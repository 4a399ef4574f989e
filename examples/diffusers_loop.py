"""The filter in a plain diffusers loop. Three lines are ours."""

import torch
from diffusers import DDIMScheduler, UNet2DModel
from torch import Tensor

from nfcds import NFCDS  # 1


@torch.no_grad()
def refine(unet: UNet2DModel, blurry: Tensor, steps: int = 5, radius: float = 35) -> Tensor:
    """Adds detail to images on the [−1, 1] scale by running the end of a 50-step schedule."""
    high_pass = NFCDS(r_thresh=radius)  # 2
    scheduler = DDIMScheduler(clip_sample=False)
    scheduler.set_timesteps(50)
    timesteps = scheduler.timesteps[-steps:]
    x = scheduler.add_noise(blurry, torch.randn_like(blurry), timesteps[0])
    for t in timesteps:
        noise = high_pass(torch.randn_like(x))  # 3
        x = scheduler.step(unet(x, t).sample, t, x, eta=1, variance_noise=noise).prev_sample
    return x
