"""Only bytes that nfcds wrote are removed or replaced."""

from pathlib import Path

import pandas as pd
import pytest

from nfcds.jobs.restoration import Restoration
from nfcds.priors.gaussian import GaussianPrior

RESTORE = ("prior=gaussian", "task=denoise", "--out", "out")


def pictures():
    return {path.name: path.read_bytes() for path in Path("out").glob("*.png")}


def test_redoing_one_photo_leaves_the_others(cli, photos, cat):
    cli("restore", photos(6), *RESTORE, "task.sigma_y=0.1")
    cat.save("out/01.png")
    before, one = pictures(), ("restore", "photos/03.png", *RESTORE, "task.sigma_y=0.3")
    assert "for 03, task.sigma_y was 0.1, now 0.3" in cli.refuses(*one)
    cli(*one, "--overwrite")
    assert [name for name in sorted(before) if pictures()[name] != before[name]] == ["03.png"]

    again = ("restore", "photos", *RESTORE, "task.sigma_y=0.1")
    assert "for 03, task.sigma_y was 0.3" in cli.refuses(*again)
    assert "01.png" in cli.refuses(*again, "--overwrite")
    Path("out/03.png").unlink()
    assert "Left alone 1 result" in cli(*again).err
    assert pictures() == before


def test_a_file_saved_where_a_stopped_run_was_to_write_survives(cli, photos, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(Restoration, "process", stop)
        assert cli.raw("restore", photos(2), *RESTORE).status == 130
    Path("out/01.png").write_text("mine")
    cli("restore", "photos/00.png", *RESTORE, "seed=1")
    assert "01.png exists" in cli.refuses("restore", "photos", *RESTORE, "seed=1")
    cli("evaluate", *cli.quick, "--out", "out", "--overwrite")
    assert pictures() == {"01.png": b"mine"}


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["evaluate"], "images/coffee.png"),
        (["evaluate"], "metrics.csv"),
        (["sweep", "sweep.objective=psnr", "sweep.trials=2"], "best.yaml"),
        (["experiment", "table3", "task=sr"], "table3.md"),
        (["experiment", "table3", "task=sr"], "cells/*/*/*/images/coffee.png"),
    ],
)
def test_an_edited_result_is_never_replaced(cli, words, name):
    words = (*words, *cli.quick, "schedule.steps=2", "--out", "out")
    cli(*words)
    edited = next(Path("out").glob(name))
    edited.write_text("edited")
    assert edited.name in cli.refuses(*words, "--overwrite")
    assert edited.read_text() == "edited" and Path("out/.nfcds/run.json").exists()


def test_a_report_replaces_only_a_report(cli):
    cli("evaluate", *cli.quick, "--out", "run")
    for _ in range(2):
        cli("report", "run", "--out", "page.html", "--overwrite")
    Path("page.html").write_text("mine")
    assert "no page of ours" in cli.refuses("report", "run", "--out", "page.html", "--overwrite")
    assert "change --out" in cli.refuses("report", "run", "--out", "run", "--overwrite")


@pytest.mark.parametrize("command", ["evaluate", "restore"])
def test_an_empty_result_or_a_cut_state_file_is_done_again(cli, photos, pixels, command):
    words = (command, photos(2), *cli.quick, "task.scale=2", "--out", "out")
    cli(*words)
    result = Path("out/images/00.png" if command == "evaluate" else "out/00.png")
    whole = pixels(result)
    result.write_bytes(b"")
    cli(*words)
    assert (pixels(result) == whole).all()

    for state in sorted(Path("out/.nfcds").rglob("*.json"), key=lambda p: p.name == "run.json"):
        state.write_bytes(state.read_bytes()[:1])
        if state.name == "run.json":
            assert "run.json is damaged" in cli.refuses(*words)
        cli(*words, *["--overwrite"] * (state.name == "run.json"))
        assert (pixels(result) == whole).all()


@pytest.mark.parametrize(
    "error", [MemoryError(), RuntimeError("DefaultCPUAllocator: can't allocate memory")]
)
def test_no_memory_on_the_cpu_is_one_line(cli, monkeypatch, error):
    def full(*_):
        raise error

    monkeypatch.setattr(GaussianPrior, "predict", full)
    assert "ran out of memory" in cli.refuses("evaluate", *cli.quick, "batch_size=1")
    monkeypatch.setattr("nfcds.data.datasets.Source.raster", full)
    assert "no memory is left" in cli.refuses("evaluate", *cli.quick)


def test_more_images_and_seeds_extend_a_run(cli, photos):
    Path("e.yaml").write_text("rows: {a: []}\nseeds: [0]")
    for command in (["evaluate"], ["experiment", "e.yaml"]):
        words = (*command, photos(3), *cli.quick, "--out", command[0])
        cli(*words, "data.limit=2")
        first = next(Path(command[0]).rglob("images/00.png"))
        written = first.stat().st_mtime_ns
        Path("e.yaml").write_text(
            "rows: {a: []}\nseeds: [0]"
            if len(command) == 1
            else "rows: {a: [], b: [filter=none]}\nseeds: [0, 1]"
        )
        cli(*words)
        assert first.stat().st_mtime_ns == written
        assert "the image 02 is missing" in cli.refuses(*words, "data.limit=2")
    assert list(pd.read_csv("experiment/results.csv")["images"]) == [3] * 4
    assert len(pd.read_csv("evaluate/metrics.csv")) == 3


def test_a_run_never_mixes_precisions(cli):
    words = ("evaluate", *cli.quick, "--out", "run")
    cli(*words)
    cli(*words, "trainer.precision=32")
    assert "trainer.precision was 32-true" in cli.refuses(*words, "trainer.precision=bf16-mixed")
