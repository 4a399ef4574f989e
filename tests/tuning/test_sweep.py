import json
from pathlib import Path

import pandas as pd
import pytest
import yaml

import nfcds
from nfcds.config.resolving import Request
from nfcds.config.yaml_files import shipped_names
from nfcds.tuning.advice import front
from nfcds.tuning.choosing import Trial, choose
from nfcds.tuning.study import read_studies

QUICK = ("prior=gaussian", "schedule.steps=3", "--out", "s")
BY_PSNR = (*QUICK, "metrics.lpips=none", "sweep.objective=psnr")


def trials():
    return pd.read_csv("s/trials.csv")


def sweep_file(**content):
    Path("sweep.yaml").write_text(yaml.safe_dump(content))
    return "sweep.yaml"


def test_from_images_to_a_preset_that_repeats_the_winner(cli, photos, monkeypatch, wandb_summary):
    file = sweep_file(overrides=["task=denoise"], studies={"task.sigma_y": [0.1, 0.3]})
    words = ("sweep", file, photos(4), *QUICK, "sweep.trials=5", "sweep.holdout=0")
    out = cli(*words, "wandb.mode=offline").out
    assert "optuna-dashboard" in out and "too few images to tell" in out
    table = trials()
    assert list(table["reference"][:2]) == ["built-in", "unfiltered"] and len(table) == 10
    runs = list(Path("s/wandb").glob("offline-run-*"))
    assert len(runs) == 10 + 2 and wandb_summary(runs[0])["config"]["study"] in set(table["study"])

    study = table[table["study"] == "task=denoise,task.sigma_y=0.3"]
    allowed = study[study["lpips"] <= study["lpips"].iloc[1] + 0.005]
    cli(
        "evaluate",
        "photos",
        "prior=gaussian",
        "--preset",
        "s/best.yaml",
        "task.sigma_y=0.3",
        "--out",
        "e",
    )
    assert json.loads(Path("e/summary.json").read_text())["psnr"] == pytest.approx(
        allowed["psnr"].max()
    )
    assert "no values for task=sr" in cli.refuses("evaluate", "--preset", "s/best.yaml", "task=sr")

    flagged = cli(
        "experiment",
        "table3",
        "photos",
        *cli.quick,
        "task=denoise",
        "schedule=fast",
        "--preset",
        "s/best.yaml",
    )
    assert "4 of these images were also used to tune" in flagged.out


def test_confirmation_and_choosing_again_without_sampling(cli, photos, monkeypatch):
    words = ("sweep", photos(24), *QUICK, "sweep.trials=5")
    cli(*words)
    checks = pd.read_csv("s/confirmation.csv")
    assert set(checks["images"]) == {12} and set(checks["reference"]) == {"built-in", "unfiltered"}
    assert (checks["low"] <= checks["mean"]).all() and (checks["mean"] <= checks["high"]).all()

    monkeypatch.setattr("nfcds.tuning.worker.mean_scores", None)
    for score, pick in (("psnr", pd.Series.idxmax), ("lpips", pd.Series.idxmin)):
        cli(*words, f"sweep.rule={score}")
        assert list(nfcds.load("s").findings.winners.values()) == [pick(trials()[score])]


def test_hopeless_trials_are_pruned_but_never_the_references(cli, photos):
    cli("sweep", photos(12), *BY_PSNR, "sweep.trials=10", "sweep.holdout=0")
    table = trials()
    pruned = table[table["state"] == "PRUNED"]
    assert len(table) == 10 and len(pruned) and (pruned["images"] < 12).all()
    assert list(table["state"][:2]) == ["COMPLETE"] * 2


def test_a_trial_that_gives_nan_fails_alone(cli):
    file = sweep_file(space={"filter.gain": [0.5, 0.8, 1e39]})
    cli("sweep", file, *BY_PSNR, "sweep.trials=50")  # the space ends first
    table = trials()
    assert len(table) == 5 and list(table[table["state"] == "FAIL"]["filter.gain"]) == [1e39]


@pytest.mark.parametrize(
    ("space", "words", "cause"),
    [
        (None, ["filter=none"], "filter.r_thresh is not a setting of filter=none"),
        (None, ["method=idpg", "schedule=paper"], "cannot change the result"),
        (None, ["trainer.devices=2"], "sweep.workers=2"),
        (None, ["metrics.lpips=none"], "needs LPIPS"),
        ({"filter.r_tresh": {"low": 1, "high": 9}}, [], "did you mean r_thresh"),
        (
            {"filter.alpha": {"low": 0, "high": 9, "log": True}},
            [],
            "space.filter.alpha: a log scale",
        ),
        ({"filter.alpha": {"low": -1, "high": 9}}, [], "filter.alpha must be positive"),
        ({"filter.alpha": {"low": 1, "hihg": 9}}, [], "space.filter.alpha.hihg"),
        (
            {"method.direction": ["raw", "refined"]},
            ["method.zeta=1"],
            "method.direction cannot change",
        ),
    ],
)
def test_a_pointless_search_is_refused_before_anything_runs(cli, space, words, cause):
    file = [sweep_file(space=space)] if space else []
    assert cause in cli.refuses("sweep", *file, *QUICK, *words)
    assert not Path("s").exists()


def test_options_and_whole_numbers_can_be_searched(cli):
    file = sweep_file(space={"method": ["ddnm", "ddpg"], "schedule.steps": {"low": 2, "high": 3}})
    cli("sweep", file, *cli.quick, "sweep.objective=psnr", "--out", "s")
    searched = trials()[trials()["reference"].isna()]
    assert sorted(searched["recipe"]) == [
        f"method={method} filter=none schedule=fast calls={steps}"
        for method in ("ddnm", "ddpg")
        for steps in (2, 3)
    ]


@pytest.mark.parametrize("name", sorted(shipped_names("sweeps")))
def test_every_shipped_sweep_is_valid(name):
    descends = name.startswith("fit_") or name == "spectrum"
    studies = read_studies(shipped_names("sweeps")[name], {}, Request(), descends)
    assert len(studies) == len({study.name for study in studies}) > 0
    for study in studies:
        assert study.base.sweep.baseline in study.references


def scored(number, psnr, lpips, reference=""):
    point = {} if reference else {"filter.r_thresh": 10.0 * number, "filter.alpha": 1.0}
    return Trial(number, "COMPLETE", point, reference, {"psnr": [psnr], "lpips": [lpips]})


def test_blur_does_not_win():
    (study,) = read_studies(None, {}, Request())
    found = [
        scored(0, 20, 0.3, "unfiltered"),
        scored(1, 21, 0.304),
        scored(2, 22, 0.31),
        scored(3, 19, 0.35),
    ]
    assert choose(found, study.base.sweep).number == 1
    assert [trial.number for trial in front(found)] == [0, 1, 2]


def test_a_negative_tolerance_asks_for_a_better_lpips():
    (study,) = read_studies(None, {"sweep.tolerance": -0.01}, Request())
    found = [scored(0, 20, 0.3, "unfiltered"), scored(1, 21, 0.295), scored(2, 19, 0.28)]
    assert choose(found, study.base.sweep).number == 2
