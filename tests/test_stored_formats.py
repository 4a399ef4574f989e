"""Folders that released versions wrote. Never regenerate them: add one for each new format."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

SETTINGS = ("photos", "prior=gaussian", "metrics.lpips=none", "schedule=paper", "schedule.steps=5")


@pytest.fixture(autouse=True, params=["format_1"])
def _stored(request, root, _own_folder):
    shutil.copytree(root / "tests/data" / request.param, ".", dirs_exist_ok=True)


def test_a_stored_run_is_reported_repeated_and_resumed(cli, pixels):
    scores, images = pd.read_csv("run/metrics.csv"), pixels("run/images")
    assert f"{scores['psnr'].mean():.2f}" in cli("report", "run").out

    cli("evaluate", "photos", "--preset", "run/config.yaml", "--out", "again")
    Path("run/images/cat.png").unlink()
    cli("evaluate", *SETTINGS, "--out", "run")
    for folder in ("run", "again"):
        assert abs(pixels(f"{folder}/images") - images).max() <= 1
        pd.testing.assert_frame_equal(pd.read_csv(f"{folder}/metrics.csv"), scores, atol=0.01)


def test_a_stored_study_is_applied_and_extended(cli):
    trials = pd.read_csv("study/trials.csv")
    cli("evaluate", *SETTINGS[:3], "--preset", "study/best.yaml")
    cli("sweep", *SETTINGS, "sweep.objective=psnr", "sweep.trials=5", "--out", "study")
    extended = pd.read_csv("study/trials.csv")
    assert len(extended) == 5
    pd.testing.assert_frame_equal(extended[:4], trials)
