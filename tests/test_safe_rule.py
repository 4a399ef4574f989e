"""The default schedule never does harm in super-resolution.

The images are drawn from the Gaussian prior itself. On photos its wrap-around at the borders loses
to the back-projection whatever the schedule is.
"""

from itertools import product
from pathlib import Path

import pytest
import torch

import nfcds
from nfcds.config.options import options
from nfcds.config.recipe import FIT_WOULD_DO_BETTER
from nfcds.config.resolving import resolve
from nfcds.execution.protocol import degrade
from nfcds.execution.solving import solve
from nfcds.priors.gaussian import GaussianPrior

PRIOR = GaussianPrior()
PRIOR.batch_size = 12
NAMES = [str(number) for number in range(12)]
WHITE = torch.randn(12, 3, 32, 32, generator=torch.Generator().manual_seed(0))
IMAGES = (torch.fft.irfft2(torch.fft.rfft2(WHITE) * PRIOR.power.sqrt()) / 2 + 0.5).clamp(0, 1)


def psnr(x):
    return -10 * (x[..., :32, :32].clamp(0, 1) - IMAGES).square().mean((1, 2, 3)).log10().mean()


def margin(**settings):
    """In dB, over the better of the back-projection and flat grey."""
    spec = resolve({"prior": "gaussian"}, {k.replace("__", "."): v for k, v in settings.items()})
    problem = degrade(spec, IMAGES, NAMES)
    trivial = max(psnr(problem.estimate() / 2 + 0.5), psnr(torch.full_like(IMAGES, 0.5)))
    return float(psnr(solve(spec, PRIOR, problem, NAMES)) - trivial)


@pytest.mark.parametrize("method", options("method"))
def test_no_method_ends_below_the_back_projection_or_flat_grey(method):
    grid = [*product([1, 2, 7], [2, 4, 8], [0, 0.01, 0.06, 0.3, 1])]
    grid += [*product([100], [2, 8], [0, 1]), (100, 4, 0.06), (100, 2, 0.5)]
    margins = {
        (n, scale, s): margin(method=method, schedule__steps=n, task__scale=scale, task__sigma_y=s)
        for n, scale, s in grid
    }
    assert not {case: gain for case, gain in margins.items() if gain < 0}


@pytest.mark.parametrize("method", ["dd_nrlg", "ddrm", "ddpg", "dps"])
def test_nor_does_it_where_the_kernel_aliases(method):
    grid = [*product([1, 5], [2, 4, 8], [0, 0.1, 0.2, 0.3, 1]), (40, 2, 0.2), (40, 8, 1)]
    keys = ("schedule__steps", "task__scale", "task__sigma_y")
    cases = [dict(zip(keys, each, strict=True)) for each in grid]
    assert not [c for c in cases if margin(method=method, task__kernel="nearest", **c) < 0]


def test_a_folder_keeps_the_rows_of_light_and_of_heavy_noise_apart(cli, photos):
    Path("e.yaml").write_text("rows: {ours: []}\ncolumns: {task.sigma_y: [0.5, 0, 0.6]}")
    words = ("experiment", "e.yaml", photos(1), *cli.quick, "task.kernel=nearest", "--out", "e")
    for _ in range(2):
        cli(*words)
        assert list(nfcds.load("e").results["nfe"]) == [5, 4, 5]


@pytest.mark.parametrize(("scale", "sigma_y"), [(2, 0), (4, 0.05), (8, 0), (8, 1)])
def test_the_levels_of_any_number_of_calls_add_up_to_little(scale, sigma_y):
    """The Gaussian prior forgives many calls at a high level, but a network drifts on them."""

    def variance(steps):
        spec = resolve({"task.scale": scale, "task.sigma_y": sigma_y, "schedule.steps": steps})
        return spec.sampler.schedule.wanted(2 * sigma_y).square().sum()

    assert variance(1000) < 1.2 * variance(11)


def test_levels_of_one_s_own_take_the_span_s_place():
    own = {"schedule__steps": 4, "schedule__v": [0.8, 0.6, 0.5, 0.4], "task__sigma_y": 0.1}
    assert margin(**own, schedule__span=1) == margin(**own, schedule__span=0)


@pytest.mark.parametrize(
    "other",
    [
        {"prior": "gaussian"},
        {"prior.source": "another/prior"},
        {"task.scale": 8},
        {"task.kernel": "pool"},
        {"schedule.steps": 4},
        {"task.sigma_y": 0.05, "schedule.steps": 3},
        {"task.sigma_y": 0.3},
        {"schedule": "plain"},
    ],
    ids=str,
)
def test_fitted_values_serve_only_what_they_were_fitted_for(other):
    assert resolve().row.fitted and FIT_WOULD_DO_BETTER not in resolve().origins
    spec = resolve(other)
    assert not spec.row.fitted and spec.values["schedule.on_estimates"] is None
    assert FIT_WOULD_DO_BETTER in spec.origins
