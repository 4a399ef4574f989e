"""Blur kernels as people keep them: in arrays, tables and pictures, alone or several to a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nfcds.data.formats import read_raster, reading
from nfcds.data.tables import read_matrix
from nfcds.errors import naming, require

MAX_SIDE = 255
MAX_BYTES = 10**8
TEXT = (".txt", ".csv", ".tsv", ".dat", ".dlm")


@dataclass(frozen=True)
class Kernel:
    weights: np.ndarray
    """2-D, with a positive sum."""
    description: str


def read_kernel(path: Path, which: int | None = None) -> Kernel:
    """`which` counts a file's kernels from 0."""
    with naming("task.kernel"):
        found = _candidates(path)
    listed = ", ".join(f"{i} ({name})" for i, (name, _) in enumerate(found[:4]))
    require(found, f"task.kernel: {path} holds no matrix")
    require(
        len(found) == 1 if which is None else 0 <= which < len(found),
        f"task.kernel: {path} holds {len(found)} kernel{'s' * (len(found) > 1)}; set task.which "
        f"to one of {listed}" + (f" and so on up to {len(found) - 1}" if len(found) > 4 else ""),
    )
    weights = found[which or 0][1].astype(np.float64)
    require(
        weights.ndim == 2 and max(weights.shape) <= MAX_SIDE,
        f"task.kernel must be 2-D with sides up to {MAX_SIDE}, and {path} is {weights.shape}",
    )
    require(np.isfinite(weights).all(), f"task.kernel: {path} holds NaN or infinity")
    weights, note = _above_ground(weights, path)
    require(weights.sum() > 0, f"task.kernel: {path} needs a positive sum")
    name = path.name if len(found) == 1 else f"{which} of {path.name}"
    return Kernel(weights, f"kernel {name} ({weights.shape[1]} × {weights.shape[0]}{note})")


def _candidates(path: Path) -> list[tuple[str, np.ndarray]]:
    suffix = path.suffix.lower()
    with reading(path):
        require(path.stat().st_size <= MAX_BYTES, f"it is over the limit of {MAX_BYTES / 1e6:g} MB")
        if suffix in TEXT:
            return [("", read_matrix(path))]
        if suffix == ".npy":
            values = np.load(path, allow_pickle=False)
            return list(_matrices("array", values.squeeze() if values.ndim > 2 else values))
        if suffix == ".npz":
            with np.load(path, allow_pickle=False) as archive:
                return list(_matrices("", dict(archive)))
        if suffix == ".mat":
            from pymatreader import read_mat
            from scipy.io.matlab import MatReadError

            try:
                return list(_matrices("", read_mat(path)))
            except MatReadError as error:
                raise ValueError(error) from None

    raster = read_raster(path)
    with reading(path):
        pages = range(raster.pages)
        return [(f"page {i}", _drawn(raster.colours(i), raster.opacity(i))) for i in pages]


def _matrices(name: str, content: Any) -> Iterator[tuple[str, np.ndarray]]:
    """Every matrix in nested variables, cells and 3-D arrays. Scalars and text are passed over."""
    if isinstance(content, dict):
        for key, value in content.items():
            yield from _matrices(f"{name}.{key}".lstrip("."), value)
    elif isinstance(content, list) or (isinstance(content, np.ndarray) and content.dtype == object):
        for index, value in enumerate(content):
            yield from _matrices(f"{name}[{index}]", value)
    elif isinstance(content, np.ndarray) and content.dtype.kind in "buif" and content.size:
        if content.ndim == 3 and content.shape[0] == content.shape[1] != content.shape[2]:
            content = np.moveaxis(content, -1, 0)  # as MATLAB stacks them
        if content.ndim > 2:
            yield from _matrices(name, list(content))
        elif content.ndim == 2:
            yield name, content


def _drawn(colours: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    """A picture's weights: its brightness, or the opacity of strokes on a transparent layer."""
    brightness = colours.mean(-1)
    if opacity.min() < 1:
        paint = brightness[opacity > 0]
        return opacity if not paint.size or paint.min() == paint.max() else opacity * brightness
    ground = np.median(colours, (0, 1))
    require(
        np.ptp(ground) <= 0.1 * colours.max(),
        "its ground is coloured, as under a colour map; give the numbers or a grey picture",
    )
    return brightness


def _above_ground(weights: np.ndarray, path: Path) -> tuple[np.ndarray, str]:
    """The weights as they stand out from a level ground: a sensor's floor, or white paper."""
    if min(weights.shape) < 5:
        return weights, ""
    rim = np.concatenate([weights[0, :-1], weights[:-1, -1], weights[-1, :0:-1], weights[:0:-1, 0]])
    ground = np.median(rim)
    spread = 1.48 * np.median(abs(rim - ground))
    noise = 0.6 * np.median(abs(np.diff(rim, 2)))  # a kernel's own tail is smooth
    level = spread <= 0.1 * abs(ground) or (min(weights.shape) >= 11 and spread <= 2 * noise)
    above, below = weights.max() - ground, ground - weights.min()
    matters = abs(ground) * weights.size > 0.02 * abs(weights.sum())
    corners = weights[[0, 0, -1, -1], [0, -1, 0, -1]]
    cornered = abs(np.median(corners) - ground) < 0.1 * (above + below)  # unlike a cropped disc
    if level and cornered and matters and max(above, below) > 20 * spread:
        heights = weights - ground if above >= below else ground - weights
        note = (
            f"less a floor of {ground / weights.max():.1%}" if above >= below else "dark on light"
        )
        return np.where(heights > 3 * spread, heights, 0), f", {note}"
    require(
        corners.min() <= weights.max() - 0.1 * (above + below),
        f"task.kernel: {path} is brightest in its corners; if it is dark on light, invert "
        "it or leave a margin around it",
    )
    return weights, ""
