import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
import yaml

import nfcds
from nfcds.config.resolving import resolve
from nfcds.execution.engine import Engine
from nfcds.jobs.inputs import Paths, inputs_for
from nfcds.sampling.curves import KNOTS, weighed, weighed_without_wrapping
from nfcds.tuning import descent
from nfcds.tuning.descent import Descent

QUICK = ("prior=gaussian", "metrics.lpips=none")
SHORT = (*QUICK, "fit.iterations=8", "sweep.holdout=0")
SOFT = """
from dataclasses import dataclass

@dataclass
class Quieter:
    level: float = 2.0
    def __call__(self, noise, step):
        return self.level * noise
"""


def begin(**overrides):
    spec = resolve({"prior": "gaussian", "metrics.lpips": "none", "schedule.steps": 3} | overrides)
    return Descent(Engine(torch.device("cpu")), spec, inputs_for(spec, Paths()).sources)


def test_curves_weigh_each_frequency_of_brightness_and_colour():
    wave = torch.cos(2 * torch.pi * 5 * torch.arange(32) / 32).expand(32, 32)  # 40 cycles per 256
    bright, colour = torch.tensor([1.0, 1, 1]), torch.tensor([1.0, -1, 0])
    curves = torch.stack([torch.tensor(KNOTS) / 100, torch.full((9,), 3.0)])
    found = weighed((bright + colour)[:, None, None] * wave, curves)
    torch.testing.assert_close(found, (0.4 * bright + 3 * colour)[:, None, None] * wave)

    ramp, low = torch.linspace(0, 1, 32).expand(3, 32, 32), (torch.tensor(KNOTS) < 40).float()
    assert (weighed_without_wrapping(ramp, low.expand(2, -1)) - ramp).abs().max() < 0.03


def test_a_rebound_is_one_case_of_the_weights():
    y = torch.rand(3, 8, 8)
    plain = {"prior": "gaussian", "sigma_y": 0, "steps": 2, "filter": "none"}
    white = {"filter.gain": 1, "filter.gain_slope": 0, "filter.chroma": 1, "schedule.rebound": 0}
    spec = resolve({"prior": "gaussian", "schedule.steps": 2})
    step = spec.sampler.schedule.plan(
        nfcds.sampling.levels.LINEAR_ALPHA_BAR, spec.sampler.method, 0
    )[0]
    weights = torch.zeros(2, 1, 2, 9)
    weights[0] = -0.5 * step.next.v / step.now.v
    torch.testing.assert_close(
        nfcds.restore(y, white, {"schedule.on_noise": weights.tolist()}, **plain),
        nfcds.restore(y, white, {"schedule.rebound": 0.5}, **plain),
    )


@pytest.mark.parametrize("key", ["schedule.v", "filter.r_thresh", "method.mu", "schedule.on_noise"])
def test_the_gradient_is_the_slope_of_the_loss(key):
    found = begin(**{"task.sigma_y": 0.05, "fit.settings": key, "fit.balance": 1e-3})
    offset = found.variables[0].offsets[-1]
    found.gradients(0)
    gradient, scores = offset.grad.sum().item(), []
    for shift in (0.1, -0.1):
        offset.data.fill_(shift)
        scores.append(found.gradients(0)["psnr"])
    assert gradient == pytest.approx(-1e-3 * (scores[0] - scores[1]) / 0.2, rel=0.03)


@pytest.mark.parametrize(
    "recipe",
    [
        {"task.sigma_y": 0.05, "method": "ddrm", "filter": "spectrum"},
        {"task": "denoise", "method": "ddnm"},
        {"task": "deblur", "method": "ddpg", "task.sigma_y": 0.05},
        {"task": "inpaint", "method": "diffpir"},
        {"task": "sensing", "method": "idpg"},
        {"schedule": "paper"},
    ],
    ids=str,
)
def test_the_written_values_beat_the_start_on_other_noise(recipe):
    found = begin(**recipe, **{"fit.iterations": 6})
    point, settings = found.run(None, lambda _: None), found.spec.asked
    before, after = (nfcds.evaluate(settings, each).summary["psnr"] for each in ({}, point))
    assert after > before + 0.1


def test_recomputing_gives_the_same_gradients_and_keeps_no_activations(tiny_unet, monkeypatch):
    def measure():
        found = begin(**{"prior": "cifar10", "prior.source": str(tiny_unet), "fit.batch": 2})
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(
            lambda t: (sizes.append(t.numel()), t)[1], lambda t: t
        ):
            found.gradients(0)
        return sum(sizes), [each.offsets[0].grad for each in found.variables]

    kept, gradients = measure()
    monkeypatch.setattr(descent, "KEPT_PIXELS", 0)
    few, again = measure()
    torch.testing.assert_close(again, gradients, atol=1e-5, rtol=1e-3)
    assert few < kept / 10


