"""DPS, ΠGDM, RED-Diff and DAPS in the one loop."""

from pathlib import Path

import pytest
import torch

import nfcds
from nfcds.config.objects import from_python
from nfcds.config.resolving import resolve
from nfcds.execution.problems import degrade
from nfcds.execution.solving import solve
from nfcds.methods import Method
from nfcds.operators.adapters import Function
from nfcds.priors.gaussian import GaussianPrior
from nfcds.sampling.streams import Streams

each_method = pytest.mark.parametrize("method", ["dps", "pigdm", "red_diff", "daps"])


def run(*layers, prior=None, size=16):
    spec = resolve({"task.sigma_y": 0.05, "schedule.steps": 4}, *layers)
    clean = torch.rand(1, 3, size, size, generator=torch.Generator().manual_seed(0))
    return solve(spec, prior or GaussianPrior(16), degrade(spec, clean, ["a"]), ["a"]), spec


@each_method
@pytest.mark.parametrize("schedule", ["fast", "paper"])
def test_the_filter_is_a_switch_and_calls_are_counted_truly(method, schedule):
    recipe = {"method": method, "schedule": schedule}
    recipe |= {"method.ode_steps": 3, "method.langevin_steps": 2} if method == "daps" else {}
    prior = GaussianPrior(16)
    plain, spec = run(recipe, prior=prior)
    assert (
        prior.calls
        == spec.calls
        == {"daps": 12, "red_diff": 4 - (schedule == "paper")}.get(method, 4)
    )
    torch.testing.assert_close(run(recipe, {"filter": "nfcds", "filter.since": 1})[0], plain)
    assert (run(recipe, {"filter": "nfcds"})[0] - plain).abs().max() > 1e-3


def test_methods_and_filters_see_the_noise_and_the_streams():
    seen = []

    def note(noise, step):
        seen.append((step.sigma, isinstance(step.streams, Streams), step.now.v > step.next.v))
        return noise

    class Noting(Method):
        def correct(self, problem, prediction, step):
            return note(prediction.x0, step)

    run({"method._target_": Noting, "filter._object_": note})
    assert seen == [(0.1, True, True)] * 8


def test_memory_under_a_gradient_does_not_grow_with_the_tiles(tiny_unet):
    prior = resolve({"prior.source": str(tiny_unet)}).prior.build()
    prior.prepare(torch.device("cpu"))

    def held_and_gradient(side, batch_size):
        prior.batch_size, saved = batch_size, []
        x = torch.linspace(-1, 1, 3 * side**2).view(1, 3, side, side).requires_grad_()
        with torch.autograd.graph.saved_tensors_hooks(lambda t: saved.append(t) or t, lambda t: t):
            out = prior(x, 100)
        return sum(t.numel() for t in saved), torch.autograd.grad(out.square().sum(), x)[0]

    (one, _), (nine, remade), (whole, kept) = map(
        held_and_gradient, (16, 40, 40), (1, 1, 9), strict=True
    )
    assert nine < 1.05 * one and whole > 2 * one
    torch.testing.assert_close(remade, kept, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    ("method", "task", "key"),
    [
        ("dps", "sr", "method.scale"),
        ("pigdm", "sr", "method.weight"),
        ("red_diff", "sr", "method.rate"),
        ("daps", Function(torch.sin), "method.rate"),
    ],
)
def test_a_fit_gets_the_true_gradient(method, task, key):
    spec = resolve(from_python({"task": task}), {"method": method, "task.sigma_y": 0.05})
    spec = spec.changed(
        {"schedule.v_start": 0.3, "schedule.v_end": 0.1, "schedule.steps": 3, "method.ode_steps": 2}
    )
    clean = 0.4 + 0.2 * torch.rand(1, 3, 16, 16)

    def error(value):
        problem, streams = degrade(spec, clean, ["a"]), Streams(0, ["a"], "sampling")
        *_, last = spec.sampler_with({key: value}).states(GaussianPrior(16), problem, streams)
        return ((last.x + 1) / 2 - clean).double().square().sum()

    value = torch.tensor(0.05 if method == "red_diff" else 0.5, requires_grad=True)
    slope = ((error(1.01 * value) - error(0.99 * value)) / (0.02 * value)).item()
    assert torch.autograd.grad(error(value), value)[0].item() == pytest.approx(slope, rel=0.05)


def test_fit_passes_through_a_networks_own_gradient(tiny_unet, photos):
    words = (f"prior.source={tiny_unet}", "metrics.lpips=none", "method=dps", "schedule.steps=2")
    found = nfcds.fit(photos(2, 16), *words, "fit.iterations=1", "fit.batch=1", "task.sigma_y=0.05")
    assert "method.scale" in Path(found.preset).read_text() + str(list(found.trials))
