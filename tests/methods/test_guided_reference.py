"""The authors' own samplers, with the real prior. NFCDS_GUIDED_FILE names another such file."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import torch

from nfcds.config.resolving import resolve
from nfcds.execution.problems import observed
from nfcds.operators.adapters import posed
from nfcds.operators.noise import USUAL_POISSON
from nfcds.sampling.state import Problem

FILE = os.environ.get("NFCDS_GUIDED_FILE") or Path(__file__).parents[1] / "data/guided.npz"
REFERENCE = dict(np.load(FILE))
CASES = [key.removesuffix("/settings") for key in REFERENCE if key.endswith("/settings")]

NAMES = {"lr": "rate"} | {
    name: name
    for name in (
        *("scale", "variance", "weight", "eta", "lam"),
        *("ode_steps", "langevin_steps", "tau", "version", "rounded"),
    )
}


class SeededNoise:
    def __init__(self, seed):
        self.state, self.draws = np.random.RandomState(seed), 0

    def normal(self, like):
        self.draws += 1
        return torch.from_numpy(self.state.standard_normal(like.shape[1:])).float()[None]


@pytest.fixture(scope="module")
def prior():
    prior = resolve().prior.build()
    prior.prepare(torch.device("cpu"))
    return prior


def task_of(settings):
    name = settings["task"]
    if name.startswith("pool"):
        return {"task": "sr", "task.kernel": "pool", "task.scale": int(name[4:])}
    if name == "inpaint":
        return {"task": name, "task.mask": REFERENCE["mask"] > 0, "task.mask_marks": "known"}
    if name == "jpeg":
        return {"task": name, "task.quality": settings["quality"], "task.chroma": "first"}
    return {"task": "phase", "task.zero": "grey"} if name == "phase_signed" else {"task": name}


def spec_of(settings):
    chosen = {f"method.{NAMES[key]}": value for key, value in settings.items() if key in NAMES}
    chosen |= {"method": settings["method"].replace("reddiff", "red_diff")}
    if settings["method"] == "pigdm":
        chosen["method.heeds_noise"] = False
    if rate := settings.get("poisson_rate"):
        chosen |= {"task.noise": "poisson", "task.sigma_y": USUAL_POISSON / rate**0.5}
    else:
        chosen["task.sigma_y"] = settings["sigma"] / 2
    return resolve(
        task_of(settings), chosen, {"schedule": "paper", "schedule.steps": settings["steps"]}
    )


@pytest.mark.parametrize("case", CASES)
def test_guided_reference(case, prior, monkeypatch):
    settings = json.loads(str(REFERENCE[f"{case}/settings"]))
    spec, sigma = spec_of(settings), 2 * spec_of(settings).sigma_y
    y, clean = (torch.from_numpy(REFERENCE[key])[None] for key in (f"{case}/y", "clean"))
    if settings["task"] == "jpeg":  # the file has the decoded picture
        problem = observed(spec, y)
    else:
        problem = Problem(posed(spec.operator, clean), y, sigma, 3, clean.shape[2:], spec.noise)
    assert (problem.y - problem.operator(clean)).std() <= 1.25 * sigma + 1e-5

    times, noise, call = [], SeededNoise(settings["seed"]), prior.forward
    monkeypatch.setattr(prior, "forward", lambda x, t, *more: times.append(t) or call(x, t, *more))
    *_, last = spec.sampler.states(prior, problem, noise)

    # RED-Diff's authors make one more call, whose answer they do not use.
    unused = int(settings["method"] == "reddiff")
    assert len(times) == spec.calls == settings["calls"] - unused
    assert noise.draws == settings["draws"] - unused
    np.testing.assert_allclose(
        list(map(float, times)), REFERENCE[f"{case}/t"][: len(times)], atol=1e-3
    )
    errors = np.abs(last.x[0].numpy() - REFERENCE[f"{case}/x"])
    # Adam's first step amplifies rounding in single pixels.
    assert (errors.mean() if settings["method"] == "reddiff" else errors.max()) <= 1e-4
