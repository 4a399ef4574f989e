"""Every comparison means what it says."""

import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
import yaml

import nfcds
from nfcds.config.resolving import resolve
from nfcds.operators.downsampling import Downsampling

QUICK = ("prior=gaussian", "metrics.lpips=none")
BY_PSNR = (*QUICK, "sweep.objective=psnr", "sweep.holdout=0", "sweep.trials=5")
FILTERS = """
class Nothing:
    def __call__(self, noise, step):
        return noise

class Scaled:
    def __init__(self, gain: float = 1.0, spare: float = 0.0):
        self.gain = gain
    def __call__(self, noise, step):
        return self.gain * noise
"""


@pytest.fixture(autouse=True)
def _plug_ins(root, _own_folder):
    sys.modules.pop("mine", None)
    Path("mine.py").write_text(FILTERS)
    shutil.copy(root / "examples/my_filter.py", "rings.py")


def write(name, **content):
    Path(name).write_text(yaml.safe_dump(content, sort_keys=False))
    return name


def settings(*words, **more):
    return nfcds.settings("evaluate", *QUICK, *words, **more)[""]


def psnr(*words, **more):
    return list(nfcds.evaluate(*QUICK, *words, **more).metrics["psnr"])


@pytest.mark.parametrize("recipe", [[], ["method=ddrm", "task.sigma_y=0.05"], ["task=inpaint"]])
def test_no_filter_an_idle_plug_in_and_a_mask_of_ones_agree(recipe):
    plain = psnr(*recipe, "filter=none")
    assert psnr(*recipe, "filter._target_=mine.Nothing") == plain
    assert psnr(*recipe, "filter._target_=mine.Scaled") == plain
    assert psnr(*recipe, filter=lambda noise, step: noise) == plain
    assert psnr(*recipe, "filter=low_pass", "filter.r_thresh=1e6") == pytest.approx(plain, abs=2e-3)
    assert psnr(*recipe, "filter=nfcds") != pytest.approx(plain, abs=2e-3)


@pytest.mark.parametrize("schedule", ["fast", "fast_unfiltered", "perceptual", "paper"])
@pytest.mark.parametrize("method", ["dd_nrlg", "ddnm", "ddpg", "diffpir"])
@pytest.mark.parametrize("task", ["sr", "denoise", "inpaint"])
def test_the_filter_changes_only_itself(schedule, method, task):
    recipe = {"schedule": schedule, "method": method, "task": task, "task.sigma_y": 0.05}
    plain, filtered = (resolve(recipe, {"filter": name}).values for name in ("none", "nfcds"))
    assert {key for key in plain if plain[key] != filtered[key]} == {"filter"}


def test_a_preset_leaves_other_methods_alone_and_tables_say_what_differs(cli):
    cli("sweep", *BY_PSNR, "schedule.steps=3", "--out", "s")
    radius = settings(preset="s/best.yaml")["filter"]["r_thresh"]
    assert settings("method=ddrm", preset="s/best.yaml") == settings("method=ddrm")
    assert settings("filter=flat", preset="s/best.yaml") == settings(
        "filter=flat", "schedule.steps=3"
    )
    assert settings("task.scale=2", preset="s/best.yaml")["filter"]["r_thresh"] == 90 != radius

    file = write("e.yaml", rows={"DDRM": ["method=ddrm"], "ours": []})
    out = cli("experiment", file, *QUICK, "--preset", "s/best.yaml", "--out", "e").out
    for text in (
        out,
        *(Path(f"e/{name}").read_text() for name in ("e.tex", "e.md", "e.csv", "report.html")),
    ):
        text = text.replace("\\_", "_")
        assert "method=ddrm filter=none" in text and f"filter.r_thresh={radius:g}" in text
        assert "schedule.steps=3" in text and "schedule.steps=5" in text


def test_a_multirun_and_a_report_say_what_differs(cli):
    out = cli("evaluate", *QUICK, "-m", "schedule=fast,fast_unfiltered", "--out", "m").out
    for text in (out, cli("report", "m").out):
        assert "schedule.rebound=0.3" in text and "schedule.rebound=0.4" in text


