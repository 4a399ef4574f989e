"""Several samples for one measurement."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
import torch
from scipy import stats

import nfcds
from nfcds.metrics.posterior import coverage, summarised


def test_the_summary_is_the_mean_and_the_unbiased_deviation():
    samples = torch.randn(5, 2, 3, 4, 4)
    expected = samples[0], samples.mean(0), samples.std(0)
    torch.testing.assert_close(tuple(summarised(samples)), expected)


def test_a_true_posterior_covers_as_students_t_says():
    truth, *samples = torch.randn(9, 1, 3, 100, 100)
    expected = 2 * stats.t(7).cdf(2 / (1 + 1 / 8) ** 0.5) - 1
    assert float(coverage(summarised(samples), truth)) == pytest.approx(expected, abs=0.01)


def test_evaluate_reports_the_share_that_its_pictures_show(cli, pixels):
    words = (*cli.quick, "schedule=paper", "schedule.steps=4", "task.sigma_y=0.05")
    one, many = (nfcds.evaluate(*words, samples=n, out=f"n{n}") for n in (1, 6))
    for kind in ("images", "degraded"):
        assert (pixels(f"n1/{kind}") == pixels(f"n6/{kind}")).all()
    assert (many.summary["nfe"], many.summary["psnr"]) == (24, one.summary["psnr"])
    assert many.summary["psnr_of_mean"] > one.summary["psnr"]
    inside = np.abs(pixels("n6/mean") - pixels("n6/reference")) <= 2 * pixels("n6/std")
    assert many.metrics["coverage"].tolist() == pytest.approx(inside.mean((1, 2, 3)), abs=0.03)
    assert (
        f"{many.summary['coverage']:.1%}" in cli("evaluate", *words, "samples=6", "--out", "n6").out
    )
    assert not Path("n1/mean").exists() and "coverage" not in one.summary


def test_restore_leaves_the_deviation_in_the_datas_own_units(cli, cat):
    data = 1000 + 2 * np.asarray(cat.convert("L").crop((60, 40, 76, 56)), np.float32)
    tifffile.imwrite("a.tif", data)
    words = ("task=inpaint", "task.mask=box", "task.sigma_y=0", "data.range=[900,1600]")
    cli("restore", "a.tif", *words, "prior=gaussian", "samples=4", "--out", "out")
    first, mean, std = (tifffile.imread(f"out/{kind}a.tif") for kind in ("", "mean/", "std/"))
    np.testing.assert_allclose(mean[:4], data[:4], atol=0.01)
    assert std[:4].max() < 0.01 < std[4:12, 4:12].min()
    assert (np.abs(first - mean) <= 1.5 * std + 0.01).all()  # the most that one of four can be off
    found = nfcds.restore(data, *words, prior="gaussian", samples=4, names=["a"])
    np.testing.assert_array_equal(found, (first, mean, std))


def test_a_folder_named_mean_is_not_written_over(cli, photos):
    photos(1, folder="in"), photos(1, folder="in/mean")
    assert "mean/00.png" in cli.refuses("restore", "in", "prior=gaussian", "samples=2")
