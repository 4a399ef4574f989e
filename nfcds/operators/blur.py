"""Convolution with a known kernel, for deblurring."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from nfcds.data.kernels import MAX_SIDE, Kernel, read_kernel
from nfcds.errors import require
from nfcds.operators.base import Gain, Spectral
from nfcds.operators.circular import CUTOFF, LEAST_NOISE, multiplied, with_margin, wrapped
from nfcds.operators.constants import per_grid


@dataclass(frozen=True)
class Blur(Spectral):
    """Centred, circular convolution of each channel.

    Attributes:
        kernel: `gaussian`, a straight `motion`, or a file. It is scaled to sum to 1.
        which: Of a file's several kernels, counting from 0.
        std: Of the Gaussian kernel, in pixels.
        length: Of the motion, in pixels.
        angle: Of the motion, in degrees anticlockwise from horizontal.
    """

    kernel: Literal["gaussian", "motion"] | Path = "gaussian"
    std: float = 1.5
    length: float = 9.0
    angle: float = 30.0
    which: int | None = None

    local = True
    least_noise = LEAST_NOISE

    def __post_init__(self) -> None:
        require(
            0 < self.std <= MAX_SIDE // 8, f"task.std must be above 0 and at most {MAX_SIDE // 8}"
        )
        require(1 <= self.length <= MAX_SIDE - 4, f"task.length must be from 1 to {MAX_SIDE - 4}")
        _ = self.taps

    @cached_property
    def taps(self) -> Tensor:
        if self.kernel == "gaussian":
            offsets = torch.arange(-math.ceil(4 * self.std), math.ceil(4 * self.std) + 1)
            profile = torch.exp(-0.5 * (offsets / self.std) ** 2)
            taps = torch.outer(profile, profile)
        elif self.kernel == "motion":
            taps = _line(self.length, math.radians(self.angle))
        else:
            taps = torch.from_numpy(self._file.weights).float()
        return taps / taps.sum()

    @cached_property
    def _file(self) -> Kernel:
        return read_kernel(Path(self.kernel), self.which)

    def describe(self, like: Tensor) -> str:
        if self.kernel == "gaussian":
            return f"Gaussian kernel of deviation {self.std:g}"
        if self.kernel == "motion":
            return f"motion kernel of {self.length:g} pixels at {self.angle:g}°"
        return self._file.description

    def __call__(self, x: Tensor) -> Tensor:
        return multiplied(x, self._transfer(x))

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        transfer = self._transfer(y)
        s = transfer.abs().clamp(min=CUTOFF)
        return multiplied(y, transfer.conj() * (gain(s) / s))

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        return with_margin(pixels, self.taps.shape, sigma, lambda y: self._transfer(y).abs() ** 2)

    @per_grid
    def _transfer(self, like: Tensor) -> Tensor:
        """The kernel's DFT on the image's grid."""
        (rows, columns), (h, w) = self.taps.shape, like.shape[-2:]
        transfer = torch.fft.rfft2(wrapped(self.taps, (rows // 2, columns // 2), (h, w), like))
        return transfer * (transfer.abs() >= CUTOFF)


def _line(length: float, angle: float) -> Tensor:
    """An antialiased segment through the centre; the angle runs anticlockwise from horizontal."""
    reach = math.ceil(length / 2)
    offsets = torch.arange(-reach, reach + 1.0)
    along = offsets * math.cos(angle) - offsets[:, None] * math.sin(angle)
    across = offsets * math.sin(angle) + offsets[:, None] * math.cos(angle)
    return ((length + 1) / 2 - along.abs()).clamp(0, 1) * (1 - across.abs()).clamp(min=0)
