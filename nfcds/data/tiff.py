"""TIFF: stacks and deep samples through tifffile, and ordinary pictures through Pillow."""

import logging
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import tifffile
from PIL import Image, ImageSequence
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from nfcds.data.rasters import Raster, check_limits
from nfcds.errors import require

PLAIN = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.RGB)
ALPHAS = ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,))
IMAGEJ_KEYS = ("unit", "spacing", "finterval", "fps", "mode")
DAMAGE = re.compile("page offset|offset to page|corrupted (?:file|tag list)|zeroed|to reshape")
D50_TO_D65 = np.array(  # Bradford's adaptation of XYZ
    [[0.95558, -0.02304, 0.06316], [-0.02829, 1.00994, 0.02101], [0.01230, -0.02048, 1.32991]]
)


def read_tiff(path: Path) -> Raster:
    with _damage_refused(), tifffile.TiffFile(path, **_flavour(path)) as file:
        levels = [level for series in file.series for level in series.levels]
        parts = [level for level in levels if not level.keyframe.is_reduced] or levels[:1]
        require(parts, "it has no pages")
        require(
            len({(part.shape, part.dtype, part.keyframe.photometric) for part in parts}) == 1,
            "its pages differ in size or type; save them as separate files",
        )
        first = parts[0].keyframe
        pages = sum(part.size for part in parts) // first.size
        check_limits((first.imagelength, first.imagewidth), pages, sum(p.nbytes for p in parts))

        alpha = tuple(first.extrasamples) in ALPHAS
        pictured = first.samplesperpixel - alpha == (3 if first.photometric == PLAIN[2] else 1)
        shallow = first.bitspersample <= 8 and np.dtype(first.dtype).kind in "bu"
        if first.photometric == PHOTOMETRIC.CIELAB and not shallow:
            return _from_deep_lab(_stacked(file, parts, True))
        ordinary = shallow and pictured and (pages == 1 or first.bitspersample < 8)
        if ordinary or first.photometric not in PLAIN:
            return _through_pillow(path, pages)
        return _as_viewed(_stacked(file, parts, pictured), first)


def write_tiff(file: IO[bytes], raster: Raster) -> None:
    options: dict[str, Any] = {"photometric": "minisblack" if raster.grey else "rgb"}
    if raster.has_alpha:
        options["extrasamples"] = ["unassalpha"]
    if "S" in raster.axes.upper() and raster.values.shape[raster.axes.upper().index("S")] > 1:
        options["planarconfig"] = "contig" if raster.axes[-1] in "Ss" else "separate"
    options |= raster.tiff
    options["metadata"] = {"axes": raster.axes.upper(), **options.get("metadata", {})}
    tifffile.imwrite(file, raster.values, iccprofile=raster.profile, **options)


def upright(raster: Raster, orientation: int) -> Raster:
    """Turned as TIFF's and EXIF's orientation says."""
    y, x = raster.axes.index("Y"), raster.axes.index("X")
    values = raster.values.swapaxes(y, x) if 5 <= orientation <= 8 else raster.values
    flips = {2: (x,), 3: (y, x), 4: (y,), 6: (x,), 7: (y, x), 8: (y,)}
    return replace(raster, values=np.flip(values, flips.get(orientation, ())))


def _flavour(path: Path) -> dict[str, Any]:
    """A file of a larger OME data set stands for its own pages, and not for all of the set's."""
    with tifffile.TiffFile(path) as file:
        others = set(re.findall(r'FileName="([^"]*)"', file.ome_metadata or ""))
    return {"is_ome": False, "is_mmstack": False} if len(others) > 1 else {}


