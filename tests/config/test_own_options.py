"""Hydra's --config-dir, and values that are given per step."""

import shutil
from pathlib import Path

import pytest
import torch

import nfcds
from nfcds.config.resolving import resolve
from nfcds.config.rows import shipped_table

FILES = {
    "filter/ring": "_target_: own_ring.Ring\ninner: 30",
    "filter/named": "name: named\n_target_: own_ring.Ring\ninner: 30",
    "filter/soft": "defaults: [flat]\nalpha: 0.05\nr_thresh: ${filter.alpha}",
    "filter/copied": "name: mine\n_target_: nfcds.sampling.filters.NFCDS\nr_thresh: 50",
    "schedule/longer": "defaults: [perceptual]\nname: longer\nsteps: 30",
    "task/double": "defaults: [sr]\nscale: 2",
    "setup/lab": "# @package _global_\ndefaults: [{override /method: ddpg}]\nseed: 5",
    "experiment/one": "# @package _global_\ndefaults: [{override /filter: soft}]\ndata: {size: 16}",
    "filter/broken": "a: [",
    "filter/typo": "defaults: [nfcds]\nalfa: 1",
    "method/ddpg": "zeta: 1",
}


@pytest.fixture(autouse=True)
def _conf(root, _own_folder):
    for name, text in FILES.items():
        Path("conf", name).parent.mkdir(parents=True, exist_ok=True)
        Path(f"conf/{name}.yaml").write_text(text)
    shutil.copy(root / "examples/my_filter.py", "own_ring.py")


@pytest.mark.parametrize(
    ("own", "spelt_out"),
    [
        ("filter=ring", "filter._target_=own_ring.Ring filter.inner=30"),
        ("filter=named filter.inner=9", "filter._target_=own_ring.Ring filter.inner=9"),
        ("filter=soft", "filter=flat filter.alpha=0.05 filter.r_thresh=0.05"),
        ("filter=copied", "filter.r_thresh=50"),
        ("schedule=longer", "schedule=perceptual schedule.steps=30"),
        ("task=double", "task.scale=2"),
        ("setup=lab", "method=ddpg seed=5"),
        ("+experiment=one", "filter=flat filter.alpha=0.05 filter.r_thresh=0.05 data.size=16"),
    ],
)
def test_an_option_of_ones_own_is_its_settings(cli, own, spelt_out):
    for command in ("evaluate", "restore"):
        found = cli(command, "--config-dir", "conf", *own.split(), "--cfg", "job").out
        assert found == cli(command, *spelt_out.split(), "--cfg", "job").out


def test_it_works_in_files_and_its_changes_are_noticed(cli):
    Path("e.yaml").write_text("rows: {a: [], b: [filter=ring]}")
    words = ("experiment", "e.yaml", *cli.quick, "--config-dir", "conf", "--out", "e")
    assert "filter=own_ring.Ring" in cli(*words).out
    Path("conf/filter/ring.yaml").write_text("_target_: own_ring.Ring\ninner: 31")
    assert "filter.inner was 30.0, now 31.0" in cli.refuses(*words)


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("filter=broken", "conf/filter/broken.yaml"),
        ("filter=typo", "filter.alfa is not a setting"),
        ("method=ddpg", "name of a built-in option"),
        ("filter=rign", "unknown filter"),
        ("filter.r_thresh=[1,2,3]", "one for each of the 5 calls"),
        ("filter.alpha=[1,-1]", "filter.alpha must be positive"),
        ("schedule.v_start=[1,2]", "holds for the whole run"),
        ("schedule.v=[1,0.5]", "each of the schedule.steps=5"),
    ],
)
def test_a_mistake_is_one_line(cli, word, cause):
    assert cause in cli.refuses("evaluate", "prior=gaussian", "--config-dir", "conf", word)


def restore(*words, **more):
    y = torch.rand(3, 8, 8, generator=torch.Generator().manual_seed(0))
    return nfcds.restore(y, *words, prior="gaussian", sigma_y=0.05, **more)


def test_a_radius_is_a_number_a_list_or_a_function():
    sloped = restore("filter.r_thresh=60", "filter.r_slope=-40")
    for radius in ([60, 52, 44, 36, 28], [60, 28], lambda position: 60 - 40 * position):
        torch.testing.assert_close(restore(filter={"r_thresh": radius, "r_slope": 0}), sloped)


@pytest.mark.parametrize("key", ["method.mu", "filter.gain", "schedule.rebound"])
def test_each_step_gets_its_own_value(key):
    constant = restore(f"{key}=0.5")
    assert torch.equal(restore(f"{key}=[0.5,0.5,0.5,0.5,0.5]"), constant)
    assert not torch.allclose(restore(f"{key}=[0.5,0.5,0.9,0.5,0.5]"), constant, atol=1e-3)


def test_the_levels_may_be_listed():
    listed = restore("schedule.steps=3", "schedule.v=[0.8,0.4,0.2]")
    assert torch.equal(
        listed,
        restore(
            "schedule.steps=3", "schedule.v_start=0.8", "schedule.v_end=0.2", "schedule.curve=1"
        ),
    )


def test_every_tuned_row_is_signed_and_reached():
    table = shipped_table()
    for row in table:
        assert row.made_by.source or row.made_by.command or "method" not in row.when
        first = {
            key: value[0] if isinstance(value, list) else value for key, value in row.when.items()
        }
        if "method" in row.when:
            level = {"task.sigma_y": min(row.sigma_y)} if row.sigma_y else {}
            found = resolve({"prior": "gaussian"} | first | level).row
            assert (found.set, found.sigma_y) == (row.set, row.sigma_y), row.when
