"""Plug-in operators: nfcds evaluate task._target_=my_operators.FourierSamples"""

from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.operators import Linear, Operator


@dataclass
class FourierSamples(Linear):
    """The lowest frequencies and every few of the others, as a flat complex vector."""

    every: int = 3

    def __call__(self, x: Tensor) -> Tensor:
        spectrum = torch.fft.rfft2(x, norm="ortho")
        low, spread = spectrum[..., :2], spectrum[..., 2:].flatten(1)[:, :: self.every]
        return torch.cat([low.flatten(1), spread], 1)


@dataclass
class Saturating(Operator):
    """A sensor whose response levels off. Being nonlinear, it gets images on [0, 1]."""

    exposure: float = 3.0

    def __call__(self, x: Tensor) -> Tensor:
        return torch.tanh(self.exposure * x)