def _stacked(file: tifffile.TiffFile, parts: list[Any], pictured: bool) -> Raster:
    """Unless the samples are `pictured`, each is a grey page, such as a spectral band."""
    first, axes = parts[0].keyframe, parts[0].axes
    require("Y" in axes and "X" in axes, f"its axes {axes} are no image's")
    require(parts[0].dtype.kind in "uif", f"it holds {parts[0].dtype}, not real numbers")
    values = np.empty((len(parts), *parts[0].shape), parts[0].dtype)
    for part, room in zip(parts, values, strict=True):
        part.asarray(out=room)

    options: dict[str, Any] = {}
    if all(math.isfinite(density) and density > 0 for density in first.resolution):
        options = {"resolution": first.resolution, "resolutionunit": first.resolutionunit}
    if not pictured or first.samplesperpixel == 1:
        axes = axes.replace("S", "s" if first.samplesperpixel > 1 else "Q")
    if axes.endswith("QYX") and values.shape[-1] == 3:  # an RGB array that was saved as grey pages
        axes = axes.removesuffix("QYX") + "YXS"
    if len(parts) > 1:
        return Raster(values, "I" + axes, ".tif", first.iccprofile, options)
    if parts[0].kind == "imagej":
        kept = {k: v for k, v in (file.imagej_metadata or {}).items() if k in IMAGEJ_KEYS}
        options |= {"imagej": True, "metadata": kept}
        axes = axes.replace("I", "Z")
    return Raster(values[0], axes, ".tif", first.iccprofile, options)


def _as_viewed(raster: Raster, first: Any) -> Raster:
    """With black lowest, colour not multiplied by alpha, and the top up."""
    floats = raster.values.dtype.kind == "f"
    for index in range(raster.pages):
        colours = raster.colours(index)
        if raster.has_alpha and EXTRASAMPLE.ASSOCALPHA in first.extrasamples:
            alpha = raster.page(index)[..., -1:]
            most = 1 if floats else np.iinfo(alpha.dtype).max
            straight = colours / np.where(alpha > 0, alpha / most, 1)
            colours[:] = straight if floats else straight.round().clip(max=most)
        if first.photometric == PHOTOMETRIC.MINISWHITE and raster.values.dtype.kind == "u":
            colours[:] = 2**first.bitspersample - 1 - colours
    if first.photometric == PHOTOMETRIC.MINISWHITE and raster.values.dtype.kind != "u":
        # These types have no white to count down from, so the result keeps the tag.
        raster = replace(raster, tiff={**raster.tiff, "photometric": "miniswhite"})
    return upright(raster, first.tags.valueof("Orientation", 1))


def _from_deep_lab(raster: Raster) -> Raster:
    from skimage.color import lab2xyz, xyz2rgb

    require(raster.values.dtype == np.uint16, f"Lab in {raster.values.dtype} is not supported")
    for index in range(raster.pages):
        stored = raster.colours(index)
        lab = np.dstack([stored[..., 0] / 655.35, stored[..., 1:].astype(np.int16) / 256])
        stored[:] = (65535 * xyz2rgb(lab2xyz(lab, "D50") @ D50_TO_D65.T)).round()
    return replace(raster, profile=None)


def _through_pillow(path: Path, pages: int) -> Raster:
    with Image.open(path) as image:
        found = [
            Raster.from_image(frame)
            for frame in ImageSequence.Iterator(image)
            if not frame.tag_v2.get(254, 0) & 1 or image.n_frames == 1  # type: ignore[attr-defined]
        ]
    require(len(found) == pages, f"only {len(found)} of its {pages} pages can be read")
    if pages == 1:
        return found[0]
    stack = np.stack([page.values for page in found])
    return replace(found[0], values=stack, axes="I" + found[0].axes, suffix=".tif")


@contextmanager
def _damage_refused() -> Iterator[None]:
    """tifffile only logs that a file was cut short, and goes on with the pages that are left."""
    reader = threading.get_ident()
    faults: list[str] = []

    def note(record: logging.LogRecord) -> bool:
        if record.thread != reader:
            return True
        faults.extend(DAMAGE.findall(record.getMessage()))
        return False

    tifffile.logger().addFilter(note)
    try:
        yield
    finally:
        tifffile.logger().removeFilter(note)
    require(not faults, "it is damaged or cut short")
