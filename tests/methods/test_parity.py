"""The authors' own samplers, with the real prior. NFCDS_PARITY_FILE names another such file."""

import os
from pathlib import Path

import numpy as np
import pytest
import torch

from nfcds.config.resolving import resolve
from nfcds.sampling.state import Problem

FILE = os.environ.get("NFCDS_PARITY_FILE") or Path(__file__).parents[1] / "data/parity.npz"
REFERENCE = dict(np.load(FILE))
CASES = [key.removesuffix("/x") for key in REFERENCE if key.endswith("/x")]


class RecordedNoise:
    def __init__(self):
        self.draws = iter(REFERENCE["noise"])

    def normal(self, like):
        return torch.from_numpy(next(self.draws)).to(like)[None]


@pytest.fixture(scope="module")
def prior():
    prior = resolve().prior.build()
    prior.prepare(torch.device("cpu"))
    return prior


@pytest.mark.parametrize("case", CASES)
def test_parity_with_the_authors_code(case, prior):
    method, task, level = case.rsplit("_", 2)
    sigma_y = float(level)
    chosen = {"task": "denoise"} if task == "denoise" else {"task.scale": int(task[2:])}
    chosen |= {"method": method, "schedule": "paper", "schedule.steps": len(REFERENCE["noise"]) - 1}
    recipe = resolve(chosen).at(0.05 if sigma_y else 0)  # the file's settings depend only on that
    y, clean = (torch.from_numpy(REFERENCE[key])[None] for key in (f"{case}/y", "clean"))
    assert (y - recipe.operator(clean)).std() == pytest.approx(2 * sigma_y, rel=0.25, abs=1e-6)

    problem = Problem(recipe.operator, y, 2 * sigma_y)
    *_, last = recipe.sampler.states(prior, problem, RecordedNoise())
    np.testing.assert_allclose(last.x[0], REFERENCE[f"{case}/x"], atol=1e-4, rtol=0)
