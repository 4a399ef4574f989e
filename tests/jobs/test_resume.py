import errno
import os
import random
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

from nfcds.runs.folder import RunFolder


def wait_for(pattern, count, process):
    deadline = time.monotonic() + 200
    while len(list(Path().glob(pattern))) < count and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("command", [["evaluate"], ["experiment", "table3"]], ids=" ".join)
def test_a_killed_run_ends_with_the_pixels_of_an_unbroken_one(cli, photos, pixels, command):
    words = (*command, photos(12), *cli.quick, "schedule.steps=30", "batch_size=1", "--out")
    moments = random.Random(0)
    for count in sorted(moments.sample(range(1, 10), 2)):
        process = cli.start(*words, "broken")
        wait_for("broken/**/images/*.png", count, process)
        time.sleep(moments.random() / 20)
        process.kill()
        process.communicate()
    done = {path: path.stat().st_mtime_ns for path in Path("broken").rglob("results/*.json")}
    assert done and not list(Path("broken").glob("*.csv"))
    cli(*words, "broken")
    cli(*words, "whole")
    assert done == {path: path.stat().st_mtime_ns for path in done}
    for folder in Path("whole").rglob("images"):
        assert np.abs(pixels(folder) - pixels("broken" / folder.relative_to("whole"))).max() <= 1


def test_sigterm_ends_every_process(cli, photos):
    words = (photos(12), *cli.quick, "schedule.steps=1000", "batch_size=1", "trainer.devices=2")
    process = cli.start("evaluate", *words, "trainer.accelerator=cpu", "--out", "run")
    wait_for("run/images/*.png", 1, process)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGTERM)
    output, _ = process.communicate()  # returns once no child holds the pipe
    assert process.returncode == 130 and "Traceback" not in output
    assert len(children) >= 2 and len(list(Path("run/images").iterdir())) < 12


def test_a_full_disk_gives_one_line_and_the_run_goes_on_later(cli, photos, monkeypatch):
    words = ("evaluate", photos(5), *cli.quick, "batch_size=1", "--out", "run")
    room = iter(range(14))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", fsync)
        assert "make room" in cli.refuses(*words)
    cli(*words)
    assert len(pd.read_csv("run/metrics.csv")) == 5


def test_changes_are_refused_by_name(cli, photos, root):
    shutil.copy(root / "examples/my_filter.py", "changing.py")
    words = ("evaluate", photos(3), *cli.quick, "filter._target_=changing.Ring", "--out", "run")
    cli(*words)
    cli(*words, "batch_size=2", "wandb.tags=[a]", "trainer.accelerator=cpu")
    assert "seed was 0, now 1" in cli.refuses(*words, "seed=1")
    assert "prior.variance was 0.25" in cli.refuses(*words, "prior.variance=1")
    assert "the image 02 is missing" in cli.refuses(
        *words[:1], "photos/00.png", "photos/01.png", *words[2:]
    )
    assert "`nfcds evaluate`" in cli.refuses("restore", *words[1:])
    shutil.copy("photos/00.png", "photos/01.png")
    assert "the image 01 has changed" in cli.refuses(*words)
    Path("changing.py").write_text(Path("changing.py").read_text() + "# edited")
    assert "the file of filter._target_" in cli.refuses(*words)


def test_the_users_own_files_are_never_touched(cli, photos):
    words = ("evaluate", photos(3), *cli.quick, "--out", "run")
    cli(*words)
    Path("run/images/mine.png").write_text("mine")
    cli(*words, "data.limit=1", "--overwrite")
    assert sorted(path.name for path in Path("run/images").iterdir()) == ["00.png", "mine.png"]

    before = (photos(1, folder="album") / "00.png").read_bytes()
    restore = ("restore", "photos", "prior=gaussian", "--overwrite", "--out")
    assert "00.png exists and is not this run's" in cli.refuses(*restore, "album")
    assert "lies in --out" in cli.refuses(*restore, "photos")
    assert Path("album/00.png").read_bytes() == before

    shutil.rmtree("photos")  # the refusal has not made the album look like a run's folder
    assert "Skipped 1 folder" in cli("evaluate", ".", *cli.quick, "--out", "all").err
    assert Path("all/images/album/00.png").exists()


def test_restore_takes_further_inputs_and_never_its_own_output(cli, photos):
    words = ("restore", photos(1, size=8), "prior=gaussian", "--out", "photos/restored")
    cli(*words)
    first = Path("photos/restored/00.png").stat().st_mtime_ns
    photos(2, size=8)
    cli(*words)
    assert sorted(p.name for p in Path("photos/restored").rglob("*.png")) == ["00.png", "01.png"]
    assert Path("photos/restored/00.png").stat().st_mtime_ns == first


def test_a_second_command_on_a_busy_folder_is_refused(cli):
    with RunFolder(Path("run")).locked():
        assert "another nfcds command" in cli.refuses("evaluate", *cli.quick, "--out", "run")
