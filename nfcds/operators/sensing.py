"""Keeping some coefficients of an orthogonal transform, for compressed sensing."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Literal

import torch
from torch import Tensor

from nfcds.errors import UserError, require
from nfcds.operators.base import TightFrame

BLOCK = 32


@dataclass(frozen=True)
class Sensing(TightFrame):
    """The measurement has the image's shape, with zeros for the coefficients that are dropped.

    Attributes:
        kind: Random coefficients of each channel's Walsh–Hadamard transform, with the mean always
            among them; or rows of one random orthogonal matrix on each 32 × 32 block.
        ratio: The share of the coefficients that is kept.
        seed: Of the selection or the matrix, which all channels and images share.
    """

    kind: Literal["hadamard", "block"] = "hadamard"
    ratio: float = 0.25
    seed: int = 0

    def __post_init__(self) -> None:
        require(0 < self.ratio <= 1, f"task.ratio must be above 0 and at most 1, not {self.ratio}")

    def __call__(self, x: Tensor) -> Tensor:
        return self._apply(x, transposed=False)

    def adjoint(self, y: Tensor) -> Tensor:
        return self._apply(y, transposed=True)

    def picture(self, y: Tensor) -> Tensor:
        return self.adjoint(y)

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        raise UserError(
            "a sensing measurement is not a picture: use `nfcds evaluate` for this task"
        )

    def _apply(self, x: Tensor, transposed: bool) -> Tensor:
        if self.kind == "block":
            return self._by_blocks(x, transposed)
        # A pixel count that is no power of two is split into runs that are.
        count = x.shape[-2] * x.shape[-1]
        lengths = [1 << bit for bit in reversed(range(count.bit_length())) if count >> bit & 1]
        runs = []
        for run in x.flatten(-2).split(lengths, -1):
            kept = _selection(run.shape[-1], self.ratio, self.seed, x.device)
            runs.append(_hadamard(run * kept) if transposed else _hadamard(run) * kept)
        return torch.cat(runs, -1).view(x.shape)

    def _by_blocks(self, x: Tensor, transposed: bool) -> Tensor:
        """The smaller blocks at the borders have matrices of their own."""
        out = torch.empty_like(x)
        for (ys, h), (xs, w) in product(*map(_block_spans, x.shape[-2:])):
            matrix = _orthogonal_rows(h * w, self.ratio, self.seed, x.device).to(x.dtype)
            blocks = x[..., ys, xs].unfold(2, h, h).unfold(3, w, w)
            mixed = blocks.flatten(-2) @ (matrix if transposed else matrix.T)
            out[..., ys, xs] = mixed.view(blocks.shape).transpose(3, 4).flatten(4).flatten(2, 3)
        return out


def _block_spans(length: int) -> list[tuple[slice, int]]:
    whole = length - length % BLOCK
    spans = [(slice(0, whole), BLOCK), (slice(whole, length), length - whole)]
    return [(span, side) for span, side in spans if span.stop > span.start]


def _hadamard(x: Tensor) -> Tensor:
    """The orthonormal transform of the last axis in natural order, which is its own inverse."""
    length = x.shape[-1]
    for bit in range(length.bit_length() - 1):
        even, odd = x.unflatten(-1, (-1, 2, 1 << bit)).unbind(-2)
        x = torch.stack([even + odd, even - odd], -2).flatten(-3)
    return x / math.sqrt(length)


@lru_cache(maxsize=32)
def _selection(length: int, ratio: float, seed: int, device: torch.device) -> Tensor:
    others = 1 + torch.randperm(length - 1, generator=torch.Generator().manual_seed(seed))
    kept = torch.arange(length) == 0
    kept[others[: max(0, int(length * ratio) - 1)]] = True
    return kept.to(device)


@lru_cache(maxsize=8)
def _orthogonal_rows(size: int, ratio: float, seed: int, device: torch.device) -> Tensor:
    """A square matrix whose first rows are orthonormal and whose others are zero."""
    rows = max(1, int(size * ratio))
    gaussian = torch.randn(size, rows, generator=torch.Generator().manual_seed(seed))
    q, r = torch.linalg.qr(gaussian.double())
    return (
        torch.cat([(q * r.diagonal().sign()).T, q.new_zeros(size - rows, size)]).float().to(device)
    )
