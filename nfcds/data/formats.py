"""Between files and rasters. Libraries do all the decoding."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile

import imagecodecs
import netpbmfile
import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageFile, PngImagePlugin

from nfcds.data.rasters import MAX_PIXELS, Raster, check_limits
from nfcds.data.tiff import read_tiff, upright, write_tiff
from nfcds.errors import UserError, first_line, require

SUFFIXES = {
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".avif", ".gif", ".bmp"),
    *(".tif", ".tiff", ".jp2", ".j2k", ".pbm", ".pgm", ".ppm", ".pnm", ".tga", ".npy"),
}
UNSUPPORTED = {
    *(".heic", ".heif", ".jxl", ".psd", ".exr", ".hdr", ".dcm", ".fits", ".nii", ".npz", ".mat"),
    *(".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2"),
}
FAULTS = (
    *(OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError),
    *(struct.error, zlib.error, BadZipFile, ImageCms.PyCMSError),
)
PNG_HEADER = 33  # bytes, up to the end of the first chunk


def read_raster(path: Path) -> Raster:
    with reading(path):
        suffix = path.suffix.lower()
        require(suffix not in UNSUPPORTED, f"{suffix} is not supported; convert it to PNG or TIFF")
        with path.open("rb") as file:
            start = file.read(6)
        if start == b"\x93NUMPY":
            mapped = Raster.from_array(np.load(path, mmap_mode="r", allow_pickle=False))
            return Raster(np.load(path, allow_pickle=False), mapped.axes)
        if start[:4] in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
            return read_tiff(path)
        with Image.open(path) as image:
            check_limits(image.size)
            frames = getattr(image, "n_frames", 1)
            require(
                frames == 1 or image.format == "MPO",  # a camera's further frames are previews
                f"it is an animation of {frames} frames; save them as a TIFF stack or as files",
            )
            return _deep(path, image) or Raster.from_image(image)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever is wrong with the file becomes one line that names it."""
    try:
        yield
    except Image.DecompressionBombError:
        raise UserError(f"{path} is over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except FAULTS as error:
        raise UserError(f"cannot read {path}: {first_line(error)}") from None


def write_raster(file: IO[bytes], raster: Raster) -> None:
    if raster.suffix == ".npy":
        np.save(file, raster.values, allow_pickle=False)
    elif raster.suffix == ".tif":
        write_tiff(file, raster)
    elif raster.values.dtype == np.uint8:
        raster.to_image().save(file, "PNG", compress_level=3, icc_profile=raster.profile)
    else:
        png = bytes(imagecodecs.png_encode(np.ascontiguousarray(raster.values), level=3))
        file.write(png[:PNG_HEADER])
        if raster.profile:
            PngImagePlugin.putchunk(file, b"iCCP", b"ICC\0\0" + zlib.compress(raster.profile))
        file.write(png[PNG_HEADER:])


def encoded(raster: Raster) -> bytes:
    buffer = io.BytesIO()
    write_raster(buffer, raster)
    return buffer.getvalue()


def _deep(path: Path, image: ImageFile.ImageFile) -> Raster | None:
    """The samples of a file that Pillow would cut to 8 bits, or rescale."""
    if image.format == "PNG" and ";16" in str(image.tile[0].args):
        values = imagecodecs.png_decode(path.read_bytes())
    elif image.format == "JPEG2000" and image.mode not in ("P", "PA", "CMYK"):
        values = imagecodecs.jpeg2k_decode(path.read_bytes())
    elif image.format == "PPM" and image.mode in ("L", "I", "RGB"):
        with netpbmfile.NetpbmFile(path) as file:
            require(file.frames == 1, f"it holds {file.frames} frames; save them as a TIFF stack")
            if file.maxval < 256:
                return None
            values = file.asarray().astype(np.uint16)
    else:
        return None
    suffix = ".png" if values.dtype in (np.uint8, np.uint16) else ".tif"
    raster = Raster(values, "YXS"[: values.ndim], suffix, image.info.get("icc_profile"))
    return upright(raster, image.getexif().get(ExifTags.Base.Orientation, 1))
