"""A plug-in filter: nfcds evaluate filter._target_=my_filter.Ring filter.inner=30"""

from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.sampling.filters import radial_frequency
from nfcds.sampling.state import Step


@dataclass
class Ring:
    """Keeps the noise between two radii."""

    inner: float = 35.0
    outer: float = 160.0

    def __call__(self, noise: Tensor, step: Step) -> Tensor:
        radius = radial_frequency(*noise.shape[-2:], noise.device)
        kept = (radius >= self.inner) & (radius <= self.outer)
        return torch.fft.irfft2(torch.fft.rfft2(noise) * kept, noise.shape[-2:])
