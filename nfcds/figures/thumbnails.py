"""Small pictures, and their data URIs for a page or a figure that stands alone."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from nfcds.data.formats import read_raster
from nfcds.data.pictures import Photo, read_photo, to_image
from nfcds.data.ranges import Range
from nfcds.errors import UserError

THUMBNAIL = 512
EXACT = 128**2  # a picture of up to this many pixels is kept without loss


def opened(path: Path | None, units: Sequence[float] = ()) -> Image.Image | None:
    """Nothing if the file is gone or damaged: a report shows what a folder still holds."""
    try:
        if path and units:
            return to_image(Photo.from_raster(read_raster(path), Range(units[0], units[1])).pixels)
        return to_image(read_photo(path).pixels) if path else None
    except UserError:
        return None


def reduced(image: Image.Image, side: int) -> Image.Image:
    scale = side / max(image.size)
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2) if scale < 1 else image


def thumbnail(path: Path) -> Image.Image | None:
    image = opened(path)
    return reduced(image, THUMBNAIL) if image else None


def uri(image: Image.Image, exact: bool = True) -> str:
    buffer, kind = io.BytesIO(), "png" if exact else "jpeg"
    image.save(buffer, kind, quality=92, subsampling=0)
    return f"data:image/{kind};base64,{base64.b64encode(buffer.getvalue()).decode()}"
