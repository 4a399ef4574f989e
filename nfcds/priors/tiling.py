"""Running a network of one size on images of any size."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import torch
from torch import Tensor

from nfcds.operators.borders import mirror_to

LEAST_OVERLAP = 0.25  # of the network's own side


@dataclass(frozen=True)
class Tiling:
    """Overlapping tiles of the network's `size`, or of a `larger` one where that is cheaper."""

    size: int
    larger: int = 0

    def along(self, length: int) -> tuple[int, list[int]]:
        """The tiles' side on one axis, and where they begin, evenly spaced."""
        sides = [self.size, *([self.larger] if self.size < self.larger <= length else [])]
        layouts = ((side, self._starts(length, side)) for side in sides)
        return min(layouts, key=lambda layout: layout[0] * len(layout[1]))

    def _starts(self, length: int, side: int) -> list[int]:
        if length <= side:
            return [0]
        gaps = math.ceil((length - side) / (side - LEAST_OVERLAP * self.size))
        return [round(i * (length - side) / gaps) for i in range(gaps + 1)]

    def worth(self, height: int, width: int) -> int:
        """Of one tile, in tiles of the network's own size."""
        return round(height * width / self.size**2)

    def count(self, height: int, width: int) -> int:
        """An image's tiles, in those of the network's own size."""
        (down, rows), (across, columns) = self.along(height), self.along(width)
        return len(rows) * len(columns) * self.worth(down, across)

    def apply(self, function: Callable[[Tensor], Tensor], x: Tensor, batch_size: int) -> Tensor:
        """`function` of each tile, cross-faded. A smaller image is mirrored to fit."""
        n, _, h, w = x.shape
        if (h, w) == (self.size, self.size):
            return torch.cat([function(batch) for batch in x.split(batch_size)])

        x = mirror_to(x, self.size, self.size)
        out, layouts = torch.zeros_like(x), [self.along(length) for length in x.shape[-2:]]
        spans = (fades(starts, side, x) for side, starts in layouts)
        places: list[Any] = list(product(range(n), *spans))
        batch_size = max(1, batch_size // self.worth(*(side for side, _ in layouts)))
        for first in range(0, len(places), batch_size):
            batch = places[first : first + batch_size]
            tiles = function(torch.stack([x[i, :, ys, xs] for i, (ys, _), (xs, _) in batch]))
            for tile, (i, (ys, down), (xs, across)) in zip(tiles, batch, strict=True):
                out[i, :, ys, xs].addcmul_(tile, torch.outer(down, across))
        return out[..., :h, :w]


def fades(starts: list[int], size: int, like: Tensor) -> list[tuple[slice, Tensor]]:
    """Each tile's span along an axis, with Hann weights that sum to one at every pixel."""
    window = torch.sin(torch.pi * (torch.arange(size, device=like.device) + 0.5) / size) ** 2
    spans = [slice(start, start + size) for start in starts]
    total = like.new_zeros(starts[-1] + size)
    for span in spans:
        total[span] += window
    return [(span, window / total[span]) for span in spans]