def test_a_plug_ins_preset_does_not_run_under_another_name():
    space = {"filter.inner": [60, 90]}
    file = write(
        "s.yaml", overrides=["filter._target_=rings.Ring", "filter.outer=150"], space=space
    )
    preset = nfcds.sweep(file, *BY_PSNR).preset
    assert settings(preset=preset)["filter"]["name"] == "rings.Ring"
    assert settings("filter=nfcds", preset=preset) == settings()
    other = "filter._target_=mine.Nothing"
    assert settings(other, preset=preset) == settings(other)


@pytest.mark.parametrize(
    "axis",
    [
        {"task.scale": [2, 4]},
        {"task.kernel": ["pool", "bicubic"]},
        {"prior.knee": [2, 30]},
        {"schedule.steps": [2, 3]},
        {"method": ["ddnm", "dd_nrlg"], "task.sigma_y": [0, 0.1]},
    ],
    ids=lambda axis: next(iter(axis)),
)
def test_every_studys_winner_is_kept(axis):
    found = nfcds.sweep(write("s.yaml", studies=axis), *BY_PSNR)
    for study in found.studies:
        run = nfcds.evaluate(*QUICK, study.split(","), preset=found.preset)
        assert run.summary["psnr"] == pytest.approx(found.trials_of(study)["psnr"].max()), study


def test_a_plug_in_that_loses_does_not_win(cli):
    file = write(
        "s.yaml",
        overrides=["filter._target_=mine.Scaled", "filter.gain=3"],
        space={"filter.gain": [2, 4]},
    )
    out = cli("sweep", file, *BY_PSNR, "--out", "s").out
    assert "no trial beat the unfiltered" in out and "Use the winners" not in out
    assert settings(preset="s/best.yaml") == settings("filter=none")
    named = settings("filter._target_=mine.Scaled", preset="s/best.yaml")
    assert named["filter"]["gain"] == 2


def test_each_noise_level_keeps_its_own_choice_of_option():
    file = write(
        "s.yaml",
        overrides=["task=denoise", "schedule.steps=3"],
        studies={"task.sigma_y": [0.02, 0.6]},
        space={"method": ["ddrm", "diffpir", "ddpg"], "filter.gain": [0.5, 1]},
    )
    found = nfcds.sweep(file, *BY_PSNR, "sweep.trials=9")
    for study in found.studies:
        run = nfcds.evaluate(*QUICK, study.split(","), preset=found.preset)
        assert run.summary["psnr"] == pytest.approx(found.winner(study)["psnr"])


def test_a_winner_that_does_not_hold_is_not_recommended(photos, monkeypatch):
    from nfcds.tuning import worker

    scores = worker.mean_scores
    held_out = []
    confirm = worker.Worker._confirm
    monkeypatch.setattr(worker.Worker, "_confirm", lambda *a: (held_out.append(1), confirm(*a)))

    def overfitted(engine, spec, *more):
        found = scores(engine, spec, *more)
        shift = 0 if spec.filter.name == "none" else -9 if held_out else 9
        return found | {"psnr": [value + shift for value in found["psnr"]]}

    monkeypatch.setattr(worker, "mean_scores", overfitted)
    found = nfcds.sweep(photos(24), *BY_PSNR, "sweep.holdout=0.5", "sweep.trials=3")
    assert "worse than unfiltered in PSNR" in found.advice[0]
    assert not any("Use the winners" in line for line in found.advice)
    page = (found.path / "report.html").read_text()
    assert "It did not hold" in page and "To use" not in page


def test_a_rule_that_no_trial_meets_is_said_so():
    found = nfcds.sweep("prior=gaussian", "sweep.trials=3", "sweep.tolerance=-0.9")
    assert "no trial's LPIPS was at least 0.9 below" in found.advice[0]


def test_a_winner_lists_only_the_settings_that_it_used():
    space = {
        "method": ["ddnm"],
        "method.eta": [0.5, 1],
        "method.lam": [1, 9],
        "filter.gain": [0.1, 0.2],
    }
    space["method"].append("diffpir")
    found = nfcds.sweep(
        write("s.yaml", space=space), *BY_PSNR, "task.sigma_y=0.1", "sweep.trials=7"
    )
    searched = found.trials[found.trials["reference"] == ""]
    assert (searched["method.eta"].isna() == (searched["method"] == "diffpir")).all()
    for text in (
        found.winners["winner"][0],
        yaml.dump(yaml.safe_load(found.preset.read_text())["values"]),
    ):
        assert ("method.eta" in text) != ("method.lam" in text)


