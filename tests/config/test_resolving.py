from itertools import product

import numpy as np
import pytest

from nfcds.config.options import options
from nfcds.config.parts import Part
from nfcds.config.resolving import resolve
from nfcds.config.rows import Preset, Row
from nfcds.errors import UserError


def sections(*layers, **more):
    return resolve(*layers, **more).as_dict()


def test_every_combination_of_options_builds():
    groups = ("task", "method", "schedule")
    for task, method, schedule in product(*map(options, groups)):
        if not Part.chosen("method", method).factory.suits(resolve({"task": task}).operator, True):
            continue
        spec = resolve({"task": task, "method": method, "schedule": schedule})
        filtered = method == "dd_nrlg" and schedule != "fast_unfiltered"
        assert spec.filter.name == ("nfcds" if filtered else "none")
    for name in options("filter"):
        assert callable(resolve({"filter": name}).sampler.filter)


@pytest.mark.parametrize(
    ("task", "sigma_y", "radius"),
    [
        ("sr", 0, 35),
        ("sr", 0.05, 25),
        ("sr", 0.3, 25),
        ("denoise", 0.1, 64),
        ("denoise", 0.25, 35),
        ("denoise", 0.5, 25),
    ],
)
def test_table_1(task, sigma_y, radius):
    found = sections({"schedule": "paper", "task": task, "task.sigma_y": sigma_y})
    assert (found["filter"]["r_thresh"], found["filter"]["alpha"]) == (radius, 5)


def test_an_unlisted_level_is_interpolated_and_the_run_says_so(cli):
    layer = {"schedule": "paper", "task": "denoise", "task.sigma_y": 0.17}
    assert sections(layer)["filter"]["r_thresh"] == pytest.approx(64 - 29 * 0.07 / 0.15, abs=1e-3)
    said = cli("evaluate", *cli.quick, "schedule.steps=2", *(f"{k}={v}" for k, v in layer.items()))
    assert "interpolated between σ_y = 0.1 and 0.25" in said.err


def test_the_command_line_beats_a_row_which_beats_the_preset_which_beats_the_table():
    rows = {
        0: {"filter.r_thresh": 10, "schedule.steps": 4},
        0.3: {"filter.r_thresh": 40, "schedule.steps": 9},
    }
    preset = Preset(overrides={"task.sigma_y": 0.1}, values=[Row(sigma_y=rows)])
    found = sections(preset=preset)
    assert (found["filter"]["r_thresh"], found["schedule"]["steps"]) == (20, 6)
    row, typed = {"filter.r_thresh": 1}, {"filter.r_thresh": 2}
    assert sections(row, preset=preset)["filter"]["r_thresh"] == 1
    assert sections(row, typed, preset=preset)["filter"]["r_thresh"] == 2


def test_another_option_drops_the_values_meant_for_the_first():
    file = {"schedule": "paper", "schedule.steps": 50}
    assert sections(file, {"schedule": "fast"}) == sections()
    assert sections(file, {"schedule": "paper"})["schedule"]["steps"] == 50


def test_the_papers_setup():
    settings = resolve({"setup": "paper"})
    assert settings.prior.name == "celebahq" and settings.calls == 100
    assert (settings.data.size, settings.metrics.lpips) == (256, "alex")


@pytest.mark.parametrize("value", [float("nan"), float("inf"), "loud", -1, None, [1]])
def test_values_that_are_no_noise_level_or_radius_are_refused_by_name(value):
    with pytest.raises(UserError, match=r"task\.sigma_y"):
        sections({"task.sigma_y": value})
    with pytest.raises(UserError, match=r"filter\.r_thresh"):
        sections({"filter.r_thresh": value})


def test_fitted_curves_are_interpolated_between_noise_levels_but_not_towards_none():
    def curve(sigma_y):
        return np.array(sections({"task.sigma_y": sigma_y})["schedule"]["on_start"])

    np.testing.assert_allclose(curve(0.1), (curve(0.05) + curve(0.15)) / 2, atol=1e-6)
    assert (curve(0.001) == curve(0.015)).all() and (curve(0) != curve(0.015)).any()


@pytest.mark.parametrize(
    ("task", "sigma_y", "fast", "perceptual"),
    [("sr", 0, 3, 5), ("sr", 0.05, 2, 5), ("denoise", 0.25, 1, 2), ("colorize", 0, 10, 10)],
)
def test_the_calls_of_each_schedule(task, sigma_y, fast, perceptual):
    setting = {"task": task, "task.sigma_y": sigma_y}
    assert resolve(setting).calls == fast
    assert resolve(setting, {"schedule": "perceptual"}).calls == perceptual
