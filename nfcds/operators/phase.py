"""Fourier magnitudes, for phase retrieval."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import pad

from nfcds.errors import UserError, require
from nfcds.operators.base import Operator


@dataclass(frozen=True)
class Phase(Operator):
    """The modulus of each channel's centred, orthonormal DFT, after padding with zeros.

    Turning a channel by 180° leaves it as it is, so a run may end on the turned image.

    Attributes:
        padding: On every side, as a share of the image's side.
        zero: The shade that counts as zero: black as in DAPS's code, or grey as in DPS's.
    """

    padding: float = 0.25
    zero: Literal["black", "grey"] = "black"

    signed = True
    default_method = "daps"

    def __post_init__(self) -> None:
        require(0 <= self.padding <= 2, f"task.padding must be from 0 to 2, not {self.padding}")
        object.__setattr__(self, "steepness", 0.5 if self.zero == "black" else 1.0)

    def __call__(self, x: Tensor) -> Tensor:
        rows, columns = (int(self.padding * side) for side in x.shape[-2:])
        field = pad((x + 1) / 2 if self.zero == "black" else x, (columns, columns, rows, rows))
        return torch.fft.fftshift(torch.fft.fft2(field, norm="ortho").abs(), (-2, -1))

    def first_guess(self, y: Tensor) -> Tensor:
        """The flat image of the measured brightness. With a grey zero, its sign is unknown."""
        flat, (h, w) = self._zeros(y), y.shape[-2:]
        if self.zero == "grey":
            return flat
        mean = y[..., h // 2, w // 2] * (h * w) ** 0.5 / flat[0, 0].numel()
        return flat + (2 * mean[..., None, None] - 1)

    def picture(self, y: Tensor) -> Tensor:
        return self.first_guess(y)

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        raise UserError("a phase measurement is not a picture: use `nfcds evaluate` for this task")
