"""Killing and resuming sweeps. `make test-postgres` runs those that need a server."""

import os
import time
from pathlib import Path

import pandas as pd
import pytest

DATABASE = os.environ.get("NFCDS_TEST_POSTGRES")
needs_server = pytest.mark.skipif(not DATABASE, reason="run by `make test-postgres`")


@pytest.fixture
def sweep(cli, photos):
    slow = ("schedule.steps=60", "sweep.objective=psnr", "sweep.trials=12")
    return ("sweep", photos(4), *cli.quick, *slow)


def kill_after(process, trials):
    seen = (line for line in process.stdout if " #" in line)
    for _ in range(trials):
        next(seen)
    time.sleep(0.1)
    process.kill()
    process.communicate()


def assert_finished(out, count):
    table = pd.read_csv(f"{out}/trials.csv")
    assert list(table["number"]) == list(range(count))
    assert set(table["state"]) <= {"COMPLETE", "PRUNED"}
    assert not table.duplicated(["filter.r_thresh", "filter.alpha"]).any()


def test_a_killed_sweep_ends_with_exactly_its_trials(cli, sweep):
    words = (*sweep, "--out", "s")
    kill_after(cli.start(*words, "sweep.workers=2"), 3)
    with Path("s/.nfcds/journal.log").open("a") as journal:
        journal.write('{"op_code": 4, "wor')
    cli(*words)
    assert_finished("s", 12)
    cli(*words, "sweep.trials=14")
    assert_finished("s", 14)

    assert "schedule.steps was 60" in cli.refuses(*words, "schedule.steps=9")
    assert "sweep.objective was psnr" in cli.refuses(*words, "sweep.objective=ssim")
    Path("photos/03.png").unlink()
    assert "the image 03 is missing" in cli.refuses(*words)


@needs_server
def test_separate_commands_share_a_database_and_survive_a_kill(cli, sweep):
    words = (*sweep, f"sweep.storage={DATABASE}", "wandb.mode=offline", "--out")
    first, second = cli.start(*words, "s"), cli.start(*words, "s")
    kill_after(first, 1)
    second.kill()
    second.communicate()

    commands = [cli.start(*words, out) for out in ("s", "s", "elsewhere")]
    outputs = [command.communicate(timeout=300)[0] for command in commands]
    assert [command.returncode for command in commands] == [0, 0, 0], outputs
    assert_finished("s", 12)
    assert Path("s/trials.csv").read_text() == Path("elsewhere/trials.csv").read_text()
    assert len(list(Path("s/wandb").glob("offline-run-*"))) == 12 + 1  # and the winner

    outputs.append(cli(*words, "s", "sweep.trials=14").out)
    assert_finished("s", 14)
    assert "seed was 0" in cli.refuses(*words, "s", "seed=1")
    cli(*words, "s", "sweep.trials=3", "--overwrite")
    assert_finished("s", 3)

    password = DATABASE.split(":")[2].split("@")[0]
    outputs.append(cli(*words, "s", "--cfg", "job").out)
    saved = [path.read_bytes() for path in Path().rglob("*") if path.is_file()]
    assert not any(password.encode() in text for text in (*saved, *map(str.encode, outputs)))


@needs_server
def test_a_wrong_password_is_one_line_without_it(cli, sweep):
    line = cli.refuses(*sweep, f"sweep.storage={DATABASE.replace(':secret', ':wrong')}")
    assert "authentication failed" in line and ":wrong" not in line


def test_an_address_that_cannot_be_used_is_not_repeated(cli, sweep):
    assert "hunter2" not in cli.refuses(*sweep, "sweep.storage=mysql://me:hunter2@127.0.0.1/x")
