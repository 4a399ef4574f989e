"""Downsampling by an integer factor, for super-resolution."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import torch
from torch import Tensor

from nfcds.errors import require
from nfcds.operators.base import Gain, Operator
from nfcds.operators.borders import mirror_to, mirrored

MAX_SCALE = 64


@dataclass(frozen=True)
class Downsampling(Operator):
    """Antialiased bicubic resizing with mirrored borders, as in DDRM, or block means.

    Each axis is filtered and decimated. With mirrored borders AAᵀ is a convolution of the mirrored
    measurement, so an FFT applies any function of it and no matrix is ever formed.
    """

    scale: int = 4
    kernel: Literal["bicubic", "pool"] = "bicubic"

    local = True

    def __post_init__(self) -> None:
        require(1 <= self.scale <= MAX_SCALE, f"task.scale must be from 1 to {MAX_SCALE}")

    def __call__(self, x: Tensor) -> Tensor:
        for axis in (-2, -1):
            reads = self._reads(x.shape[axis] // self.scale, x.device)
            out = x.index_select(axis, reads[0][1]) * reads[0][0]
            for weight, positions in reads[1:]:
                out.add_(x.index_select(axis, positions), alpha=weight)
            x = out
        return x

    def adjoint(self, y: Tensor) -> Tensor:
        for axis in (-1, -2):
            shape = list(y.shape)
            shape[axis] *= self.scale
            out = y.new_zeros(shape)
            for weight, positions in self._reads(y.shape[axis], y.device):
                out.index_add_(axis, positions, y, alpha=weight)
            y = out
        return y

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        h, w = y.shape[-2:]
        s = torch.outer(self._singular_values(h), self._singular_values(w)[: w + 1])
        spectrum = torch.fft.rfft2(mirror_to(y, 2 * h, 2 * w)) * (gain(s) / s).to(y)
        return self.adjoint(torch.fft.irfft2(spectrum, (2 * h, 2 * w))[..., :h, :w])

    def _reads(self, length: int, device: torch.device) -> list[tuple[float, Tensor]]:
        """For each tap, its weight and the input position that each of `length` outputs reads."""
        first, taps = _taps(self.scale, self.kernel)
        size = length * self.scale
        positions = mirrored(first, size + first + len(taps), size, device)
        return [(tap, positions[q : q + size : self.scale]) for q, tap in enumerate(taps.tolist())]

    def _singular_values(self, length: int) -> Tensor:
        """Along one axis, at the 2·length frequencies of the mirrored measurement."""
        _, taps = _taps(self.scale, self.kernel)
        angles = torch.arange(2 * length, dtype=torch.float64) * torch.pi / length
        power = (taps @ taps).expand_as(angles)
        for lag, shift in enumerate(range(self.scale, len(taps), self.scale), 1):
            power = power + 2 * (taps[shift:] @ taps[:-shift]) * torch.cos(lag * angles)
        return power.sqrt()


@lru_cache
def _taps(scale: int, kernel: str) -> tuple[int, Tensor]:
    """The first input that output 0 reads, and the weights from there on."""
    if kernel == "pool":
        return 0, torch.full((scale,), 1 / scale, dtype=torch.float64)
    first = -(3 * scale // 2)
    u = ((torch.arange(first, scale - first, dtype=torch.float64) + 0.5) / scale - 0.5).abs()
    keys = torch.where(u <= 1, 1.5 * u**3 - 2.5 * u**2 + 1, -0.5 * u**3 + 2.5 * u**2 - 4 * u + 2)
    return first, keys / keys.sum()
