"""Missing pixels, for inpainting."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from nfcds.data.pictures import read_photo
from nfcds.errors import require
from nfcds.operators.base import Operator, TightFrame


class Masking(TightFrame):
    """Keeps the pixels that `observed` marks, in all channels, and sets the rest to zero."""

    local = True

    def __call__(self, x: Tensor) -> Tensor:
        return x * self.observed(x).to(x.device)

    def adjoint(self, y: Tensor) -> Tensor:
        return self(y)

    def picture(self, y: Tensor) -> Tensor:
        return self(y)

    def region(
        self, y: Tensor, rows: slice, columns: slice, sigma: float
    ) -> tuple[Operator, Tensor]:
        return FixedMask(self.observed(y)[rows, columns]), y[..., rows, columns]


@dataclass(frozen=True)
class FixedMask(Masking):
    kept: Tensor

    def observed(self, like: Tensor) -> Tensor:
        return self.kept


@dataclass(frozen=True)
class Inpainting(Masking):
    """A mask that is generated for each image size, or drawn by the user.

    Attributes:
        mask: A centred box, random pixels, or a picture in which white marks what is missing. If
            the picture is partly transparent, the transparent part is.
        fraction: The share of the area that a box or random mask removes.
        seed: Of the random mask, which all images of one size share.
    """

    mask: Literal["box", "random"] | Path = "box"
    fraction: float = 0.25
    seed: int = 0

    def __post_init__(self) -> None:
        require(0 <= self.fraction < 1, f"task.fraction must be from 0 to under 1: {self.fraction}")
        if self.mask not in ("box", "random"):
            require(self._drawn.any(), f"task.mask: {self.mask} marks every pixel as missing")

    def observed(self, like: Tensor) -> Tensor:
        h, w = like.shape[-2:]
        if self.mask in ("box", "random"):
            return _generated(self.mask, self.fraction, self.seed, h, w)
        rows, columns = self._drawn.shape
        require(
            (rows, columns) == (h, w),
            f"task.mask is {columns} × {rows} pixels, but the image is {w} × {h}",
        )
        return self._drawn

    @cached_property
    def _drawn(self) -> Tensor:
        photo = read_photo(Path(self.mask))
        if photo.alpha and not (opaque := np.asarray(photo.alpha) >= 128).all():
            return torch.from_numpy(opaque)
        levels = photo.pixels.amax(0)
        return levels <= levels.max() / 2  # white may be stored as 1 as well as 255


@lru_cache(maxsize=4)
def _generated(kind: str, fraction: float, seed: int, height: int, width: int) -> Tensor:
    if kind == "random":
        return torch.rand(height, width, generator=torch.Generator().manual_seed(seed)) >= fraction
    kept = torch.ones(height, width, dtype=torch.bool)
    rows, columns = (round(side * math.sqrt(fraction)) for side in (height, width))
    kept.narrow(0, (height - rows) // 2, rows).narrow(1, (width - columns) // 2, columns).fill_(
        False
    )
    return kept
