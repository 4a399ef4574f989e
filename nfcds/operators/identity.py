"""The two extremes: everything is measured, or nothing."""

from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.operators.base import TightFrame


@dataclass(frozen=True)
class Identity(TightFrame):
    """A = I: denoising."""

    local = True

    def __call__(self, x: Tensor) -> Tensor:
        return x

    def adjoint(self, y: Tensor) -> Tensor:
        return y


@dataclass(frozen=True)
class Nothing(TightFrame):
    """A = 0: generation."""

    keeps_grey = False

    def __call__(self, x: Tensor) -> Tensor:
        return torch.zeros_like(x)

    def adjoint(self, y: Tensor) -> Tensor:
        return torch.zeros_like(y)
