"""Folders that released versions wrote. Never regenerate them: add some for each new format."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image

import nfcds
from nfcds.config import options, parts, resolving, rows
from nfcds.config.overrides import parse
from nfcds.config.resolving import Request
from nfcds.config.safe_rule import safe_row
from nfcds.data.pictures import to_levels
from nfcds.digests import file_digest
from nfcds.execution.protocol import degrade
from nfcds.execution.solving import solve
from nfcds.methods import dd_nrlg
from nfcds.priors.gaussian import GaussianPrior
from nfcds.runs.presets import read_preset

QUICK = "prior=gaussian metrics.lpips=none"
PAPER = "schedule=paper schedule.steps=5"
COMMANDS = {
    "run": f"evaluate photos {PAPER}",
    "default": "evaluate photos task.sigma_y=0.02",
    "unfiltered": "evaluate photos filter=none",
    "plug_in": "evaluate photos filter._target_=ring.Ring filter.inner=20",
    "winner": "evaluate photos --preset sweep/best.yaml",
    "restored": "restore noisy task.scale=2",
    "experiment": "experiment mine.yaml photos",
}
SWEEPS = {
    "study": f"sweep photos {PAPER} sweep.objective=psnr",
    "sweep": "sweep photos sweep.objective=psnr sweep.holdout=0",
}


def words(name, *more):
    return (*f"{(COMMANDS | SWEEPS)[name]} {QUICK}".split(), *more, "--out", name)


def results(folder):
    return sorted(Path(folder).rglob("*.png" if folder == "restored" else "images/*.png"))[-2:]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(params=["format_1", "format_2"])
def stored(request, root, _own_folder):
    shutil.copytree(root / "tests/data" / request.param, ".", dirs_exist_ok=True)


def only(name):
    return pytest.mark.parametrize("stored", [name], indirect=True)


@pytest.fixture
def later_release(monkeypatch):
    """Call it to add a setting, and to retune every radius and rebound, the safe rule's too."""

    def retuned(values):
        return {k: v * 0.5 if k.endswith(("r_thresh", "rebound")) else v for k, v in values.items()}

    def changed(row):
        levels = {level: retuned(values) for level, values in row.sigma_y.items()}
        constant = retuned(row.set) | {"method.novel": 0.5}
        return row.model_copy(update={"set": constant, "sigma_y": levels})

    def release():
        @dataclass(frozen=True)
        class DDNRLG(dd_nrlg.DDNRLG):
            novel: float = 0.0

        table = [changed(row) for row in rows.shipped_table()]
        monkeypatch.setattr("nfcds.config.recipe.safe_row", lambda *of: changed(safe_row(*of)))
        monkeypatch.setattr(dd_nrlg, "DDNRLG", DDNRLG)
        for module in ("config.resolving", "tuning.running"):
            monkeypatch.setattr(f"nfcds.{module}.shipped_table", lambda: table)
        assert resolving.resolve().values["method.novel"] == 0.5

    return release


@pytest.mark.parametrize("name", [*COMMANDS, *SWEEPS])
def test_a_stored_folder_opens_and_is_left_as_it_is(cli, stored, name):
    before, found = contents(name), nfcds.load(name)
    out = cli("report", name).out
    if name in SWEEPS:
        best = found.trials["psnr"].max()
        assert f"{best:.2f}" in out and found.winners["PSNR"][0] == f"{best:.2f}"
    elif name == "restored":
        assert f"{found.results['coffee']['sigma_y']:g}" in out and len(found.table) == 2
    else:
        saved = pd.read_csv(results(name)[0].parents[1] / "metrics.csv")
        assert f"{saved['psnr'].mean():.2f}" in out and len(found.metrics) >= 2
    if name == "experiment":
        pd.testing.assert_frame_equal(
            found.verdicts[["claim", "row"]],
            pd.read_csv("experiment/verdicts.csv")[["claim", "row"]],
        )
    assert contents(name) == before


