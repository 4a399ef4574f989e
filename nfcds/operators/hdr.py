"""Clipped shadows and highlights, for recovering a high dynamic range."""

from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.errors import require
from nfcds.operators.base import Operator


@dataclass(frozen=True)
class HDR(Operator):
    """y = clip(factor·x, −1, 1): the contrast is raised around mid-grey.

    Attributes:
        factor: How much the contrast is raised before clipping.
    """

    factor: float = 2.0

    signed = True
    default_method = "dps"

    def __post_init__(self) -> None:
        require(1 <= self.factor <= 100, f"task.factor must be from 1 to 100, not {self.factor}")
        object.__setattr__(self, "steepness", self.factor)

    def __call__(self, x: Tensor) -> Tensor:
        return (self.factor * x).clamp(-1, 1)

    def pseudo_inverse(self, y: Tensor) -> Tensor:
        return y / self.factor

    def project(self, x: Tensor, y: Tensor) -> Tensor:
        least = self.pseudo_inverse(y)
        return torch.where((y.abs() >= 1) & (x * y.sign() > least.abs()), x, least)

    def describe(self, like: Tensor) -> str:
        return f"contrast raised {self.factor:g} times"
