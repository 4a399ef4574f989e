"""Convolution with a known kernel, for deblurring."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nfcds.data.pictures import read_photo
from nfcds.errors import UserError, first_line, require
from nfcds.operators.base import Gain, Operator
from nfcds.operators.solver import conjugate_gradients

MAX_SIDE = 255
CUTOFF = 1e-3  # weaker frequencies count as null space: float32 could not invert them


@dataclass(frozen=True)
class Blur(Operator):
    """Centred, circular convolution of each channel.

    Attributes:
        kernel: A Gaussian of deviation `std`; a straight motion of `length` pixels at `angle`
            degrees; or a file (a picture, `.npy`, `.txt` or `.csv`). It is scaled to sum to 1.
    """

    kernel: Literal["gaussian", "motion"] | Path = "gaussian"
    std: float = 1.5
    length: float = 9.0
    angle: float = 30.0

    local = True
    least_noise = 0.004  # rounding to 8 bits, and the guess at what lay beyond the borders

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
            taps = _read_kernel(Path(self.kernel))
        return taps / taps.sum()

    def __call__(self, x: Tensor) -> Tensor:
        return _multiplied(x, self._transfer(x))

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        transfer = self._transfer(y)
        s = transfer.abs().clamp(min=CUTOFF)
        return _multiplied(y, transfer.conj() * (gain(s) / s))

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        """The picture with a margin that joins its opposite edges, as a circular blur would have.

        A real photo does not wrap around, and deconvolving the jump would ring. The margin is the
        likeliest one for a blurred scene with a photograph's falling spectrum.
        """
        h, w = pixels.shape[-2:]
        below, beside = (
            side + 8 + -(side + size) % 8
            for side, size in zip(self.taps.shape, (h, w), strict=True)
        )
        y = functional.pad(pixels, (0, beside, 0, below))
        for axis, size, extra in ((-1, w, beside), (-2, h, below)):
            ramp = torch.linspace(0, 1, extra + 2)[1:-1].to(y).view([-1] + [1] * (-1 - axis))
            edges = y.narrow(axis, size - 1, 1), y.narrow(axis, 0, 1)
            y.narrow(axis, size, extra).copy_(torch.lerp(*edges, ramp))

        margin = torch.ones_like(y[0, 0])
        margin[:h, :w] = 0
        rows, columns = torch.fft.fftfreq(h + below), torch.fft.rfftfreq(w + beside)
        scene = 1e-3 / (rows[:, None] ** 2 + columns**2 + 1e-4)
        power = self._transfer(y).abs() ** 2 * scene.to(y) + max(sigma, 2 * self.least_noise) ** 2
        for channel in y.split(1, dim=1):  # one at a time, for memory
            channel += conjugate_gradients(
                lambda u: margin * _multiplied(u, 1 / power),
                -margin * _multiplied(channel, 1 / power),
                iterations=60,
            )
        return y

    def _transfer(self, like: Tensor) -> Tensor:
        """The kernel's DFT on the image's grid, around which a larger kernel wraps."""
        h, w = like.shape[-2:]
        rows, columns = (torch.arange(side) - side // 2 for side in self.taps.shape)
        centred = like.new_zeros(h, w).index_put_(
            (rows[:, None] % h, columns % w), self.taps.to(like), accumulate=True
        )
        transfer = torch.fft.rfft2(centred)
        return transfer * (transfer.abs() >= CUTOFF)


def _multiplied(x: Tensor, factor: Tensor) -> Tensor:
    return torch.fft.irfft2(torch.fft.rfft2(x) * factor, x.shape[-2:])


def _line(length: float, angle: float) -> Tensor:
    """An antialiased segment through the centre; the angle runs anticlockwise from horizontal."""
    reach = math.ceil(length / 2)
    offsets = torch.arange(-reach, reach + 1.0)
    along = offsets * math.cos(angle) - offsets[:, None] * math.sin(angle)
    across = offsets * math.sin(angle) + offsets[:, None] * math.cos(angle)
    return ((length + 1) / 2 - along.abs()).clamp(0, 1) * (1 - across.abs()).clamp(min=0)


def _read_kernel(path: Path) -> Tensor:
    try:
        match path.suffix.lower():
            case ".npy":
                values = np.load(path, allow_pickle=False)
            case ".txt" | ".csv":
                lines = path.read_text(encoding="utf-8-sig").splitlines()
                comma = path.suffix.lower() == ".csv"
                values = np.loadtxt(lines, delimiter="," if comma else None, ndmin=2)
            case _:
                values = read_photo(path).pixels.mean(0).numpy()
        taps = torch.from_numpy(values.astype(np.float32))
    except (OSError, ValueError, EOFError) as error:
        raise UserError(f"task.kernel: cannot read {path}: {first_line(error)}") from None
    require(
        taps.ndim == 2 and max(taps.shape) <= MAX_SIDE,
        f"task.kernel must be 2-D with sides up to {MAX_SIDE}, and {path} is {tuple(taps.shape)}",
    )
    require(taps.isfinite().all() and taps.sum() > 0, f"task.kernel: {path} needs a positive sum")
    return taps
