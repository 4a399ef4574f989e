import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # the tests run in several processes
os.environ["WANDB_MODE"] = "disabled"
# The expected values are the CPU's. tests/execution/test_gpu.py gives the GPUs back to a command.
os.environ.setdefault("NFCDS_TEST_GPUS", os.environ.get("CUDA_VISIBLE_DEVICES", "0"))
os.environ["CUDA_VISIBLE_DEVICES"] = ""

import numpy as np
import pytest
import torch
from hypothesis import settings
from PIL import Image
from skimage import data

from nfcds.cli.main import run

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]


@dataclass
class Finished:
    status: int
    out: str
    err: str


class Cli:
    """The `nfcds` command, in this process or in its own."""

    quick = ("prior=gaussian", "metrics.lpips=none")

    def __init__(self, capsys):
        self.capsys = capsys

    def raw(self, *words):
        status = run([str(word) for word in words])
        return Finished(status, *self.capsys.readouterr())

    def __call__(self, *words):
        finished = self.raw(*words)
        assert finished.status == 0, finished.err
        return finished

    def refuses(self, *words):
        """The one line with which the command fails."""
        finished = self.raw(*words)
        assert finished.status != 0
        (line,) = finished.err.splitlines()
        return line

    def start(self, *words, launcher=()):
        command = [sys.executable, *launcher, "-m", "nfcds", *map(str, words)]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def apart(self, *words, launcher=()):
        process = self.start(*words, launcher=launcher)
        output, _ = process.communicate(timeout=300)
        assert process.returncode == 0, output
        return output


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: False)  # which hides MPS too
    torch.manual_seed(0)


@pytest.fixture
def cli(capsys):
    return Cli(capsys)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cat():
    """A CC0 photo, 150 × 225."""
    return Image.fromarray(data.chelsea()).resize((225, 150), Image.Resampling.LANCZOS)


@pytest.fixture
def photos(cat):
    """Makes a folder of different crops."""

    def make(count=5, size=32, folder="photos"):
        Path(folder).mkdir(exist_ok=True)
        for i in range(count):
            x, y = 37 * i % 160, 23 * i % 85
            cat.crop((x, y, x + size, y + size)).save(f"{folder}/{i:02}.png")
        return Path(folder)

    return make


@pytest.fixture(scope="session")
def pixels():
    """Reads a picture, or all of a folder's in order of name."""

    def read(path):
        if Path(path).is_dir():
            return np.stack([read(file) for file in sorted(Path(path).rglob("*.png"))])
        return np.asarray(Image.open(path)).astype(int)

    return read


@pytest.fixture(scope="session")
def dense():
    """An operator as a matrix on flattened (3, h, w) images."""
    return lambda operator, h, w: (
        operator(torch.eye(3 * h * w).view(-1, 3, h, w)).flatten(1).T.double()
    )


@pytest.fixture(scope="session")
def tiny_unet(tmp_path_factory):
    """A diffusers pipeline with random weights, for 16-pixel images."""
    from diffusers import DDPMPipeline, DDPMScheduler, UNet2DModel

    torch.manual_seed(0)
    unet = UNet2DModel(
        sample_size=16,
        block_out_channels=(64, 64),
        layers_per_block=1,
        down_block_types=("DownBlock2D", "AttnDownBlock2D"),
        up_block_types=("AttnUpBlock2D", "UpBlock2D"),
    )
    folder = tmp_path_factory.mktemp("tiny")
    DDPMPipeline(unet, DDPMScheduler()).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def wandb_summary():
    """An offline run's config and summary, as W&B's own reader gives them."""

    def read(folder):
        command = [sys.executable, "-m", "wandb", "leet", "summary", str(folder)]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    return read