@pytest.mark.parametrize("name", COMMANDS)
def test_a_stored_folder_resumes_and_extends(cli, stored, pixels, later_release, name):
    later_release()
    lost, kept = results(name)
    expected, untouched = pixels(lost), kept.stat().st_mtime_ns
    for _ in range(2):  # the second time, it is in today's format
        lost.unlink()
        cli(*words(name))
        assert np.abs(pixels(lost) - expected).max() <= 1

    folder = COMMANDS[name].split()[-1 if name == "experiment" else 1]
    shutil.copy(f"{folder}/cat.png", f"{folder}/dog.png")
    cli(*words(name))
    assert lost.with_name("dog.png").exists() and kept.stat().st_mtime_ns == untouched
    assert "seed" in cli.refuses(*words(name, "seed=7"))


@pytest.mark.parametrize("name", SWEEPS)
def test_a_stored_study_extends_on_its_own_values(cli, stored, later_release, name):
    later_release()
    trials = pd.read_csv(f"{name}/trials.csv").drop(columns="front")
    cli(*words(name, "sweep.trials=5"))
    extended = pd.read_csv(f"{name}/trials.csv").drop(columns="front")
    assert len(extended) == 5
    pd.testing.assert_frame_equal(extended[:4], trials, check_dtype=False)
    if name == "sweep":
        run = nfcds.evaluate("photos", *QUICK.split(), preset="sweep/best.yaml")
        assert run.summary["psnr"] == pytest.approx(extended["psnr"].max(), abs=1e-4)


@pytest.mark.parametrize("later", [False, True])
def test_stored_presets_give_the_pixels_that_they_gave(cli, stored, pixels, later_release, later):
    if later:
        later_release()
    presets = {name: f"{name}/config.yaml" for name in ("run", "default", "unfiltered", "plug_in")}
    for name, preset in (presets | {"winner": "sweep/best.yaml"}).items():
        cli("evaluate", "photos", *QUICK.split(), "--preset", preset, "--out", f"again/{name}")
        assert np.abs(pixels(f"again/{name}/images") - pixels(f"{name}/images")).max() <= 1, name


@only("format_1")
def test_what_was_asked_of_a_stored_folder_is_still_asked(cli, stored):
    without_steps = [word for word in words("run") if word != "schedule.steps=5"]
    assert "schedule.steps was 5, now 100" in cli.refuses(*without_steps)
    assert "not today's for" in cli(*words("unfiltered")).err


def test_a_stored_default_folder_is_found_again(cli, stored):
    shutil.copytree("default", "runs/evaluate-0123abcd")
    assert "runs/evaluate-0123abcd/images" in cli(*words("default")[:-2]).out


@only("format_1")
def test_a_stored_experiment_gives_a_new_seed_the_values_of_the_old(cli, stored):
    Path("mine.yaml").write_text(Path("mine.yaml").read_text() + "seeds: [0, 1]\n")
    cli(*words("experiment"))
    old, new = (run.settings for run in next(iter(nfcds.load("experiment").grid.values()))["plain"])
    assert new == old | {"seed": 1} and new["schedule.rebound"] == 0.6


@only("format_1")
def test_the_users_changes_to_a_stored_folder_survive(cli, stored, cat):
    cat.save("restored/cat.png")
    mine = Path("restored/cat.png").read_bytes()
    assert "cat.png" in cli.refuses(*words("restored", "--overwrite"))
    cli("restore", "noisy/coffee.png", "prior=gaussian", "--out", "restored", "--overwrite")
    assert Path("restored/cat.png").read_bytes() == mine

    Path("sweep/best.yaml").write_text("edited")
    cli(*words("sweep", "sweep.trials=3", "--overwrite"))
    assert Path("sweep/.nfcds/format_1/best.yaml").read_text() == "edited"


@only("format_2")
def test_a_stored_fit_keeps_its_values(cli, stored, pixels, later_release):
    later_release()
    assert "spectra" in nfcds.load("fit").figures()
    cli("evaluate", "photos", *QUICK.split(), "--preset", "fit/best.yaml", "--out", "again")
    assert np.abs(pixels("again/images") - pixels("fitted/images")).max() <= 1


@only("format_2")
@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("safe", "task.scale=3 task.sigma_y=0.3 schedule.steps=20"),
        ("aliased", "task.kernel=nearest"),
    ],
)
def test_a_stored_safe_rule_keeps_its_values(cli, stored, pixels, later_release, name, given):
    later_release()
    expected = pixels(f"{name}/images")
    results(name)[0].unlink()
    cli("evaluate", "photos", *f"{given} {QUICK}".split(), "--out", name)
    assert np.abs(pixels(f"{name}/images") - expected).max() <= 1


