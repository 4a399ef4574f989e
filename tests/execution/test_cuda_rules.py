"""Sampling keeps CUDA's rules, and once under way never waits for the host. No GPU is needed."""

import numpy as np
import pytest
import torch

import nfcds
from nfcds.config import priors
from nfcds.config.overrides import parse
from nfcds.config.resolving import Request
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import evaluate_batch, load
from nfcds.jobs.inputs import Paths, inputs_for
from nfcds.runs.presets import read_preset
from nfcds.sampling import curves

from .fake_cuda import CUDA, FakeCuda

SMALL = {"metrics.lpips": "none", "data.limit": 2, "data.size": 16, "schedule.steps": 3}
TASKS = "sr deblur denoise colorize inpaint sensing generate"
METHODS = "ddim ddnm ddpg ddrm diffpir idpg dps pigdm red_diff daps"
CASES = [
    *(f"task={task}" for task in TASKS.split()),
    *(f"task={task} method=dps" for task in ("hdr", "jpeg", "phase")),
    *(f"method={method} task=deblur task.sigma_y=0.05" for method in METHODS.split()),
    *(f"filter={name}" for name in ("spectrum", "low_pass", "flat")),
    *(f"schedule={name}" for name in ("paper", "perceptual")),
    "data.size=40",
]


@pytest.fixture
def fake():
    yield FakeCuda()
    priors._built.cache_clear()  # what they hold is on a device that is gone
    curves._places.cache_clear()


def stalls(fake, *layers, preset=None):
    """The copies and reads that the steps of a second batch wait for, by line."""
    spec = Request(layers, read_preset(preset)).resolve()
    batch, seen = load(inputs_for(spec, Paths()).sources), []
    with fake:
        engine = Engine(CUDA)
        evaluate_batch(engine, spec, batch)
        evaluate_batch(engine, spec, batch, lambda _: seen.append(fake.blocking + fake.waits))
    assert len(seen) > 1 and not fake.doubles
    return dict(seen[-1] - seen[0])


def test_the_stand_in_objects_and_counts_as_cuda_would(fake):
    with fake:
        there = torch.ones(2, device=CUDA)
        assert (there * torch.tensor(2.0)).device == CUDA
        for mistake in (
            lambda: there + torch.ones(2),
            there.numpy,
            lambda: torch.ones(2).add_(there),
        ):
            with pytest.raises((RuntimeError, TypeError)):
                mistake()
        torch.ones(2).to(there), torch.tensor([1.0], device=CUDA), there[[0]], there.sum().item()
        torch.ones(2).pin_memory().to(CUDA, non_blocking=True)
    assert (fake.blocking.total(), fake.waits.total(), fake.ahead.total()) == (3, 1, 1)


@pytest.mark.parametrize("case", CASES)
def test_no_step_waits_for_the_host(fake, case):
    assert not stalls(fake, SMALL | {"prior": "gaussian", "prior.size": 16}, parse(case.split()))


def test_nor_does_one_with_fitted_values(fake, root):
    recipe = SMALL | {"prior": "gaussian", "schedule.steps": 2}
    assert not stalls(fake, recipe, preset=root / "tests/data/format_2/fit/best.yaml")


@pytest.mark.parametrize(
    ("more", "dtype"), [({"schedule.reuse": 1}, torch.float16), ({"method": "dps"}, torch.float32)]
)
def test_a_network_is_loaded_once_and_stays_in_one_precision(fake, tiny_unet, more, dtype):
    used = set()

    def first(layer, inputs):
        if isinstance(layer, torch.nn.Conv2d) and layer.in_channels == 3:
            used.add((layer, inputs[0].dtype))

    with torch.nn.modules.module.register_module_forward_pre_hook(first):
        assert not stalls(fake, SMALL | {"prior.source": str(tiny_unet), "data.size": 20} | more)
    assert [each for _, each in used] == [dtype]


@pytest.mark.parametrize("task", ["denoise", "sr", "deblur"])
def test_a_float64_image_is_restored_as_on_the_cpu(fake, task):
    image = torch.rand(3, 24, 24, dtype=torch.float64)
    settings = {"prior": "gaussian", "steps": 2}
    expected = nfcds.restore(image, task, **settings)
    priors._built.cache_clear()
    with fake:
        found = nfcds.restore(image, task, device=CUDA, **settings)
    assert not fake.doubles and fake.blocking
    np.testing.assert_allclose(found, expected, atol=1e-5)
