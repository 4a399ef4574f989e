"""How a JPEG file was compressed."""

import io
from dataclasses import dataclass
from functools import cache

from PIL import ExifTags, Image
from PIL.JpegImagePlugin import JpegImageFile


@dataclass(frozen=True)
class Coding:
    """Attributes:
    tables: For Y, Cb and Cr, the 64 steps row by row.
    subsampling: The rows and columns of pixels that share a colour.
    orientation: EXIF's number for the turn that makes it upright.
    """

    tables: tuple[tuple[int, ...], ...]
    subsampling: tuple[int, int]
    orientation: int


def coding_of(image: Image.Image) -> Coding | None:
    """None unless it was opened from a grey or YCbCr JPEG file."""
    if not isinstance(image, JpegImageFile) or image.mode not in ("L", "RGB"):
        return None
    if image.mode == "RGB" and image.info.get("adobe_transform") == 0:
        return None
    layers = image.layer if image.mode == "RGB" else image.layer[:1] * 3
    (_, across, down, _), (_, coarse_across, coarse_down, _), _ = layers
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    return Coding(
        tuple(tuple(image.quantization[table]) for *_, table in layers),
        (max(1, down // coarse_down), max(1, across // coarse_across)),
        orientation if orientation in range(1, 9) else 1,
    )


@cache
def standard_tables(quality: int) -> tuple[tuple[int, ...], ...]:
    """libjpeg's own baseline tables, read from a file that it writes."""
    buffer = io.BytesIO()
    Image.new("RGB", (1, 1)).save(buffer, "JPEG", quality=quality)
    coding = coding_of(Image.open(buffer))
    assert coding
    return coding.tables
