"""Missing pixels, for inpainting."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from nfcds.data.masks import Marks, Mask, MaskFolder, check_mask_size, read_mask
from nfcds.errors import UserError, require
from nfcds.operators.base import Operator, TightFrame
from nfcds.operators.constants import per_grid


class Masking(TightFrame):
    """Keeps the pixels that `observed` marks, in all channels, and sets the rest to zero."""

    local = True

    def __call__(self, x: Tensor) -> Tensor:
        return x * self._kept(x)

    @per_grid
    def _kept(self, like: Tensor) -> Tensor:
        return self.observed(like).to(like.device)

    def adjoint(self, y: Tensor) -> Tensor:
        return self(y)

    def picture(self, y: Tensor) -> Tensor:
        return self(y)

    def describe(self, like: Tensor) -> str:
        return f"{100 - 100 * float(self.observed(like).float().mean()):.3g}% missing"

    def region(
        self, y: Tensor, rows: slice, columns: slice, sigma: float
    ) -> tuple[Operator, Tensor]:
        return FixedMask(self.observed(y)[..., rows, columns]), y[..., rows, columns]


@dataclass(frozen=True)
class FixedMask(Masking):
    kept: Tensor
    """(H, W), or (N, 1, H, W) for a batch whose images differ in it."""

    def observed(self, like: Tensor) -> Tensor:
        check_mask_size(self.kept.shape, like.shape)
        return self.kept


@dataclass(frozen=True)
class Inpainting(Masking):
    """A mask that is generated for each image size, or drawn by the user.

    Attributes:
        mask: A centred box; random pixels; the photo's own transparent part; a file, array or
            PIL image; or a folder with a file for each image.
        fraction: The share of the area that a box or random mask removes.
        seed: Of the random mask, which all images of one size share.
        mask_marks: Whether the mask's marks are what is missing or what is known. It is needed
            only where they could be either.
    """

    mask: Literal["box", "random", "transparent"] | Path | np.ndarray | Tensor | Image.Image = "box"
    fraction: float = 0.25
    seed: int = 0
    mask_marks: Marks | None = None

    def __post_init__(self) -> None:
        require(0 <= self.fraction < 1, f"task.fraction must be from 0 to under 1: {self.fraction}")
        if not self.kind:
            _ = self._drawn

    @property
    def kind(self) -> str:
        """The name of a mask that is not drawn."""
        named = isinstance(self.mask, str) and self.mask in ("box", "random", "transparent")
        return str(self.mask) if named else ""

    @property
    def shared(self) -> bool:
        """Whether all images of one size have the same mask."""
        return bool(self.kind) or isinstance(self._drawn, Mask)

    def observed(self, like: Tensor) -> Tensor:
        require(self.kind != "transparent", "task.mask=transparent is for `nfcds restore`")
        if self.kind:
            return _generated(self.kind, self.fraction, self.seed, *like.shape[-2:])
        return self._fixed.observed(like)

    def for_images(self, names: Sequence[str]) -> Operator:
        if self.shared:
            return self
        known = [self.drawn_for(name).known(self.mask_marks) for name in names]
        return FixedMask(torch.from_numpy(np.stack(known))[:, None])

    def drawn_for(self, name: str) -> Mask:
        return self._drawn if isinstance(self._drawn, Mask) else read_mask(self._drawn.find(name))

    @cached_property
    def _drawn(self) -> Mask | MaskFolder:
        origin = Path(self.mask) if isinstance(self.mask, str) else self.mask
        folder = isinstance(origin, Path) and origin.is_dir()
        return MaskFolder(origin) if folder else read_mask(origin)  # type: ignore[arg-type]

    @cached_property
    def _fixed(self) -> FixedMask:
        if isinstance(self._drawn, MaskFolder):
            raise UserError("task.mask is a folder, which this command cannot pair with its images")
        return FixedMask(torch.from_numpy(self._drawn.known(self.mask_marks)))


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
