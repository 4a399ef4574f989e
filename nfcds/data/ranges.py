"""Between data in its own units and the [0, 1] scale."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from nfcds.errors import require

DEPTHS = (8, 10, 12, 14, 16)
LEAST_FILL = 1 / 8  # data that fills less of a usual range would look flat and clean in it
HEADROOM = 0.05  # sharpening overshoots what was measured
BLOCK = 8

Pages = Callable[[], Iterable[np.ndarray]]
"""Yields each page as (H, W, C), so that no copy of a whole stack is made."""


@dataclass(frozen=True)
class Range:
    """The values that stand for black and for white."""

    low: float
    high: float
    spikes: tuple[float, float] | None = None
    """Values beyond these are lone hot or dead pixels, which the range leaves out."""

    def __str__(self) -> str:
        return f"{self.low:.7g} to {self.high:.7g}"

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def to_unit(self, values: np.ndarray) -> np.ndarray:
        """Float32. Noise may reach past [0, 1]."""
        unit = values.astype(np.result_type(values.dtype, np.float32), order="C")
        if self.spikes:
            np.copyto(unit, unit.clip(self.low, self.high), where=self.spiking(values))
        unit -= self.low
        unit /= self.high - self.low
        return unit.astype(np.float32, copy=False)

    def from_unit(self, unit: np.ndarray, dtype: np.dtype) -> np.ndarray:
        """Clipped to the range, and rounded if the type needs it."""
        values = unit.clip(0, 1).astype(np.result_type(dtype, np.float32), copy=False)
        values *= self.high - self.low
        values += self.low
        if dtype.kind != "f":
            values.round(out=values).clip(*_limits(dtype), out=values)
        return values.astype(dtype)

    def spiking(self, values: np.ndarray) -> np.ndarray:
        low, high = self.spikes or (-np.inf, np.inf)
        return (values < np.float64(low)) | (values > np.float64(high))


EIGHT_BITS = Range(0, 255)
UNIT = Range(0, 1)


def given_range(low: float, high: float, pages: Pages) -> Range:
    inside = np.mean([((page >= low) & (page <= high)).mean() for page in pages()])
    require(inside >= 0.25, f"{1 - inside:.0%} of it lies outside data.range=[{low:g}, {high:g}]")
    return Range(low, high)


def find_range(dtype: np.dtype, pages: Pages) -> Range:
    """The narrowest usual range that holds all but the noise, or else the data's own."""
    if dtype in (np.uint8, np.bool_):
        return Range(*_limits(dtype))
    extent = _Extent.of(pages())
    low, high = extent.without_lone_pixels
    if not 0 < 4 * (high - low) < extent.high - extent.low:
        return extent.range(dtype)

    spikes = Range(low, high, (low - (high - low), high + (high - low)))
    extent = _Extent.of(np.where(spikes.spiking(p), (low + high) / 2, p) for p in pages())
    return replace(extent.range(dtype), spikes=spikes.spikes)


@dataclass(frozen=True)
class _Extent:
    low: float
    high: float
    without_lone_pixels: tuple[float, float]
    of_local_means: tuple[float, float]
    noise: float

    @classmethod
    def of(cls, pages: Iterable[np.ndarray]) -> _Extent:
        rows = np.array([_measure(plane) for page in pages for plane in np.moveaxis(page, -1, 0)])
        lows, highs = rows.min(0).tolist(), rows.max(0).tolist()
        return cls(lows[0], highs[1], (lows[2], highs[3]), (lows[4], highs[5]), highs[6])

    def range(self, dtype: np.dtype) -> Range:
        span = self.high - self.low
        usual = next((r for r in _usual_ranges(dtype) if self._fits(r, dtype)), None)
        if usual and not 0 < span < LEAST_FILL * (usual.high - usual.low):
            return usual
        room = HEADROOM * (span or abs(self.high))
        low, high = self.low - room, self.high + room
        return Range(max(low, 0.0) if self.low >= 0 else low, high)

    def _fits(self, usual: Range, dtype: np.dtype) -> bool:
        """Noise may reach past a range, but it hardly moves local means out of it."""
        reach = 0 if dtype.kind == "u" else 6 * self.noise + 1e-6 * usual.high
        return all(
            low >= usual.low - margin and high <= usual.high + margin
            for (low, high), margin in (
                ((self.low, self.high), reach),
                (self.of_local_means, reach / BLOCK),
            )
        )


def _measure(plane: np.ndarray) -> tuple[float, ...]:
    plane = plane.astype(np.result_type(plane.dtype, np.float32))
    (h, w), rows, columns = plane.shape, *(min(BLOCK, side) for side in plane.shape)
    blocks = plane[: h - h % rows, : w - w % columns].reshape(h // rows, rows, -1, columns)
    means = blocks.mean((1, 3), dtype=np.float64)
    if min(h, w) < 2:
        return (plane.min(), plane.max()) * 2 + (means.min(), means.max(), 0)
    corners = plane[1:, 1:], plane[1:, :-1], plane[:-1, 1:], plane[:-1, :-1]
    upper = np.maximum(np.maximum(*corners[:2]), np.maximum(*corners[2:]))
    lower = np.minimum(np.minimum(*corners[:2]), np.minimum(*corners[2:]))
    noise = np.median(abs(corners[0] - corners[1])) / 0.954  # as for Gaussian noise
    return plane.min(), plane.max(), upper.min(), lower.max(), means.min(), means.max(), noise


def _usual_ranges(dtype: np.dtype) -> list[Range]:
    unsigned = [Range(0, 2**bits - 1) for bits in DEPTHS]
    if dtype.kind == "f":
        return [UNIT, Range(-1, 1), *unsigned]
    signed = [Range(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in DEPTHS]
    least, most = _limits(dtype)
    either = [Range(max(r.low, least), min(r.high, most)) for r in unsigned + signed * (least < 0)]
    return sorted(either, key=lambda usual: usual.high - usual.low)


def _limits(dtype: np.dtype) -> tuple[int, int]:
    return (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
