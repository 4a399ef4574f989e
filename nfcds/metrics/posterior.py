"""What several samples for one measurement say together."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from torch import Tensor

from nfcds.metrics.scores import SCORES

COVERAGE, OF_MEAN = "coverage", "{}_of_mean"
COLUMNS = (COVERAGE, *map(OF_MEAN.format, SCORES))
"""What an evaluation with several samples reports besides its scores."""
MAPS = ("mean", "std")
"""The folders for them."""

DEVIATIONS = 2
ROUNDING = 1e-4  # so that a pixel which every sample gets exactly right counts as covered


class Posterior(NamedTuple):
    """The first sample, and the mean and the deviation of all, pixel by pixel."""

    sample: Any
    mean: Any
    std: Any


def summarised(samples: Iterable[Tensor]) -> Posterior:
    """By Welford's rule, so that they are never all in memory. One sample has no deviation."""
    remaining = iter(samples)
    first = mean = next(remaining)
    count, squares = 1, first.new_zeros(()).expand_as(first)
    for count, sample in enumerate(remaining, 2):
        change = sample - mean
        mean = mean + change / count
        squares = squares.addcmul(change, sample - mean)
    return Posterior(first, mean, (squares / (count - 1)).sqrt_() if count > 1 else squares)


def coverage(posterior: Posterior, references: Tensor, border: int = 0) -> Tensor:
    """For each image, the share of its true values within two deviations of the mean."""
    inside = (references - posterior.mean).abs() <= DEVIATIONS * posterior.std + ROUNDING
    kept = slice(border, -border or None)
    return inside[..., kept, kept].flatten(1).float().mean(1)
