"""On a real GPU, if there is one. All other tests run on the CPU."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import nfcds
from nfcds.config.options import options

PRESENT = shutil.which("nvidia-smi") or torch.backends.mps.is_available()
pytestmark = pytest.mark.skipif(not PRESENT, reason="this machine has no GPU")


@pytest.fixture
def on_both(cli, photos, tiny_unet, monkeypatch):
    """Runs a command into the folders `cpu` and `gpu`."""

    def run(command, *words):
        words = (command, photos(3, 24), f"prior.source={tiny_unet}", "metrics.lpips=none", *words)
        words += ("schedule.steps=3", "prior.precision=float32", "--out")
        cli(*words, "cpu")
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", os.environ["NFCDS_TEST_GPUS"])
        cli.apart(*words, "gpu")
        records = (json.loads(file.read_text()) for file in Path("gpu").rglob("run.json"))
        if any(record.get("devices") == ["cpu"] for record in records):
            pytest.skip("this machine's GPUs are hidden, or it has only their driver")

    return run


@pytest.mark.parametrize(
    "words",
    [
        f"evaluate --multirun task={','.join(options('task'))}",
        f"evaluate --multirun method={','.join(options('method'))} task.sigma_y=0,0.05",
        f"evaluate --multirun filter={','.join(options('filter'))} samples=2",
        "evaluate task=deblur task.noise=poisson",
        "restore",
        "restore task=denoise",
    ],
    ids=lambda words: words[:30],
)
def test_a_gpu_gives_the_cpu_s_pixels(on_both, pixels, words):
    on_both(*words.split())
    files = [file.relative_to("cpu") for file in Path("cpu").rglob("0?.png")]
    gaps = {str(f): np.abs(pixels("cpu" / f) - pixels("gpu" / f)).max() for f in files}
    assert gaps and not {name: gap for name, gap in gaps.items() if gap > 1}


@pytest.mark.parametrize("words", ["fit fit.iterations=3", "sweep sweep.trials=3 sweep.workers=2"])
def test_a_gpu_tunes_as_the_cpu_does(on_both, words):
    on_both(*words.split(), "sweep.objective=psnr")
    cpu, gpu = (nfcds.load(folder).trials["psnr"].max() for folder in ("cpu", "gpu"))
    assert gpu == pytest.approx(cpu, abs=0.02)