@only("format_2")
def test_a_study_keeps_the_safe_rule_of_every_method_that_it_searches(cli, stored, later_release):
    Path("methods.yaml").write_text("space: {method: [dd_nrlg, ddrm], schedule.steps: [6, 7]}")
    search = f"sweep methods.yaml photos {QUICK} task.scale=3 sweep.objective=psnr sweep.trials=2"
    cli(*search.split(), "--out", "methods")
    trial = parse(f"{QUICK} task.scale=3 method=ddrm schedule.steps=7".split())
    before = Request((trial,)).resolve().values
    later_release()
    assert Request((trial,)).resolve().values != before
    assert Request((trial,)).on(nfcds.load("methods").record.rows).resolve().values == before


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("prior=gaussian task.scale=3", "prior=cifar10 task.scale=3"),
        ("prior=gaussian task=denoise", "prior=cifar10 task=denoise"),
        ("task=deblur task.std=3", "task=deblur"),
        (
            "task=deblur schedule=paper method=daps",
            "task=deblur schedule=paper method=daps task.kernel=motion",
        ),
    ],
)
def test_one_recipes_stored_row_is_not_taken_for_anothers(one, other):
    kept, today = (Request((parse(words.split()),)).resolve() for words in (one, other))
    assert today.on([kept.row]).values == today.values


@only("format_2")
def test_a_row_added_to_an_experiment_gets_what_it_would_alone(cli, stored):
    rows = ["noisy: [task.sigma_y=1]", "quiet: [task.sigma_y=0]"]
    for out, some in (("grown", rows[:1]), ("grown", rows), ("alone", rows[1:])):
        text = f"overrides: [task.kernel=nearest]\nrows: {{{', '.join(some)}}}"
        Path("rows.yaml").write_text(text)
        cli("experiment", "rows.yaml", "photos", *QUICK.split(), "--out", out)
    grown, alone = (nfcds.load(out).cells[-1][1].settings for out in ("grown", "alone"))
    assert grown == alone


def test_no_default_has_changed(root):
    """Stored runs take a class's default for any setting that they do not name."""
    found = {
        f"{group}={name}": {k: repr(v) for k, v in parts.Part.chosen(group, name).defaults.items()}
        for group in resolving.GROUPS
        for name in options.options(group)
        if name != "auto"
    }
    pinned = pd.read_csv(root / "tests/data/defaults.csv", dtype=str, keep_default_na=False)
    for option, key, value in pinned.itertuples(index=False):
        assert found[option][key] == value, (option, key)


@pytest.mark.parametrize(
    "task", ["sr", "denoise", "deblur", "inpaint", "colorize", "sensing", "generate"]
)
def test_the_released_pixels_of_every_recipe(root, task):
    """Today's values give them, but where the changelog says what does."""
    recorded = np.load(root / "tests/data/format_1/pixels.npz")
    clean, old = torch.from_numpy(recorded["clean"]), read_preset(root / "nfcds/runs/format_1.yaml")
    for recipe, expected in zip(recorded["recipes"], recorded["pixels"], strict=True):
        if not recipe.startswith(f"task={task} "):
            continue
        given = parse(recipe.split())
        retuned = given["schedule"] in ("fast", "perceptual")
        spec = (Request((given,), old) if retuned else Request((given,))).resolve()
        restored = solve(spec, GaussianPrior(12), degrade(spec, clean, ["a"]), ["a"])
        found = to_levels(restored)[0, :, 3:7, 3:7].numpy()
        assert np.abs(found.astype(int) - expected).max() <= 1, recipe


@only("format_1")
def test_a_run_that_read_a_file_in_another_range_is_not_extended(cli, stored, cat):
    Image.fromarray(np.asarray(cat.convert("L")).astype(np.uint16) * 16).save("photos/cat.png")
    record = json.loads(Path("run/.nfcds/run.json").read_text())
    record["inputs"]["cat"] = file_digest(Path("photos/cat.png"))
    Path("run/.nfcds/run.json").write_text(json.dumps(record))
    assert "the image cat has changed" in cli.refuses(*words("run"))
