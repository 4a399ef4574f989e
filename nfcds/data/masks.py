"""Masks as people draw them, and which of a mask's two parts is the missing one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image
from torch import Tensor

from nfcds.data.formats import SUFFIXES, read_raster, reading
from nfcds.data.rasters import Raster
from nfcds.errors import UserError, naming, require

Marks = Literal["missing", "known"]

AFFIX = re.compile(r"[-_. ]?mask$|(?:^|(?<=/))mask[-_. ]?")
BLANK_SHARE = 0.95
BLANK_TOLERANCE = 0.01


@dataclass(frozen=True)
class Mask:
    """A picture of two parts, of which one is marked.

    Attributes:
        marked: (H, W): the part that `task.mask_marks` speaks of.
        part: What to call it.
        usual: What such marks mean, or None if they could mean either.
    """

    name: str
    marked: np.ndarray
    part: str
    usual: Marks | None

    def known(self, marks: Marks | None = None) -> np.ndarray:
        known = self.marked if (marks or self.meaning()) == "known" else ~self.marked
        require(known.any(), f"task.mask: {self.name} marks every pixel as missing")
        return known

    def meaning(self, photo: np.ndarray | None = None) -> Marks:
        """What the marks mean. A damaged `photo` (C, H, W) that is blank in one part can tell."""
        meaning = self.usual
        if photo is not None and self.marked.any() and not self.marked.all():
            blank = _blank(photo[:, self.marked]), _blank(photo[:, ~self.marked])
            if blank[0] != blank[1]:
                shown: Marks = "missing" if blank[0] else "known"
                meaning = shown if meaning in (shown, None) else None
        if meaning is None:
            raise UserError(
                f"task.mask: the {self.part} of {self.name} ({self.marked.mean():.0%} of it) could "
                "be what is missing or what to keep; set task.mask_marks=missing or known"
            )
        return meaning


def read_mask(origin: Path | np.ndarray | Tensor | Image.Image) -> Mask:
    with naming("task.mask"):
        if not isinstance(origin, Path):
            return _mask("the mask", Raster.of(origin))
        raster = read_raster(origin)
        with reading(origin):
            return _mask(str(origin), raster)


def check_mask_size(mask: Sequence[int], image: Sequence[int]) -> None:
    (rows, columns), (h, w) = mask[-2:], image[-2:]
    require(
        (rows, columns) == (h, w),
        f"task.mask is {columns} × {rows} pixels, but the image is {w} × {h}",
    )


class MaskFolder:
    """A mask for each image, under the image's name, to which `_mask` or `mask_` may be added."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._exact: dict[str, list[Path]] = defaultdict(list)
        self._affixed: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(folder.rglob("[!.]*")):
            if path.suffix.lower() in SUFFIXES:
                name = path.relative_to(folder).with_suffix("").as_posix().casefold()
                self._exact[name].append(path)
                self._exact[name + path.suffix.lower()].append(path)
                if (bare := AFFIX.sub("", name)) != name:
                    self._affixed[bare].append(path)

    def find(self, name: str) -> Path:
        """`name_mask` beats `name`, which may be the photo itself."""
        key = name.casefold()
        found = self._affixed.get(key) or self._exact.get(key) or []
        require(found, f"task.mask: {self.folder} has no mask named {name} or {name}_mask")
        require(len(found) == 1, f"task.mask: {found[0]} and {found[-1]} both fit {name}")
        return found[0]


def _mask(name: str, raster: Raster) -> Mask:
    require(raster.pages == 1, f"it has {raster.pages} pages, and a mask has one")
    require(np.isfinite(raster.values).all(), "it holds NaN or infinity")
    levels, opacity = raster.colours().max(-1).astype(np.float32), raster.opacity()
    if opacity.min() < 0.5:
        white = np.iinfo(raster.values.dtype).max if raster.values.dtype.kind == "u" else 1
        return _layer(name, levels / white, opacity >= 0.5)
    return _opaque(name, levels)


def _opaque(name: str, levels: np.ndarray) -> Mask:
    """White may be stored as 1 as well as 255."""
    low, high = levels.min(), levels.max()
    if low == high:
        return Mask(name, levels > 0, "white", "missing")
    unit = (levels - low) / (high - low)
    require(
        (abs(unit - 0.5) < 0.35).mean() <= 0.5,
        "it is mostly mid-tones, like a photo; a mask is black and white, or partly transparent",
    )
    marked = unit > 0.5
    return Mask(name, marked, "white", "missing" if marked.mean() <= 0.5 else None)


def _layer(name: str, levels: np.ndarray, painted: np.ndarray) -> Mask:
    """Strokes on a transparent layer, a sheet with holes in it, or a photo that was erased."""
    strokes = painted.mean() < 0.5
    if not painted.any() or not _blank(levels[None, painted]):
        return Mask(name, ~painted, "transparent part", "missing")
    if np.median(levels[painted]) > 0.5:
        return Mask(name, painted, "painted part", "missing" if strokes else "known")
    if strokes:
        return Mask(name, painted, "painted part", None)
    return Mask(name, ~painted, "transparent part", "missing")


def _blank(pixels: np.ndarray) -> bool:
    """Whether (C, N) pixels on the [0, 1] scale are nearly all of one colour."""
    near = abs(pixels - np.median(pixels, 1, keepdims=True)).max(0) <= BLANK_TOLERANCE
    return bool(near.mean() >= BLANK_SHARE)
