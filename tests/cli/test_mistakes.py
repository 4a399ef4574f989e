import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfcds.api.arguments import Arguments
from nfcds.cli.arguments import parse_arguments
from nfcds.config.overrides import parse, parse_axes
from nfcds.errors import UserError


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("evaluat", "did you mean evaluate"),
        ("evaluate --outt x", "--outt"),
        ("evaluate metod=ddpg", "did you mean method"),
        ("evaluate method=ddgp", "did you mean ddpg"),
        ("evaluate filter.r_tresh=3", "did you mean r_thresh"),
        ("evaluate data.sise=3", "did you mean data.size"),
        ("evaluate trainer.device=3", "did you mean devices"),
        ("evaluate method=ddpg filter.r_thresh=3", "filter=none"),
        ("evaluate filter=null", "unknown filter"),
        ("evaluate nowhere", "no such file or folder: nowhere"),
        ("evaluate task.sigma_y=-0.1", "task.sigma_y"),
        ("evaluate task.sigma_y=25", "task.sigma_y"),
        ("evaluate task.sigma_y=auto", "is for `nfcds restore`"),
        ("evaluate schedule.steps=0", "schedule.steps"),
        ("evaluate schedule.steps=2.5", "schedule.steps"),
        ("evaluate task.scale=0", "task.scale"),
        ("evaluate batch_size=0", "batch_size"),
        ("evaluate trainer.devices=0", "trainer.devices"),
        ("evaluate seed=1,2", "-m"),
        ("evaluate -m seed=range(99999999999)", "limit"),
        ("evaluate setup=paper", "needs images"),
        ("evaluate prior=ffhq", "prior.source"),
        ("evaluate prior=cifar10 prior.source=lost.ckpt", "no such file: lost.ckpt"),
        ("evaluate prior=cifar10 prior.source=/no/such/folder", "/no/such/folder"),
        ("evaluate filter._target_=lost.Filter", "cannot import lost.Filter"),
        ("evaluate task=deblur task.kernel=lost.png", "no such file: lost.png"),
        ("evaluate --preset lost.yaml", "lost.yaml"),
        ("restore", "name the files"),
        ("experiment fig9", "fig9"),
        ("report .", "no finished evaluation"),
    ],
)
def test_a_mistake_ends_in_one_line_that_names_it(cli, words, cause):
    command, *rest = words.split()
    prior = ["prior=gaussian"] if command == "evaluate" else []
    assert cause in cli.refuses(command, *prior, *rest)
    assert not list(Path().iterdir())


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "nfcds", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "evaluate" in finished.stdout
    assert not any(name in finished.stderr for name in ("torch", "hydra", "numpy"))


def test_cfg_prints_the_resolved_settings(cli):
    assert "r_thresh: 35.0" in cli("evaluate", "setup=paper", "--cfg", "job").out


def test_an_existing_path_is_no_override_and_flags_may_stand_anywhere():
    Path("seed=1").touch()
    arguments = parse_arguments(["evaluate", "seed=1", "a=b", "--out", "x", "c.d=e", "é (1),f.JPG"])
    found = Arguments.of(arguments.words, {})
    assert (found.paths, found.overrides) == (["seed=1", "é (1),f.JPG"], {"a": "b", "c.d": "e"})


def test_values_follow_hydras_grammar_and_paths_need_no_quotes():
    assert parse_axes(["a=1,2.5,x", "+b=range(2)", "c=[1,2]"]) == {
        "a": [1, 2.5, "x"],
        "b": [0, 1],
        "c": [[1, 2]],
    }
    for path in ("~/é (1)/m.pt", "dir/${x}/m.pt", "C:\\models\\m.pt"):
        assert parse([f"prior.source={path}"]) == {"prior.source": path}


@given(st.text(alphabet="ab1,.=()[]{}$'\"\\ -é", max_size=12))
def test_any_value_parses_or_is_refused_by_name(text):
    try:
        assert list(parse([f"key={text}"])) == ["key"]
    except UserError as error:
        assert "key" in str(error)


def test_a_run_folder_does_not_hide_the_shipped_sweep_of_its_name(cli, photos):
    words = ("sweep", "ddpg", photos(2), *cli.quick, "schedule.steps=2", "sweep.objective=psnr")
    words += ("task=sr", "task.sigma_y=0", "--out", "ddpg")
    Path("ddpg").mkdir()
    cli(*words, "sweep.trials=3")
    cli(*words, "sweep.trials=4")
    assert len(Path("ddpg/trials.csv").read_text().splitlines()) == 1 + 4
