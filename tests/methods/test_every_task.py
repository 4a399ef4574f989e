"""Every method on every task, with the real prior and the built-in values: `make test-quality`."""

import numpy as np
import pytest
import torch

from nfcds.config.resolving import resolve
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import mean_scores
from nfcds.jobs.inputs import Paths, inputs_for

pytestmark = pytest.mark.quality

METHODS = ["dd_nrlg", "ddrm", "ddnm", "ddpg", "idpg", "diffpir"]


@pytest.fixture(scope="module")
def engine():
    return Engine(torch.device("cpu"), lambda _: None)


@pytest.mark.parametrize("sigma_y", [0, 0.05])
@pytest.mark.parametrize("task", ["sr", "denoise", "deblur", "inpaint", "colorize", "sensing"])
def test_no_method_is_worse_than_the_back_projection(engine, task, sigma_y, request):
    if (task, sigma_y) == ("colorize", 0):
        reason = "the small prior's colours score about as well as grey, on either side"
        request.applymarker(pytest.mark.xfail(reason=reason))

    def lpips(choice):
        settings = resolve({"task": task, "task.sigma_y": sigma_y, "data.limit": 2}, choice)
        sources = inputs_for(settings, Paths()).sources
        return np.mean(mean_scores(engine, settings, sources)["lpips"])

    plain = lpips({"schedule": "back_projection"})
    found = {method: lpips({"method": method}) for method in METHODS}
    assert not {method: value for method, value in found.items() if not value <= plain}, plain
