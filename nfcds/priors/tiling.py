"""Running a network of one size on images of any size."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

import torch
from torch import Tensor

from nfcds.operators.borders import mirror_to

MAX_STRIDE = 0.75  # of the tile's side


def tile_starts(length: int, size: int) -> list[int]:
    """Where evenly spaced, overlapping tiles begin along one axis."""
    if length <= size:
        return [0]
    gaps = math.ceil((length - size) / (MAX_STRIDE * size))
    return [round(i * (length - size) / gaps) for i in range(gaps + 1)]


def tiled(function: Callable[[Tensor], Tensor], x: Tensor, size: int, batch_size: int) -> Tensor:
    """`function` of each size × size tile, cross-faded. A smaller image is mirrored to fit."""
    n, _, h, w = x.shape
    if (h, w) == (size, size):
        return torch.cat([function(batch) for batch in x.split(batch_size)])

    x = mirror_to(x, size, size)
    out = torch.zeros_like(x)
    spans = (fades(tile_starts(length, size), size, x) for length in x.shape[-2:])
    places: list[Any] = list(product(range(n), *spans))
    for first in range(0, len(places), batch_size):
        batch = places[first : first + batch_size]
        tiles = function(torch.stack([x[i, :, ys, xs] for i, (ys, _), (xs, _) in batch]))
        for tile, (i, (ys, down), (xs, across)) in zip(tiles, batch, strict=True):
            out[i, :, ys, xs].addcmul_(tile, torch.outer(down, across))
    return out[..., :h, :w]


def fades(starts: list[int], size: int, like: Tensor) -> list[tuple[slice, Tensor]]:
    """Each tile's span along an axis, with Hann weights that sum to one at every pixel."""
    window = torch.sin(torch.pi * (torch.arange(size).to(like) + 0.5) / size) ** 2
    spans = [slice(start, start + size) for start in starts]
    total = like.new_zeros(starts[-1] + size)
    for span in spans:
        total[span] += window
    return [(span, window / total[span]) for span in spans]
