import numpy as np
import pytest
from scipy import stats

from nfcds.metrics.statistics import paired

NOISE = np.random.default_rng(0).standard_normal(200)
NOISE -= NOISE.mean()


def test_the_interval_is_that_of_the_paired_differences():
    images = 100 * np.arange(200)
    found = paired("psnr", images + NOISE + 1, images)
    assert (found.low, found.high) == pytest.approx(
        stats.norm.interval(0.95, 1, stats.sem(NOISE)), abs=0.01
    )


@pytest.mark.parametrize(
    ("score", "shift", "margin", "images", "verdict"),
    [
        ("psnr", 5, 0, 12, "holds"),
        ("psnr", 5, 0, 11, "undecided"),
        ("psnr", -1, 0, 200, "fails"),
        ("psnr", 0, 0, 200, "undecided"),
        ("psnr", -0.2, 0.5, 200, "holds"),
        ("lpips", -1, 0, 200, "holds"),
        ("lpips", 0.5, 0.5, 200, "undecided"),
        ("lpips", 1, 0.5, 200, "fails"),
    ],
)
def test_verdicts(score, shift, margin, images, verdict):
    assert paired(score, NOISE[:images] + shift, np.zeros(images)).verdict(margin) == verdict


def test_undefined_scores_are_left_out():
    found = paired("psnr", [1, np.inf, np.nan], [0, np.inf, 0])
    assert (found.images, str(found)) == (1, "+1.00")
