"""Paired differences over images."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy  # which loads `stats` only when it is used, since that takes a second
from numpy.typing import ArrayLike

from nfcds.metrics.scores import SCORES, number

FEWEST_IMAGES = 12
MOST_IMAGES = 100_000  # beyond which an estimate of the images needed says only "more"
CONFIDENCE = 0.95
POWER = 0.8


@dataclass(frozen=True)
class Difference:
    """The mean of a score's per-image differences, with its 95% bootstrap interval."""

    score: str
    mean: float
    low: float
    high: float
    images: int

    def __str__(self) -> str:
        mean, low, high = (number(x, self.score, True) for x in (self.mean, self.low, self.high))
        return mean if math.isnan(self.low) else f"{mean} [{low}, {high}]"

    def __neg__(self) -> Difference:
        mean, low, high = (0 - x for x in (self.mean, self.high, self.low))  # never -0.0
        return Difference(self.score, mean, low, high, self.images)

    @property
    def _sign(self) -> int:
        return 1 if SCORES[self.score].higher_is_better else -1

    def verdict(self, margin: float = 0.0) -> str:
        """On the claim that the score is better, or with a margin, no worse by more than that."""
        worst, best = sorted((self._sign * self.low, self._sign * self.high))
        if self.images < FEWEST_IMAGES or math.isnan(worst):
            return "undecided"
        return "holds" if worst > -margin else "fails" if best <= -margin else "undecided"

    def reading(self) -> str:
        if self.images < FEWEST_IMAGES:
            return "too few images to tell"
        if self.low == self.high == 0:
            return "the same"
        if self.verdict() == "holds":
            return "better"
        return "worse" if (-self).verdict() == "holds" else "no clear difference"

    def images_needed(self, margin: float = 0.0) -> float:
        """How many images in all would decide the claim four times in five.

        This is the z-test's sample size, were the mean and the spread what they are here. It is
        rounded up to two digits, and infinite past `MOST_IMAGES`.
        """
        if math.isnan(self.low):
            return FEWEST_IMAGES
        reach = scipy.stats.norm.ppf((1 + CONFIDENCE) / 2)
        spread = (self.high - self.low) / (2 * reach) * self.images / math.sqrt(self.images - 1)
        z = reach + scipy.stats.norm.ppf(POWER)
        gap = abs(self._sign * self.mean + margin)
        if z * spread > gap * math.sqrt(MOST_IMAGES):
            return math.inf
        count = max((z * spread / gap) ** 2 if gap else 0, self.images + 1, FEWEST_IMAGES)
        unit = 10 ** (math.floor(math.log10(count)) - 1)
        return math.ceil(count / unit) * unit

    def to_decide(self, margin: float = 0.0) -> str:
        """`images_needed` in words; empty once the claim is decided."""
        if self.verdict(margin) != "undecided" or not self.images:
            return ""
        count = self.images_needed(margin)
        if math.isinf(count):
            return f"over {MOST_IMAGES:,} images"
        return f"{'at least' if math.isnan(self.low) else 'about'} {count:,} images"


def paired(score: str, ours: ArrayLike, theirs: ArrayLike) -> Difference:
    """Images on which either score is undefined or infinite are left out."""
    return paired_rows(score, np.array([ours, theirs], dtype=float), [(0, 1)])[0, 1]


def paired_rows(
    score: str, table: ArrayLike, pairs: Iterable[tuple[int, int]]
) -> dict[tuple[int, int], Difference]:
    """`paired` for pairs of a table's rows, with a column per image. They share the resampling."""
    values = np.array(table, dtype=float)
    finite = np.isfinite(values)
    values[~finite] = 0

    @lru_cache(maxsize=16)
    def resampled(images: bytes) -> np.ndarray:
        return _resampled_means(values[:, np.frombuffer(images, bool)])

    def difference(i: int, j: int) -> Difference:
        shared = finite[i] & finite[j]
        each = (values[i] - values[j])[shared]
        mean = float(each.mean()) if len(each) else math.nan
        if len(each) < 3:
            return Difference(score, mean, math.nan, math.nan, len(each))
        means = resampled(shared.tobytes())
        ends = np.quantile(means[i] - means[j], [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
        low, high = (ends.round(10) + 0).tolist()  # rounding errors must not decide a claim
        return Difference(score, mean, low, high, len(each))

    found: dict[tuple[int, int], Difference] = {}
    for i, j in pairs:
        found[i, j] = -found[j, i] if (j, i) in found else difference(i, j)
    return found


def _resampled_means(values: np.ndarray) -> np.ndarray:
    """(rows, resamples): each row's mean over the same resamples of the images."""
    count = values.shape[1]

    def means(picks: np.ndarray, axis: int) -> np.ndarray:
        picks = np.atleast_2d(picks).astype(int)
        places = picks + count * np.arange(len(picks))[:, None]
        return (
            values @ np.bincount(places.ravel(), minlength=picks.size).reshape(-1, count).T / count
        )

    images = (np.arange(count),)
    return scipy.stats.bootstrap(
        images, means, method="percentile", batch=1000, rng=0
    ).bootstrap_distribution
