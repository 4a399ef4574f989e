import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from nfcds.config.resolving import Request
from nfcds.config.rows import Preset
from nfcds.config.yaml_files import shipped_names
from nfcds.experiments.plan import read_plan

MINE = """\
overrides: [schedule=paper, task=sr, schedule.steps=3]
rows: {plain: [filter=none], nfcds: [], "50% $x$ & <i>": [filter._target_=ring.Ring]}
columns: {task.sigma_y: [0, 0.05]}
seeds: [0, 1]
claims: [{claim: It helps, row: nfcds, against: plain, score: psnr}]
"""


@pytest.fixture
def mine(root):
    Path("lab").mkdir()
    shutil.copy(root / "examples/my_filter.py", "lab/ring.py")
    Path("lab/mine.yaml").write_text(MINE)
    return "lab/mine.yaml"


@pytest.mark.parametrize("name", sorted(shipped_names("experiments")))
def test_every_shipped_experiment_is_valid_in_both_setups(name):
    for setup in ("small", "paper"):
        plan = read_plan(shipped_names("experiments")[name], {"setup": setup}, Request())
        assert len(plan.cells) > 1
    if plan.published:
        cells = {(cell.row, cell.spec.task_label) for cell in plan.cells}
        assert {
            (row, task) for row, tasks in plan.published.rows.items() for task in tasks
        } <= cells


@pytest.mark.parametrize("name", ["fig1", "fig3", "fig4", "table4"])
def test_each_kind_of_figure_is_drawn_from_a_single_image(cli, name):
    cli("experiment", name, *cli.quick, "schedule.steps=2", "data.limit=1", "--out", "e")
    assert Path(f"e/{name}.pdf").read_bytes().startswith(b"%PDF")
    assert set(pd.read_csv("e/results.csv")["images"]) == {1}
    if name == "table4":
        table = Path("e/table4.md").read_text()
        assert re.search(r"DDPG \+ NFCDS \| 32\.12", table) and "not comparable" in table
        assert set(pd.read_csv("e/verdicts.csv")["verdict"]) == {"undecided"}
        assert list(pd.read_csv("e/results.csv")["nfe"][:6]) == [1, 1, 2, 2, 0, 1]


def test_a_users_own_file_on_two_workers(cli, mine, photos, pixels):
    words = ("experiment", mine, photos(12), *cli.quick, "--out", "e")
    assert "12 cells and 432 network calls" in cli(*words, "--check").out
    assert not Path("e").exists()
    cli(*words, "trainer.accelerator=cpu", "trainer.devices=2")
    results = pd.read_csv("e/results.csv")
    assert len(results) == 12 and "filter=ring.Ring" in results["recipe"][4]

    cli(
        "evaluate",
        "photos",
        *cli.quick,
        "schedule=paper",
        "schedule.steps=3",
        "seed=1",
        "--out",
        "alone",
    )
    cell = "e/cells/nfcds/task=sr,task.sigma_y=0/seed=1/images"
    assert abs(pixels(cell) - pixels("alone/images")).max() <= 1

    means = results.groupby(["column", "row"])["psnr"].mean()["task=sr,task.sigma_y=0"]
    verdict = pd.read_csv("e/verdicts.csv").iloc[0]
    assert f"{means['nfcds'] - means['plain']:+.2f} [" in verdict["difference"]
    assert verdict["verdict"] == "holds"
    assert r"50\% \$x\$ \& \textless{}i\textgreater{}" in Path("e/mine.tex").read_text()
    assert "schedule.steps was 3, now 4" in cli.refuses(*words, "schedule.steps=4")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rows:", "rowz:", "mine.yaml: rowz: unknown key: did you mean rows"),
        ("filter=none", "filter=non", "mine.yaml: rows.plain: unknown filter"),
        ("nfcds: []", "nfcds: [filter.alfa=1]", "filter.alfa"),
        ("against: plain", "against: plane", "claims: no row plane"),
        ("[0, 0.05]", "[0, 0]", "columns: lists a value twice"),
        ("[0, 1]", str(list(range(5000))), "over the limit of 10,000"),
    ],
    ids=range(6),
)
def test_a_mistake_is_named_with_its_file_and_key(cli, mine, old, new, cause):
    Path(mine).write_text(MINE.replace(old, new))
    assert cause in cli.refuses("experiment", mine, "--check")


def test_the_runs_hold_every_key_that_the_workspace_uses(cli, wandb_summary):
    cli(
        "experiment",
        "table3",
        "prior=gaussian",
        "schedule.steps=2",
        "task=sr",
        "wandb.mode=offline",
        "--out",
        "e",
    )
    runs = [wandb_summary(run) for run in Path("e/wandb").glob("offline-run-*")]
    logged = {key for run in runs for key in run["summary"]}
    assert len(runs) == 3

    used = set()
    spec = json.loads(Path("e/workspace.json").read_text())
    for section in spec["section"]["panelBankConfig"]["sections"]:
        for config in (panel["config"] for panel in section["panels"]):
            used |= {*config.get("metrics", []), *config.get("mediaKeys", [])}
            used |= {
                config[axis].removeprefix("summary:")
                for axis in ("xAxis", "yAxis")
                if axis in config
            }
            used |= set(
                re.findall(r'"type": "string", "val": "(results|per_image)"', json.dumps(config))
            )
    assert len(used) == 20 and used <= logged


@pytest.mark.parametrize("name", sorted(shipped_names("experiments")))
def test_a_presets_fixed_settings_do_not_change_what_a_row_is(name):
    preset = Preset(
        overrides=["method=dd_nrlg", "filter=nfcds", "schedule=paper", "schedule.steps=7"]
    )
    plans = (
        read_plan(shipped_names("experiments")[name], {}, Request(preset=p))
        for p in (Preset(), preset)
    )
    plain, tuned = ([cell.spec.label for cell in plan.cells] for plan in plans)
    assert plain == tuned


def test_overwrite_replaces_the_cells_and_keeps_the_users_files(cli):
    words = ("experiment", "table3", *cli.quick, "data.limit=1", "--out", "e")
    cli(*words, "schedule.steps=2")
    notes = Path("e/cells/DD-NRLG_100/task=sr,task.sigma_y=0/seed=0/notes.txt")
    notes.write_text("mine")
    cli(*words, "schedule.steps=3", "task=sr", "--overwrite")
    assert set(pd.read_csv("e/results.csv")["nfe"]) == {3}
    assert notes.exists() and not list(Path("e").rglob("task=denoise*"))