def test_from_images_to_a_preset_and_a_page(cli, photos):
    out = cli("fit", photos(6), *SHORT, "task.scale=2", "schedule.steps=2", "--out", "f").out
    fit = nfcds.load("f")
    start, _, fitted = fit.trials["psnr"]
    assert fitted > start + 0.1 and "Use the winners" in out
    assert nfcds.evaluate("photos", *QUICK, preset=fit.preset).summary["psnr"] == pytest.approx(
        fitted
    )
    (row,) = yaml.safe_load(fit.preset.read_text())["values"]
    assert (
        row["made_by"]["command"].startswith("nfcds fit photos")
        and "schedule.on_noise" in row["sigma_y"][0]
    )
    assert {"spectra", "descent"} <= set(fit.figures()) and "fitted spectrum" in Path(
        "f/report.html"
    ).read_text()

    for other in ("schedule.steps=5", "task.scale=4", "task.sigma_y=0.05", "prior=celebahq"):
        settings = nfcds.settings("evaluate", QUICK[0], other, preset=fit.preset)[""]
        assert settings["schedule"]["on_noise"] is None
    noisy = cli("restore", "photos/00.png", QUICK[0], "--preset", fit.preset, "task.sigma_y=0.05")
    assert "fitted for another noise level" in noisy.out
    assert "fit.iterations" in cli.refuses(
        "fit",
        "photos",
        *SHORT,
        "task.scale=2",
        "schedule.steps=2",
        "fit.iterations=9",
        "--out",
        "f",
    )


def test_a_stopped_fit_ends_where_an_unbroken_one_does(monkeypatch):
    whole = nfcds.fit(*SHORT, out="whole")
    gradients, seen = Descent.gradients, []

    def stopping(self, iteration):
        seen.append(iteration)
        if seen.count(5) == 1 == len(seen) - 6:
            raise KeyboardInterrupt
        return gradients(self, iteration)

    monkeypatch.setattr(descent, "SAVE_SECONDS", 0)
    monkeypatch.setattr(Descent, "gradients", stopping)
    with pytest.raises(KeyboardInterrupt):
        nfcds.fit(*SHORT, out="broken")
    pd.testing.assert_frame_equal(nfcds.fit(*SHORT, out="broken").trials, whole.trials)
    assert seen[-4:] == [0, 5, 6, 7]  # the first is the check for gradients


def test_each_study_gets_its_own_fit_and_lpips_counts(photos):
    Path("f.yaml").write_text("studies: {task.sigma_y: [0, 0.1]}")
    fit = nfcds.fit(
        "f.yaml",
        photos(3),
        "prior=gaussian",
        "fit.iterations=4",
        "fit.batch=2",
        "fit.balance=0",
        "sweep.holdout=0",
    )
    for study in fit.studies:
        trials = fit.trials_of(study)
        run = nfcds.evaluate("photos", "prior=gaussian", study.split(","), preset=fit.preset)
        assert run.summary["lpips"] == pytest.approx(trials["lpips"].min(), abs=1e-5)
        assert trials["lpips"].iloc[-1] < trials["lpips"].iloc[0]


def test_a_plug_ins_setting_is_fitted_and_a_given_one_stays():
    sys.modules.pop("soft", None)
    Path("soft.py").write_text(SOFT)
    fit = nfcds.fit(*SHORT, "filter._target_=soft.Quieter", "method.mu=0.9", "schedule.v_end=0.2")
    found = nfcds.settings("evaluate", QUICK[0], preset=fit.preset)[""]
    assert found["filter"]["level"] < 1.9
    assert (found["method"]["mu"], found["schedule"]["v_end"]) == (0.9, 0.2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fit.settings=filter.r_tresh", "did you mean filter.r_thresh"),
        ("filter._target_=hard.Ring fit.settings=filter.inner", "no gradient reaches filter.inner"),
        ("method._target_=guided.DPS", "a fit cannot pass through"),
        ("schedule=back_projection", "nothing to fit"),
        ("fit.crop=3", "too small"),
        ("filter.bands=[[[1]]]", "filter.bands needs any × 2 × 9 values"),
        ("schedule.on_noise=[[[[1]]]]", "schedule.on_noise needs 5 × any × 2 × 9"),
    ],
)
def test_what_cannot_be_fitted_is_refused(cli, root, words, cause):
    shutil.copy(root / "examples/my_filter.py", "hard.py")
    shutil.copy(root / "examples/dps.py", "guided.py")
    assert cause in cli.refuses("fit", *QUICK, *words.split(), "--out", "f")
    assert not Path("f").exists()
