"""Downsampling by an integer factor, for super-resolution."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from nfcds.data.kernels import read_kernel
from nfcds.errors import require
from nfcds.operators.base import Gain, Spectral
from nfcds.operators.borders import mirror_to, mirrored
from nfcds.operators.circular import CUTOFF, LEAST_NOISE, multiplied, with_margin, wrapped
from nfcds.operators.constants import per_grid

MAX_SCALE = 64
MOST_RIPPLE = 0.5

Resizer = Literal[
    "bicubic", "bilinear", "lanczos", "pool",
    "bicubic_aliased", "bilinear_aliased", "nearest", "subsample",
]  # fmt: skip
DESCRIPTIONS = {
    "bicubic": "bicubic with antialiasing",
    "bilinear": "bilinear with antialiasing",
    "lanczos": "Lanczos with antialiasing",
    "pool": "block means",
    "bicubic_aliased": "bicubic without antialiasing",
    "bilinear_aliased": "bilinear without antialiasing",
    "nearest": "each block's middle pixel",
    "subsample": "each block's first pixel",
}


@dataclass(frozen=True)
class Downsampling(Spectral):
    """Filtering and decimation.

    Attributes:
        kernel: A resizer, or a file. The default is antialiased bicubic, as in DDRM.
        which: Of a file's several kernels, counting from 0.
        scale: The image's sides over the measurement's.
    """

    scale: int = 4
    kernel: Resizer | Path = "bicubic"
    which: int | None = None

    local = True

    def __post_init__(self) -> None:
        require(1 <= self.scale <= MAX_SCALE, f"task.scale must be from 1 to {MAX_SCALE}")
        object.__setattr__(self, "least_noise", self._form.least_noise)

    @cached_property
    def _form(self) -> Spectral:
        if self.kernel in DESCRIPTIONS:
            return _Resizing(self.scale, str(self.kernel))
        kernel = read_kernel(Path(self.kernel), self.which)
        taps = torch.from_numpy(kernel.weights / kernel.weights.sum()).float()
        return _Convolving(self.scale, taps=taps, description=kernel.description)

    @property
    def ripple(self) -> float:
        """How unevenly a block's pixels are weighed: the weights' deviation over their mean."""
        weights = self.adjoint(torch.ones(1, 1, 8, 8))[..., 3 * self.scale : 5 * self.scale, :]
        weights = weights[..., 3 * self.scale : 5 * self.scale]
        return float(weights.std(correction=0) / weights.mean())

    @cached_property
    def aliased(self) -> bool:  # type: ignore[override]
        return self.ripple > MOST_RIPPLE

    def __call__(self, x: Tensor) -> Tensor:
        return self._form(x)

    def adjoint(self, y: Tensor) -> Tensor:
        return self._form.adjoint(y)

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        return self._form.back_project(y, gain)

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        return self._form.observe(pixels, sigma)

    def describe(self, like: Tensor) -> str:
        return self._form.describe(like)


@dataclass(frozen=True)
class _Resizing(Spectral):
    """Each axis is filtered and decimated, with mirrored borders.

    AAᵀ is then a convolution of the mirrored measurement, so an FFT applies any function of it and
    no matrix is ever formed.
    """

    scale: int = 4
    resizer: str = "bicubic"

    def describe(self, like: Tensor) -> str:
        return DESCRIPTIONS[self.resizer]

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
        s = torch.outer(*self._spectra(y))
        spectrum = torch.fft.rfft2(mirror_to(y, 2 * h, 2 * w)) * (gain(s) / s).to(y)
        return self.adjoint(torch.fft.irfft2(spectrum, (2 * h, 2 * w))[..., :h, :w])

    def _reads(self, length: int, device: torch.device) -> list[tuple[float, Tensor]]:
        """For each tap, its weight and the input position that each of `length` outputs reads."""
        first, taps = _taps(self.scale, self.resizer)
        size = length * self.scale
        positions = mirrored(first, size + first + len(taps), size, device)
        return [(tap, positions[q : q + size : self.scale]) for q, tap in enumerate(taps.tolist())]

    @per_grid
    def _spectra(self, y: Tensor) -> tuple[Tensor, Tensor]:
        """The singular values down and across. Only the CPU is sure to have float64."""
        (h, w), dtype = y.shape[-2:], torch.float64 if y.is_cpu else y.dtype
        down, across = (self._singular_values(side).to(dtype).to(y.device) for side in (h, w))
        return down, across[: w + 1]

    def _singular_values(self, length: int) -> Tensor:
        """Along one axis, at the 2·length frequencies of the mirrored measurement."""
        _, taps = _taps(self.scale, self.resizer)
        angles = torch.arange(2 * length, dtype=torch.float64) * torch.pi / length
        power = (taps @ taps).expand_as(angles)
        for lag, shift in enumerate(range(self.scale, len(taps), self.scale), 1):
            power = power + 2 * (taps[shift:] @ taps[:-shift]) * torch.cos(lag * angles)
        return power.sqrt()


@dataclass(frozen=True)
class _Convolving(Spectral):
    """Circular convolution with any kernel, and decimation. AAᵀ is circulant.

    A kernel with odd sides is centred on each block's first pixel, as in USRNet and DPIR. One with
    even sides has no centre pixel, and lies on the block's middle.
    """

    scale: int = 4
    taps: Tensor = field(kw_only=True)
    description: str = field(kw_only=True)

    least_noise = LEAST_NOISE

    def describe(self, like: Tensor) -> str:
        return self.description

    def __call__(self, x: Tensor) -> Tensor:
        kept = x[..., :: self.scale, :: self.scale]
        y = multiplied(x, torch.fft.rfft2(self._wrapped(kept)))[..., :: self.scale, :: self.scale]
        return multiplied(y, self._singular_values(kept) >= CUTOFF)

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        exact, kernel = self._singular_values(y), self._wrapped(y)
        s = exact.clamp(min=CUTOFF)
        x = y.new_zeros(*y.shape[:-2], *kernel.shape)
        x[..., :: self.scale, :: self.scale] = multiplied(y, gain(s) / s * (exact >= CUTOFF))
        return multiplied(x, torch.fft.rfft2(kernel).conj())

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        reach = tuple(-(-side // self.scale) for side in self.taps.shape)
        return with_margin(
            pixels, reach, sigma, lambda y: (self.scale * self._singular_values(y)) ** 2
        )

    @per_grid
    def _wrapped(self, y: Tensor) -> Tensor:
        row, column = (n // 2 if n % 2 else (n + self.scale) // 2 - 1 for n in self.taps.shape)
        size = y.shape[-2] * self.scale, y.shape[-1] * self.scale
        return wrapped(self.taps, (row, column), size, y)

    @per_grid
    def _singular_values(self, y: Tensor) -> Tensor:
        """At each frequency of the measurement, the RMS of those that fold onto it."""
        h, w = y.shape[-2:]
        power = torch.fft.fft2(self._wrapped(y)).abs().square()
        return power.view(self.scale, h, self.scale, w).mean((0, 2))[:, : w // 2 + 1].sqrt()


@lru_cache
def _taps(scale: int, resizer: str) -> tuple[int, Tensor]:
    """The first input that output 0 reads, and the weights from there on."""
    if resizer == "pool":
        return 0, torch.full((scale,), 1 / scale, dtype=torch.float64)
    if resizer in ("nearest", "subsample"):
        return scale // 2 if resizer == "nearest" else 0, torch.ones(1, dtype=torch.float64)

    shape, _, aliased = resizer.partition("_")
    reach, width = {"bilinear": 1, "bicubic": 2, "lanczos": 3}[shape], 1 if aliased else scale
    first = (scale - 1) // 2 + 1 - reach * width
    offsets = torch.arange(first, scale - first, dtype=torch.float64) + 0.5
    u = (offsets / width - scale / width / 2).abs()
    if shape == "bilinear":
        weights = 1 - u
    elif shape == "lanczos":
        weights = u.sinc() * (u / 3).sinc()
    else:
        a = -0.75 if aliased else -0.5  # as in OpenCV and PyTorch; as in Pillow and MATLAB
        near, far = (a + 2) * u**3 - (a + 3) * u**2 + 1, a * u**3 - 5 * a * u**2 + 8 * a * u - 4 * a
        weights = torch.where(u <= 1, near, far)
    return first, weights / weights.sum()
