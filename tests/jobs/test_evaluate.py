import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from nfcds.config.resolving import resolve
from nfcds.execution.protocol import degrade
from nfcds.priors.gaussian import GaussianPrior

NOISY = ("task.sigma_y=0.05", "schedule.steps=3")


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def test_scores_can_be_recomputed_from_the_saved_files(cli, photos, pixels):
    cli("evaluate", photos(3, size=37), "prior=gaussian", *NOISY, "--out", "run")
    table = pd.read_csv("run/metrics.csv", dtype={"image": str})
    assert list(table.columns) == ["image", "psnr", "ssim", "lpips"]
    for row in table.itertuples():
        pair = pixels(f"photos/{row.image}.png"), pixels(f"run/images/{row.image}.png")
        options = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 2}
        assert row.psnr == pytest.approx(peak_signal_noise_ratio(*pair, data_range=255), abs=1e-3)
        assert row.ssim == pytest.approx(
            structural_similarity(*pair, data_range=255, **options), abs=1e-4
        )
    found = summary("run")
    assert (found["images"], found["nfe"], found["lpips_network"]) == (3, 3, "vgg")
    assert found["lpips"] == pytest.approx(table["lpips"].mean())

    cli("score", "run/images", "--reference", "photos", "--out", "scored")
    pd.testing.assert_frame_equal(pd.read_csv("scored/metrics.csv", dtype={"image": str}), table)


def test_batch_size_order_and_company_leave_the_pixels_alone(cli, photos, pixels, tiny_unet):
    files = sorted(photos(size=24).iterdir())
    words = ("evaluate", f"prior.source={tiny_unet}", "metrics.lpips=none", *NOISY)
    cli(*words, *files, "--out", "a")
    cli(*words, *files[:0:-1], "batch_size=3", "--out", "b")
    assert np.abs(pixels("a/images")[1:] - pixels("b/images")).max() <= 1
    cli(*words, *files, "seed=1", "--out", "c")
    assert np.abs(pixels("a/images") - pixels("c/images")).max() > 5


def test_two_processes_agree_with_one(cli, photos, pixels):
    words = ("evaluate", photos(5), *cli.quick, *NOISY)
    two = ("trainer.accelerator=cpu", "trainer.devices=2")
    cli(*words, "--out", "one")
    cli.apart(*words, *two, "--out", "two")
    assert np.abs(pixels("one/images") - pixels("two/images")).max() <= 1
    assert len(pd.read_csv("two/metrics.csv")) == 5
    cli(*words, *two, "data.limit=1", "--out", "single")
    assert len(pd.read_csv("single/metrics.csv")) == 1


def test_torchrun_finishes_a_run_with_one_image_left(cli, photos, pixels):
    words = ("evaluate", photos(3), *cli.quick, *NOISY, "--out", "run")
    cli(*words)
    whole = pixels("run/images")
    Path("run/images/01.png").unlink()
    address = ("--master-addr=127.0.0.1", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0")
    launcher = (
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--local-addr=127.0.0.1",
        *address,
    )
    assert cli.apart(*words, launcher=launcher).count("Pictures are in") == 1
    assert np.abs(pixels("run/images") - whole).max() <= 1


def test_a_multirun_on_submitit(cli):
    cli.apart(
        "evaluate", *cli.quick, "-m", "seed=1", "hydra/launcher=submitit_local", "--out", "é (1)"
    )
    assert summary("é (1)/job")["seed"] == 1


def test_a_multirun_leaves_a_folder_and_a_wandb_run_per_job(cli, wandb_summary, monkeypatch):
    monkeypatch.delenv("WANDB_MODE")
    monkeypatch.setenv("WANDB_API_KEY", "c0ffee" * 7)
    for _ in range(2):  # running it again doubles nothing
        assert (
            "nfcds sync m/seed=1"
            in cli("evaluate", *cli.quick, "-m", "seed=1,2,3", "--out", "m").out
        )
    for seed in (1, 2, 3):
        (run,) = Path(f"m/seed={seed}/wandb").glob("offline-run-*")
    logged = wandb_summary(run)
    assert (
        logged["config"]["seed"] == 3 and logged["summary"]["psnr"] == summary("m/seed=3")["psnr"]
    )
    table = json.loads(next(run.glob("files/media/table/per_image*")).read_text())
    assert len(table["data"]) == 4 and table["columns"][-1] == "restored"
    assert not any(b"c0ffeec0ffee" in f.read_bytes() for f in Path("m").rglob("*") if f.is_file())


def test_the_saved_config_repeats_the_run(cli, pixels):
    cli("evaluate", *cli.quick, "method=ddpg", "seed=4", *NOISY, "--out", "a")
    cli("evaluate", "--preset", "a/config.yaml", "--out", "b")
    assert (pixels("a/images") == pixels("b/images")).all()


@pytest.mark.parametrize("task", ["sr", "denoise", "deblur", "colorize"])
def test_the_measurement_has_the_noise_that_was_asked_for(task):
    recipe = resolve({"task": task, "task.sigma_y": 0.3})
    y = degrade(recipe, torch.full((1, 3, 256, 256), 0.5), ["grey"]).y
    assert (y / 2).std().item() == pytest.approx(0.3, rel=0.03)


def test_running_out_of_memory_halves_the_batch(cli, photos, pixels, monkeypatch):
    words = ("evaluate", photos(5), *cli.quick, "batch_size=8")
    cli(*words, "--out", "roomy")
    predict = GaussianPrior.predict

    def cramped(self, x, t):
        if len(x) > 2:
            raise torch.OutOfMemoryError
        return predict(self, x, t)

    monkeypatch.setattr(GaussianPrior, "predict", cramped)
    assert "batch_size is now 2" in cli(*words, "--out", "cramped").err
    assert np.abs(pixels("roomy/images") - pixels("cramped/images")).max() <= 1


def test_score_refuses_outputs_that_have_no_partner(cli, photos):
    shutil.copytree(photos(2), "theirs")
    Path("theirs/01.png").rename("theirs/07_restored.png")
    assert "07_restored.png has no reference" in cli.refuses(
        "score", "theirs", "--reference", "photos"
    )
    assert "is 40 × 40" in cli.refuses("score", photos(2, 40, "large"), "--reference", "photos")


def test_fid_and_kid_name_their_network(cli, photos):
    network = "facebook/dinov2-small"
    words = ("--reference", photos(3), f"metrics.features={network}", "metrics.lpips=none")
    cli("score", "photos", *words, "--out", "same")
    assert f"FID ({network})" in cli("evaluate", "photos", *cli.quick, words[2], "--out", "run").out
    assert abs(summary("same")["fid"]) < 0.01 * summary("run")["fid"]
    assert summary("run")["kid"] > summary("same")["kid"]
