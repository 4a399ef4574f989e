"""JPEG's quantisation, for removing its artefacts."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from nfcds.data.bands import BLOCK, DCT
from nfcds.data.jpeg import standard_tables
from nfcds.errors import require
from nfcds.operators.base import Operator

YCBCR = ((0.299, 0.587, 0.114), (-0.1687, -0.3313, 0.5), (0.5, -0.4187, -0.0813))
LEVELS = 127.5  # per unit of the [−1, 1] scale
CONTRAST = 1.5  # a photo's coefficient of frequency (i, j) has about this over ‖(i, j)‖^1.5
RECOVERY_ROUNDS = 8
FINEST = 2.5  # levels: a finer step is lost in the decoded pixels' rounding, and counts as exact


@dataclass(frozen=True)
class JPEG(Operator):
    """The rounded DCT coefficients of Y, Cb and Cr, in one vector: what a JPEG file holds.

    Gradients pass through the rounding as if it were not there.

    Attributes:
        quality: It scales libjpeg's tables. In `restore`, each file's own tables are the default.
        chroma: Colour is kept as each block's `mean`, as in libjpeg, or as its `first` sample, as
            in ΠGDM's code.
        subsampling: The height and width of the blocks that share a colour.
        tables: For Y, Cb and Cr, 64 steps row by row, in place of `quality`.
        orientation: The EXIF number of the turn that was made after decoding.
    """

    quality: int = 10
    chroma: Literal["mean", "first"] = "mean"
    subsampling: tuple[int, int] = (2, 2)
    tables: list[list[int]] | None = None
    orientation: int = 1

    signed = True
    default_method = "daps"
    shows_noise = False
    steepness = 0.85  # the norm of YCBCR

    def __post_init__(self) -> None:
        require(1 <= self.quality <= 100, f"task.quality must be from 1 to 100: {self.quality}")
        require(set(self.subsampling) <= {1, 2, 3, 4}, "task.subsampling must be from 1 to 4")
        require(1 <= self.orientation <= 8, "task.orientation must be from 1 to 8")
        require(
            self.tables is None
            or (
                [len(table) for table in self.tables] == [BLOCK**2] * 3
                and min(map(min, self.tables)) > 0
            ),
            "task.tables needs three lists of 64 positive steps",
        )

    @cached_property
    def _steps(self) -> tuple[tuple[int, ...], ...]:
        return tuple(map(tuple, self.tables)) if self.tables else standard_tables(self.quality)

    @cached_property
    def distortion(self) -> float:  # type: ignore[override]
        """Of brightness. A coefficient loses its step's worth, or at most all that it has."""
        rounding = (torch.tensor(self._steps[0]).view(BLOCK, BLOCK) / LEVELS) ** 2 / 12
        index = torch.arange(BLOCK)
        power = CONTRAST**2 / (index[:, None] ** 2 + index**2) ** 1.5
        return float((1 / (1 / rounding + 1 / power)).mean().sqrt())

    def __call__(self, x: Tensor) -> Tensor:
        return self._rounded(self._encoded(x), x)

    def channels_taken(self, offered: int) -> int:
        return 3

    def pseudo_inverse(self, y: Tensor) -> Tensor:
        return self._decoded(y, self._zeros(y))

    def first_guess(self, y: Tensor) -> Tensor:
        """What a decoder shows."""
        return self._decoded(y, self._zeros(y), smooth=self.chroma == "mean")

    def project(self, x: Tensor, y: Tensor) -> Tensor:
        steps, missing = self._flat_steps(x), y - self._encoded(x)
        half = steps / 2 * (steps > FINEST / LEVELS)
        return x + self._decoded(missing - missing.clamp(-half, half), x, centred=False)

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        """A decoder smooths colour and clips, and both are undone before rounding."""
        y = self._encoded(pixels)
        for _ in range(RECOVERY_ROUNDS if self.chroma == "mean" else 0):
            shown = self._decoded(y, pixels, smooth=True).clamp_(-1, 1)
            y = y + self._encoded(pixels - shown, centred=False)
        return y.where(self._flat_steps(pixels) < FINEST / LEVELS, self._rounded(y, pixels))

    def describe(self, like: Tensor) -> str:
        if not self.tables:
            return f"quality {self.quality}"
        luma = self._steps[0]
        nearest = min(range(1, 101), key=lambda q: abs(sum(standard_tables(q)[0]) - sum(luma)))
        return f"the file's tables, near quality {nearest}"

    def _rounded(self, coefficients: Tensor, like: Tensor) -> Tensor:
        steps, plain = self._flat_steps(like), coefficients.detach()
        return (plain / steps).round_().mul_(steps) + (coefficients - plain)

    def _grids(self, like: Tensor) -> list[tuple[int, int]]:
        """The sides of the three planes as they are stored: unturned, and in whole blocks."""
        sides = like.shape[-2:][:: -1 if self.orientation > 4 else 1]
        blocks = [-(-side // (BLOCK * n)) for side, n in zip(sides, self.subsampling, strict=True)]
        rows, columns = (BLOCK * count for count in blocks)
        return [(rows * self.subsampling[0], columns * self.subsampling[1]), *[(rows, columns)] * 2]

    def _flat_steps(self, like: Tensor) -> Tensor:
        counts = tuple(rows * columns // BLOCK**2 for rows, columns in self._grids(like))
        return _flat_steps(self._steps, counts, like.device)

    def _encoded(self, x: Tensor, centred: bool = True) -> Tensor:
        (mixing, _, dct), (down, across) = _matrices(x.device), self.subsampling
        (rows, columns), *_ = self._grids(x)
        x = _turned(x, self.orientation, back=True)
        margin, plain = (0, columns - x.shape[-1], 0, rows - x.shape[-2]), x.detach()
        # The edge fills the last blocks. Its copies pass no gradient, or theirs would add up on it.
        x = functional.pad(plain, margin, "replicate") + functional.pad(x - plain, margin)
        luma, colour = torch.einsum("oc,nchw->nohw", mixing, x).split([1, 2], 1)
        if self.chroma == "mean":
            colour = functional.avg_pool2d(colour, self.subsampling)
        else:
            colour = colour[..., ::down, ::across]
        planes = luma - centred * 0.5 / LEVELS, colour  # its zero is the level 128, not 127.5
        blocks = (plane.unfold(2, BLOCK, BLOCK).unfold(3, BLOCK, BLOCK) for plane in planes)
        return torch.cat([(each.flatten(-2) @ dct.T).flatten(1) for each in blocks], 1)

    def _decoded(
        self, y: Tensor, like: Tensor, centred: bool = True, smooth: bool = False
    ) -> Tensor:
        (_, unmixing, dct), grids = _matrices(y.device), self._grids(like)
        planes = []
        for flat, (rows, columns) in zip(
            y.split(list(map(math.prod, grids)), 1), grids, strict=True
        ):
            blocks = flat.reshape(len(y), rows // BLOCK, columns // BLOCK, -1) @ dct
            plane = blocks.unflatten(-1, (BLOCK, BLOCK)).transpose(2, 3)
            plane = plane.reshape(len(y), 1, rows, columns)
            planes.append(
                functional.interpolate(plane, grids[0], mode="bilinear" if smooth else "nearest")
            )
        planes[0] = planes[0] + centred * 0.5 / LEVELS
        h, w = _turned(like, self.orientation, back=True).shape[-2:]
        x = torch.einsum("oc,nchw->nohw", unmixing, torch.cat(planes, 1)[..., :h, :w])
        return _turned(x, self.orientation).contiguous()


def _turned(x: Tensor, orientation: int, back: bool = False) -> Tensor:
    """From how a file stores it to upright, or `back`."""
    axes = ([], [-1], [-2, -1], [-2])[(orientation - 1) % 4]
    if orientation <= 4:
        return x.flip(axes) if axes else x
    return x.flip(axes).mT if back else x.mT.flip(axes)


@lru_cache
def _matrices(device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """To YCbCr, back from it, and the orthonormal DCT of a flattened block."""
    mixing = torch.tensor(YCBCR, dtype=torch.float64)
    found = mixing, mixing.inverse(), torch.kron(DCT, DCT)
    return tuple(matrix.float().to(device) for matrix in found)  # type: ignore[return-value]


@lru_cache(maxsize=2)
def _flat_steps(
    tables: tuple[tuple[int, ...], ...], counts: tuple[int, ...], device: torch.device
) -> Tensor:
    steps = (torch.tensor(tables) / LEVELS).to(device)
    return torch.cat([table.repeat(count) for table, count in zip(steps, counts, strict=True)])
