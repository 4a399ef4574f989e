"""Benchmarks as they are published: given measurements, their names, and the SR protocol."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from skimage.color import rgb2ycbcr
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

import nfcds
from nfcds.data.datasets import Data, Source
from nfcds.data.pairing import paired_names

QUICK = ("prior=gaussian", "metrics.lpips=none")
ON_Y = ("metrics.channel=y", "metrics.border=3")


@pytest.fixture
def benchmark(cat):
    """Sides that are no multiple of the scale, cut before they are reduced."""
    for folder in ("HR", "X3", "bicubic"):
        Path(folder).mkdir()
    for name, box in {"baby": (0, 0, 50, 47), "bird": (90, 40, 138, 89)}.items():
        (whole := cat.crop(box)).save(f"HR/{name}.png")
        w, h = whole.width // 3, whole.height // 3
        small = whole.crop((0, 0, 3 * w, 3 * h)).resize((w, h), Image.Resampling.BICUBIC)
        small.save(f"X3/{name}x3.png")
        small.resize((3 * w, 3 * h), Image.Resampling.BICUBIC).save(f"bicubic/{name}x3_Cubic.png")


def on_y(ours, reference):
    h, w = ours.shape[:2]
    a, b = (rgb2ycbcr(x.astype(np.uint8))[3:-3, 3:-3, 0] for x in (ours, reference[:h, :w]))
    options = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 255}
    return peak_signal_noise_ratio(b, a, data_range=255), structural_similarity(a, b, **options)


def pairs(references, partners):
    return paired_names(references.split(), [Source(n, Path(n), Data()) for n in partners.split()])


@pytest.mark.parametrize(
    ("references", "partners"),
    [
        ("baby bird", "babyx4 birdx4"),
        ("a_mean b_mean", "a_real b_real"),
        ("0801 0802", "0801x4 0802x4"),
        ("img_1_SRF_4_HR img_11_SRF_4_HR", "img_1_SRF_4_LR img_11_SRF_4_LR"),
        ("s1/GT_SRGB_010 s2/GT_SRGB_010", "s1/NOISY_SRGB_010 s2/NOISY_SRGB_010"),
        ("Baby baby_2", "baby_x4_SwinIR baby_2_x4_SwinIR"),
        ("box box4", "box box4"),
        ("one", "other"),
    ],
)
def test_names_pair_across_the_usual_suffixes(references, partners):
    assert pairs(references, partners) == dict(
        zip(references.split(), partners.split(), strict=True)
    )


@pytest.mark.parametrize(
    ("references", "partners", "cause"),
    [
        ("baby bird", "babyx2 babyx4", "both belong to baby"),
        ("a_gt a_mean", "a_real", "could belong to a_gt or a_mean"),
        ("img_1 img_2", "img_1_2", "no reference"),
        ("img_1 img_2", "img_1 img_12", "no reference"),
    ],
)
def test_names_that_leave_a_doubt_are_refused(references, partners, cause):
    with pytest.raises(nfcds.UserError, match=cause):
        pairs(references, partners)


def test_the_sr_papers_protocol(cli, benchmark, pixels):
    out = cli("score", "bicubic", "--reference", "HR", QUICK[1], *ON_Y, "--out", "s").out
    assert "on Y (BT.601) of 8-bit RGB output, less a border of 3 pixels" in out
    for row in nfcds.load("s").metrics.itertuples():
        expected = on_y(pixels(f"bicubic/{row.image}x3_Cubic.png"), pixels(f"HR/{row.image}.png"))
        assert (row.psnr, row.ssim) == pytest.approx(expected, abs=2e-4)
    assert "leaves nothing" in cli.refuses(
        "score", "bicubic", "--reference", "HR", "metrics.border=30"
    )


def test_given_measurements_are_restored_as_restore_would(cli, benchmark, pixels):
    words = ("evaluate", "HR", "--measured", "X3", *QUICK, *ON_Y)
    assert "give task=sr task.scale=3" in cli.refuses(*words)
    cli(*words, "task.scale=3", "--out", "e")
    run, small = nfcds.load("e"), Image.open("X3/babyx3.png")
    alone = nfcds.restore(small, scale=3, prior="gaussian", names=["baby"])
    assert (pixels("e/images/baby.png") == np.asarray(alone)).all()
    expected = on_y(np.asarray(alone), pixels("HR/baby.png"))[0]
    assert run.metrics["psnr"][0] == pytest.approx(expected, abs=1e-3)

    theirs = nfcds.score("bicubic", QUICK[1], *ON_Y, reference="HR")
    simulated = nfcds.evaluate("HR", *QUICK, *ON_Y, scale=3)
    assert list(nfcds.report(run, theirs, simulated).runs.differences["images"]) == [2, 0]
    small.rotate(180).save("X3/babyx3.png")
    cli.capsys.readouterr()
    assert "baby has changed" in cli.refuses(*words, "task.scale=3", "--out", "e")


def test_sweeps_and_experiments_take_measurements(benchmark):
    words, given = ("HR", *QUICK, *ON_Y, "task.scale=3"), {"measured": "X3"}
    plain = nfcds.evaluate(*words, **given).summary["psnr"]
    sweep = nfcds.sweep(
        *words, "sweep.objective=psnr", "sweep.holdout=0", "sweep.trials=3", **given
    )
    assert sweep.trials["psnr"][0] == pytest.approx(plain) and "on Y" in sweep.description
    tuned = nfcds.evaluate(*words, preset=sweep.preset, **given)
    assert tuned.summary["psnr"] == pytest.approx(sweep.trials["psnr"].max())

    Path("e.yaml").write_text("rows: {ours: [], plain: [filter=none]}")
    found = nfcds.experiment("e.yaml", *words, **given)
    assert found.results["psnr"][0] == pytest.approx(plain)
    for name in ("e.md", "e.tex", "results.csv", "report.html"):
        assert "BT.601" in (found.path / name).read_text()


def test_an_identical_pair_has_the_stated_cap(cli, photos):
    photos(2, folder="theirs")
    Image.open("theirs/01.png").rotate(180).save("theirs/01.png")
    out = cli("score", "theirs", "--reference", photos(2), QUICK[1], "--out", "s").out
    summary = json.loads(Path("s/summary.json").read_text(), parse_constant=pytest.fail)
    assert "capped at 100 dB" in out and 50 < summary["psnr"] < 65


@pytest.mark.parametrize("task", ["denoise", "sr", "sensing"])
def test_a_grey_image_has_one_noise_and_a_grey_result(photos, cat, pixels, task):
    cat.convert("L").crop((60, 40, 124, 104)).save(photos(1, 64) / "grey.png")
    words = ("photos", *QUICK, f"task={task}", "task.sigma_y=0.05")
    run, thrice = nfcds.evaluate(*words), nfcds.evaluate(*words, "data.grey=rgb")
    restored, clean = pixels(run.path / "images/grey.png"), pixels("photos/grey.png")
    assert restored.shape == (64, 64) and run.metrics["psnr"][0] == thrice.metrics["psnr"][0]
    expected = peak_signal_noise_ratio(clean, restored, data_range=255)
    assert run.metrics["psnr"][1] == pytest.approx(expected, abs=1e-3)
    if task == "denoise":
        noise = pixels(run.path / "degraded/grey.png") - clean
        assert noise.std() / 255 == pytest.approx(0.05, rel=0.05)
    assert "data.grey differs" in nfcds.report(run, thrice).runs.differences["PSNR"][0]
