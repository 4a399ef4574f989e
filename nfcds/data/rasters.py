"""Pictures, stacks and arrays in their own type, units and shape."""

import io
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from PIL import Image, ImageCms, ImageOps
from torch import Tensor

from nfcds.data.jpeg import Coding, coding_of
from nfcds.data.ranges import EIGHT_BITS, Range, find_range, given_range
from nfcds.errors import require

MAX_PIXELS = 64_000_000
MAX_PAGES = 100_000
MAX_BYTES = 8 * 10**9

RangeSetting = Literal["auto"] | Sequence[float]


@dataclass(frozen=True)
class Raster:
    """An upright array as it was stored, with what a restored copy must carry over.

    Attributes:
        axes: A letter for each axis. Y and X span a page. S, if present, holds grey or RGB, and
            then alpha if its length is 2 or 4. All other axes count pages.
        suffix: Of the kind of file that can hold it.
        tiff: What tifffile needs to write it as it was.
        coding: How it was compressed, if it is a JPEG file's pixels.
    """

    values: np.ndarray
    axes: str
    suffix: str = ".npy"
    profile: bytes | None = None
    tiff: Mapping[str, Any] = field(default_factory=dict)
    coding: Coding | None = None

    @classmethod
    def of(cls, thing: Any) -> Raster:
        """Of a PIL image, a NumPy array or a tensor."""
        if isinstance(thing, Image.Image):
            return cls.from_image(thing)
        if isinstance(thing, Tensor):
            thing = thing.detach().cpu()
            narrow = thing.is_floating_point() and thing.itemsize < 4  # NumPy has no bfloat16
            thing = (thing.float() if narrow else thing).numpy()
        require(
            isinstance(thing, np.ndarray),
            f"expected a PIL image, a NumPy array or a tensor, not {type(thing).__name__}",
        )
        return cls.from_array(thing)

    @classmethod
    def from_array(cls, values: np.ndarray) -> Raster:
        """Colour is a last axis of 1, 3 or 4, or else a third from last of 3."""
        require(values.dtype.kind in "buif", f"it holds {values.dtype}, not real numbers")
        require(values.ndim >= 2 and values.size, f"its shape {values.shape} is no image's")
        axes = "YX"
        if values.ndim > 2:
            axes = "YXS" if values.shape[-1] in (1, 3, 4) else axes
            axes = "SYX" if values.shape[-3] == 3 and axes == "YX" else axes
        raster = cls(values, axes.rjust(values.ndim, "Q"))
        check_limits(raster.size, raster.pages, values.nbytes)
        return raster

    @classmethod
    def from_image(cls, image: Image.Image) -> Raster:
        coding, image = coding_of(image), ImageOps.exif_transpose(image)
        profile = image.info.get("icc_profile")
        if image.mode.startswith("I") or image.mode == "F":  # Pillow's convert() would clip these
            values = np.asarray(image)
            values = values.astype(values.dtype.newbyteorder("="), copy=False)
            return cls(values, "YX", ".png" if values.dtype == np.uint16 else ".tif", profile)

        if image.mode == "CMYK" and profile:
            inks, screen = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, inks, screen, outputMode="RGB") or image
            profile = None
        mode = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
        values = np.asarray(image.convert(mode + "A" * image.has_transparency_data))
        profile = None if image.mode == "LAB" else profile
        return cls(values, "YXS"[: values.ndim], ".png", profile, coding=coding)

    def to_image(self) -> Image.Image:
        values = self.values
        if values.ndim == 3 and values.dtype != np.uint8:  # Pillow has no deep colour
            values = EIGHT_BITS.from_unit(self.find_range().to_unit(values), np.dtype(np.uint8))
        image = Image.fromarray(values)
        if self.profile:
            image.info["icc_profile"] = self.profile
        return image

    @property
    def arranged(self) -> np.ndarray:
        """A view (…, H, W, samples)."""
        values = self.values if "S" in self.axes else self.values[..., None]
        return np.moveaxis(values, [f"{self.axes}S".index(axis) for axis in "YXS"], [-3, -2, -1])

    @property
    def pages(self) -> int:
        return math.prod(self.arranged.shape[:-3])

    @property
    def size(self) -> tuple[int, int]:
        """Height and width."""
        return self.arranged.shape[-3], self.arranged.shape[-2]

    @property
    def grey(self) -> bool:
        return self.arranged.shape[-1] < 3

    @property
    def has_alpha(self) -> bool:
        return self.arranged.shape[-1] in (2, 4)

    def page(self, index: int) -> np.ndarray:
        """A view (H, W, samples)."""
        return self.arranged[np.unravel_index(index, self.arranged.shape[:-3])]

    def colours(self, index: int = 0) -> np.ndarray:
        """A view (H, W, 1 or 3)."""
        return self.page(index)[..., : 1 if self.grey else 3]

    def opacity(self, index: int = 0) -> np.ndarray:
        """(H, W), from 0 to 1. The page's most opaque pixel counts as 1."""
        if not self.has_alpha:
            return np.broadcast_to(np.float32(1), self.size)
        alpha = self.page(index)[..., -1].astype(np.float32).clip(min=0)
        return alpha / (alpha.max() or 1)

    def find_range(
        self, setting: RangeSetting = "auto", known: Callable[[int], np.ndarray] | None = None
    ) -> Range:
        """One for all pages. What is transparent, or not among a page's `known`, has no say."""
        if self.values.dtype.kind == "f":
            odd = sum(int((~np.isfinite(self.page(i))).sum()) for i in range(self.pages))
            require(not odd, f"it holds {odd} NaN or infinite value{'s' * (odd > 1)}")

        def pages() -> Iterator[np.ndarray]:
            for index in range(self.pages):
                colours, seen = self.colours(index), self.opacity(index) > 0
                seen = seen if known is None else seen & known(index)
                if seen.any() and not seen.all():
                    middle = np.median(colours[seen]).astype(colours.dtype)
                    colours = np.where(seen[..., None], colours, middle)
                yield colours

        if isinstance(setting, str):
            return find_range(self.values.dtype, pages)
        return given_range(setting[0], setting[1], pages)

    def resized(self, side: int | None, how: str) -> Raster:
        """Square: stretched bilinearly, or else cropped at the centre and resized with Lanczos."""
        if side is None or self.size == (side, side):
            return self

        def resize(values: np.ndarray) -> np.ndarray:
            image, size = Image.fromarray(values), (side, side)
            if how == "stretch":
                return np.asarray(image.resize(size, Image.Resampling.BILINEAR))
            return np.asarray(ImageOps.fit(image, size, Image.Resampling.LANCZOS))

        check_limits((side, side), self.pages, self.values.nbytes // math.prod(self.size) * side**2)
        result = self._with_size((side, side), self.grey)
        for index in range(self.pages):
            page, room = self.page(index), result.page(index)
            if page.dtype == np.uint8 and page.shape[-1] > 1:
                room[:] = resize(page)
                continue
            for sample, plane in enumerate(np.moveaxis(page, -1, 0)):
                small = resize(plane if plane.dtype == np.uint8 else plane.astype(np.float32))
                if plane.dtype != np.uint8:
                    small = small.clip(float(plane.min()), float(plane.max()))
                room[..., sample] = small if plane.dtype.kind == "f" else small.round()
        return result

    def blank(self, scale: int, grey: bool) -> Raster:
        """Room for a restored copy."""
        return self._with_size((self.size[0] * scale, self.size[1] * scale), grey, scale)

    def _with_size(self, size: tuple[int, int], grey: bool, scale: int | None = None) -> Raster:
        axes = self.axes if grey or "S" in self.axes else self.axes + "S"
        lengths = {"Y": size[0], "X": size[1], "S": (1 if grey else 3) + self.has_alpha}
        shape = [lengths.get(a, n) for a, n in zip(axes, (*self.values.shape, 1), strict=False)]
        tiff = dict(self.tiff) if grey == self.grey else {}
        if (densities := tiff.pop("resolution", None)) and scale:
            tiff["resolution"] = tuple(scale * density for density in densities)
        profile = self.profile if grey == self.grey else None
        values = np.empty(shape, self.values.dtype)
        return replace(self, values=values, axes=axes, profile=profile, tiff=tiff, coding=None)


def page_name(name: str, index: int, pages: int) -> str:
    """It keys the page's random draws, and sorts as the pages do."""
    return name if pages == 1 else f"{name}/{index:0{len(str(MAX_PAGES - 1))}}"


def check_limits(size: Sequence[int], pages: int = 1, nbytes: int = 0) -> None:
    require(
        math.prod(size) <= MAX_PIXELS, f"it is over the limit of {MAX_PIXELS // 10**6} megapixels"
    )
    require(pages <= MAX_PAGES, f"it is over the limit of {MAX_PAGES:,} pages")
    require(nbytes <= MAX_BYTES, f"it is over the limit of {MAX_BYTES // 10**9} GB")
