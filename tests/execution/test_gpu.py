"""On a real GPU, if there is one. All other tests run on the CPU."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

PRESENT = shutil.which("nvidia-smi") or torch.backends.mps.is_available()
pytestmark = pytest.mark.skipif(not PRESENT, reason="this machine has no GPU")


@pytest.mark.parametrize("case", ["task=sr", "task=deblur method=dps"])
def test_a_gpu_gives_the_cpu_s_pixels(cli, photos, pixels, tiny_unet, monkeypatch, case):
    words = ("evaluate", photos(3, 24), f"prior.source={tiny_unet}", "metrics.lpips=none")
    words += (*case.split(), "schedule.steps=3", "prior.precision=float32", "--out")
    cli(*words, "cpu")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", os.environ["NFCDS_TEST_GPUS"])
    cli.apart(*words, "gpu")
    if json.loads(Path("gpu/summary.json").read_text())["device"] == "cpu":
        pytest.skip("this machine's GPUs are hidden, or it has only their driver")
    assert np.abs(pixels("cpu/images") - pixels("gpu/images")).max() <= 1
