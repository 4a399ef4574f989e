"""Losing colour, for colourisation."""

from dataclasses import dataclass

from torch import Tensor

from nfcds.operators.base import TightFrame


@dataclass(frozen=True)
class Greyscale(TightFrame):
    """y = (R + G + B)/3."""

    local = True
    keeps_grey = False
    singular_value = 3**-0.5

    def __call__(self, x: Tensor) -> Tensor:
        return x.mean(1, keepdim=True)

    def adjoint(self, y: Tensor) -> Tensor:
        return y.expand(-1, 3, -1, -1) / 3

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        return self(pixels)

    def picture(self, y: Tensor) -> Tensor:
        return y.expand(-1, 3, -1, -1)
