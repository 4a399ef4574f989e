"""Between rasters and RGB tensors on the [0, 1] scale."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from nfcds.data.formats import encoded, read_raster, reading
from nfcds.data.jpeg import Coding
from nfcds.data.ranges import Range
from nfcds.data.rasters import Raster


@dataclass(frozen=True)
class Photo:
    """One upright page: pixels (3, H, W), which only noise takes beyond [0, 1]."""

    pixels: Tensor
    grey: bool = False
    coding: Coding | None = None

    @classmethod
    def from_raster(cls, raster: Raster, units: Range | None = None, page: int = 0) -> Photo:
        unit = (units or raster.find_range()).to_unit(np.moveaxis(raster.colours(page), -1, 0))
        return cls(torch.from_numpy(unit).expand(3, -1, -1), raster.grey, raster.coding)

    @classmethod
    def from_image(cls, image: Image.Image) -> Photo:
        return cls.from_raster(Raster.from_image(image))

    @property
    def colourless(self) -> bool:
        """Grey, even if it was stored as RGB."""
        return all(torch.equal(self.pixels[0], other) for other in self.pixels[1:])


def read_photo(path: Path) -> Photo:
    """The first page of a file."""
    raster = read_raster(path)
    with reading(path):
        return Photo.from_raster(raster)


def store(
    pixels: Tensor, target: Raster, origin: Raster, units: Range, page: int, known: np.ndarray
) -> None:
    """Fills a page of `target` with the restored `pixels` of that page of `origin`.

    Alpha is carried over, and so are the spikes that `units` leaves out. Only what was `known`
    (H, W) counts, and a page whose transparent part was all painted in becomes opaque.
    """
    colours, scale = target.colours(page), target.size[0] // origin.size[0]
    planes = pixels.mean(0, keepdim=True) if target.grey else pixels
    for channel, plane in enumerate(planes.cpu().numpy()):
        colours[..., channel] = units.from_unit(plane, colours.dtype)
    if units.spikes:
        before = np.broadcast_to(origin.colours(page), (*origin.size, len(planes)))
        rows, columns, channels = np.nonzero(units.spiking(before) & known[..., None])
        for down, across in np.ndindex(scale, scale):
            spot = rows * scale + down, columns * scale + across, channels
            colours[spot] = before[rows, columns, channels]

    if origin.has_alpha:
        alpha, clear = origin.page(page)[..., -1], origin.opacity(page) < 0.5
        filled = clear.any() and not (clear & known).any()
        target.page(page)[..., -1] = alpha.max() if filled else _enlarged(alpha, scale)


def to_levels(pixels: Tensor) -> Tensor:
    """Clipped and rounded to 8 bits, never stretched."""
    return pixels.clamp(0, 1).mul_(255).round_().to(torch.uint8)


def as_saved(pixels: Tensor) -> Tensor:
    """What an 8-bit file would give back."""
    return to_levels(pixels).float().div_(255)


def to_image(pixels: Tensor) -> Image.Image:
    return Image.fromarray(to_levels(pixels).permute(1, 2, 0).squeeze(2).cpu().numpy())


def png(pixels: Tensor) -> bytes:
    return encoded(Raster.from_image(to_image(pixels)))


def _enlarged(alpha: np.ndarray, scale: int) -> np.ndarray:
    if scale == 1:
        return alpha
    image = Image.fromarray(alpha if alpha.dtype == np.uint8 else alpha.astype(np.float32))
    size = image.width * scale, image.height * scale
    values = np.asarray(image.resize(size, Image.Resampling.BICUBIC)).clip(alpha.min(), alpha.max())
    return values if alpha.dtype.kind == "f" else values.round()