@pytest.mark.parametrize("change", ["task.scale=2", "task.sigma_y=0.1", "metrics.rounded=false"])
def test_there_is_no_verdict_across_protocols(photos, change):
    runs = [nfcds.evaluate(photos(12), *QUICK, *words) for words in ([], [change], ["seed=1"])]
    across, within = nfcds.report(*runs).runs.differences["PSNR"]
    assert across == f"not comparable: {change.partition('=')[0]} differs" and "[" in within


@pytest.mark.parametrize(
    ("objects", "names"),
    [
        ({"task": Downsampling(2)}, {"scale": 2}),
        ({"filter": nfcds.NFCDS(r_thresh=40)}, {"filter": {"r_thresh": 40}}),
        ({"filter": nfcds.NFCDS(35, alpha=5)}, {"filter": {"r_thresh": 35, "alpha": 5}}),
    ],
)
def test_objects_give_the_pixels_of_names(objects, names):
    y, common = torch.rand(3, 8, 8), {"prior": "gaussian", "sigma_y": 0.05}
    assert torch.equal(nfcds.restore(y, **objects, **common), nfcds.restore(y, **names, **common))
    assert nfcds.evaluate(*QUICK, **objects).path == nfcds.evaluate(*QUICK, **names).path


def test_an_unknown_operator_gets_no_other_tasks_values():
    class Halving(nfcds.operators.TightFrame):
        singular_value = 0.5
        __call__ = adjoint = lambda self, x: x / 2

    found = settings(task=Halving())
    assert (found["schedule"]["steps"], found["schedule"]["rebound"]) == (10, 0)


def test_a_grey_photos_printed_recipe_is_the_one_that_ran(cli, cat, monkeypatch):
    from nfcds.priors.gaussian import GaussianPrior

    calls, predict = [], GaussianPrior.predict
    monkeypatch.setattr(GaussianPrior, "predict", lambda *a: (calls.append(1), predict(*a))[1])
    cat.convert("L").resize((8, 8)).save("grey.png")
    out = cli("restore", "grey.png", "prior=gaussian", "task.sigma_y=0.03").out
    assert f"calls={len(calls)}" in out


def test_an_experiment_named_verdicts_keeps_its_verdicts():
    claims = [{"claim": "It helps", "row": "b", "against": "a", "score": "psnr"}]
    file = write("verdicts.yaml", rows={"a": ["filter=none"], "b": []}, claims=claims)
    found = nfcds.experiment(file, *QUICK)
    assert list(pd.read_csv(found.path / "verdicts.csv")["claim"]) == ["It helps"]


def test_a_saved_config_gives_restore_its_recipe_and_nothing_else(cli, photos, pixels):
    recipe = ("prior=gaussian", "method=ddpg", "task.scale=2", "schedule.steps=3")
    nfcds.evaluate(*recipe, "metrics.lpips=none", "data.size=16", "data.limit=1", out="e")
    cli("restore", photos(2, 20), "--preset", "e/config.yaml", "task.sigma_y=0", "--out", "a")
    cli("restore", "photos", *recipe, "task.sigma_y=0", "--out", "b")
    assert pixels("a").shape == (2, 40, 40, 3) and (pixels("a") == pixels("b")).all()


def test_a_saved_config_switches_as_its_command_would():
    nfcds.evaluate(*QUICK, "filter=none", "schedule.v_start=0.5", out="e")
    for change in ("filter=nfcds", "method=ddrm"):
        assert settings(change, preset="e/config.yaml") == settings(change, "schedule.v_start=0.5")


@pytest.mark.parametrize("wrong", [None, 3])
def test_what_is_no_filter_is_not_taken_for_the_default(wrong):
    with pytest.raises(nfcds.UserError, match=r"needs a name|must be callable"):
        nfcds.evaluate(*QUICK, filter=wrong)


def test_a_presets_stored_values_make_another_run(root):
    old = psnr("filter=none", preset=root / "nfcds/runs/format_1.yaml")
    assert psnr("filter=none") != old != psnr("schedule=fast_unfiltered")
