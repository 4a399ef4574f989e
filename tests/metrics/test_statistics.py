import numpy as np
import pytest
from scipy import stats

from nfcds.metrics.statistics import paired, paired_rows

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


def test_all_pairs_at_once_are_what_scipy_gives_for_each():
    table = np.random.default_rng(1).normal(25, 3, (3, 15))
    table[2, 4] = np.nan
    for (i, j), found in paired_rows("psnr", table, [(0, 1), (1, 0), (2, 1)]).items():
        each = table[i] - table[j]
        each = each[np.isfinite(each)]
        alone = stats.bootstrap((each,), np.mean, method="percentile", batch=1000, rng=0)
        assert (found.low, found.high) == pytest.approx(alone.confidence_interval)


def test_rows_that_differ_on_one_image_are_not_told_apart_by_rounding():
    ours = 20 + NOISE[:20]
    assert paired("psnr", ours + np.eye(20)[0], ours).reading() == "no clear difference"
    assert paired("psnr", ours, ours + np.eye(20)[0]).reading() == "no clear difference"


@pytest.mark.parametrize(("score", "shift", "margin"), [("psnr", 0.3, 0), ("lpips", 0.6, 0.3)])
def test_the_images_needed_decide_a_claim_about_four_times_in_five(score, shift, margin):
    pilot = shift + stats.zscore(NOISE[:20], ddof=1)
    found = paired(score, pilot, 0 * pilot)
    count = found.images_needed(margin)
    assert found.to_decide(margin) == f"about {count} images"
    trials = np.random.default_rng(2).normal(shift, 1, (300, count))
    again = paired_rows(score, [*trials, np.zeros(count)], [(i, 300) for i in range(300)])
    assert 0.72 < np.mean([each.verdict(margin) != "undecided" for each in again.values()]) < 0.88


@pytest.mark.parametrize(
    ("differences", "text"),
    [
        (NOISE, "over 100,000 images"),
        (NOISE[:5] + 50, "about 12 images"),
        (NOISE[:2], "at least 12 images"),
        (NOISE + 50, ""),
    ],
)
def test_the_ends_of_the_estimate(differences, text):
    assert paired("psnr", differences, 0 * differences).to_decide() == text
