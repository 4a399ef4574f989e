"""Paired differences over images."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from nfcds.metrics.scores import SCORES, number

FEWEST_IMAGES = 12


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

    def verdict(self, margin: float = 0.0) -> str:
        """On the claim that the score is better, or with a margin, no worse by more than that."""
        sign = 1 if SCORES[self.score].higher_is_better else -1
        worst, best = sorted((sign * self.low, sign * self.high))
        if self.images < FEWEST_IMAGES or math.isnan(worst):
            return "undecided"
        return "holds" if worst > -margin else "fails" if best <= -margin else "undecided"

    def reading(self) -> str:
        if self.images < FEWEST_IMAGES:
            return "too few images to tell"
        if self.low == self.high == 0:
            return "the same"
        return {"holds": "better", "fails": "worse"}.get(self.verdict(), "no clear difference")


def paired(score: str, ours: ArrayLike, theirs: ArrayLike) -> Difference:
    """Images on which either score is undefined or infinite are left out."""
    pairs = np.array([ours, theirs], dtype=float)
    differences = np.subtract(*pairs[:, np.isfinite(pairs).all(0)])
    count = len(differences)
    mean = float(differences.mean()) if count else math.nan
    if count < 3:
        return Difference(score, mean, math.nan, math.nan, count)
    interval = stats.bootstrap(
        (differences,), np.mean, method="percentile", batch=1000, rng=0
    ).confidence_interval
    return Difference(score, mean, float(interval.low), float(interval.high), count)
