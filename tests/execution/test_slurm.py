"""Launches under a real SLURM of two nodes. `make test-slurm` runs these."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

pytestmark = pytest.mark.skipif(
    not os.environ.get("NFCDS_TEST_SLURM"), reason="run by `make test-slurm`"
)

NFCDS = (sys.executable, "-m", "nfcds")
RECIPE = ("prior=gaussian", "metrics.lpips=none", "trainer.accelerator=cpu", "schedule.steps=2")
SLOW = (*RECIPE, "filter._target_=slow.Slow", "batch_size=1")


@pytest.fixture(autouse=True)
def _cluster(monkeypatch):
    shutil.copy(Path(__file__).with_name("slow.py"), ".")
    Path("bin").mkdir()
    Path("bin/nfcds").write_text(f'#!/bin/sh\nexec {shlex.join(NFCDS)} "$@"\n')
    Path("bin/nfcds").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")
    yield
    subprocess.run(["scancel", "--signal=KILL", "--full", "--user=root"])


def run(*words, status=0):
    done = subprocess.run(
        list(map(str, words)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=200,
    )
    assert bool(done.returncode) == bool(status), done.stdout
    return done.stdout


def until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline, [p.read_text() for p in Path().glob("*.out")]
        time.sleep(0.3)


def work():
    return pd.read_csv("work.log", sep=" ", names=["rank", "pid", "start", "end"])


def results(out):
    return {path: path.stat().st_mtime_ns for path in Path(out).rglob("results/*.json")}


def preempt():
    run("srun", "--partition=urgent", "--nodes=2", "--exclusive", "true")


def test_uneven_images_keep_two_tasks_busy_and_give_one_process_s_pixels(cli, photos, pixels, cat):
    cat.resize((128, 80), Image.Resampling.LANCZOS).save(photos(12) / "large.png")
    words = ("evaluate", "photos", *SLOW, "--out")
    output = run("srun", "-n", 2, "nfcds", *words, "two", "filter.seconds=0.5")
    assert output.count("Pictures are in") == 1 and "evaluate on 2 × cpu, in float32" in output
    busy = (work()["end"] - work()["start"]).groupby(work()["rank"]).sum()
    assert len(busy) == 2 and busy.max() <= 1.15 * busy.sum() / 2

    cli(*words, "one", "filter.seconds=0")
    for file in Path("one/images").iterdir():
        assert (pixels(file) == pixels("two/images" / Path(file.name))).all()
    assert not list(Path("two").glob(".nfcds-*"))


def test_an_experiment_spreads_over_nodes_inside_salloc(cli, photos, pixels):
    Path("e.yaml").write_text(json.dumps({"rows": {"a": [], "b": ["method=ddpg"]}}))
    words = ("experiment", "e.yaml", photos(4), *SLOW, "filter.seconds=0.4", "--out")
    run("salloc", "-N", 2, "-n", 2, "--gpus-per-task=1", "srun", "nfcds", *words, "two")
    assert set(work()["rank"]) == {0, 1}
    cli(*words, "one")
    cells = [path.relative_to("one") for path in Path("one").glob("cells/*/*/*/images")]
    assert len(cells) == 2 and all((pixels("one" / c) == pixels("two" / c)).all() for c in cells)


def test_a_sweep_in_a_batch_job_has_several_workers_in_a_task_per_node(photos):
    search = ("sweep.objective=psnr", "sweep.trials=8", "sweep.workers=2")
    Path("s.yaml").write_text("space: {method.mu: {low: 0.5, high: 1.2}}")
    line = ("srun", "nfcds", "sweep", "s.yaml", photos(2), *SLOW, "filter.seconds=1.5", *search)
    script = shlex.join(map(str, (*line, "--out", "s")))
    run("sbatch", "-N", 2, "--ntasks-per-node=1", "--wrap", script)
    until(lambda: not run("squeue", "-h"))
    trials = pd.read_csv("s/trials.csv")
    assert list(trials["number"]) == list(range(8)) and set(trials["state"]) == {"COMPLETE"}
    assert set(work()["rank"]) == {0, 1} and work()["pid"].nunique() >= 3


@pytest.mark.parametrize(
    ("failing", "how", "told"),
    [
        (1, "refuse", "nfcds: this is the cause"),
        (0, "crash", "KeyError: "),
        (1, "kill", "task 1 ended"),
    ],
)
def test_a_failure_in_one_task_ends_all(photos, failing, how, told):
    words = (
        photos(4),
        *SLOW,
        "filter.seconds=100",
        f"filter.failing={failing}",
        f"filter.how={how}",
    )
    output = run("srun", "-n", 2, "nfcds", "evaluate", *words, status=1)
    assert output.count(told) == 1 and ("Traceback" in output) == (how == "crash")
    assert time.time() - Path("failed").stat().st_mtime < 15


def test_a_refusal_frees_every_task(cli, photos):
    words = ("evaluate", photos(1), *RECIPE, "--out", "run")
    cli(*words)
    start = time.monotonic()
    output = run("srun", "-n", 2, "nfcds", *words, "seed=1", status=1)
    assert time.monotonic() - start < 30
    assert len(re.findall("^nfcds: ", output, re.MULTILINE)) == 1 and "seed was 0, now 1" in output


def test_tasks_with_different_commands_are_refused():
    line = f"nfcds evaluate {shlex.join(RECIPE)} seed=$SLURM_PROCID"
    assert "given different commands" in run("srun", "-n", 2, "sh", "-c", line, status=1)


def test_the_example_goes_on_after_it_is_preempted(cli, photos, pixels, root):
    words = (photos(12), *SLOW, "filter.seconds=1", "--overwrite", "--out")
    job = run(
        "sbatch",
        "--parsable",
        "--ntasks-per-node=1",
        root / "examples/evaluate.sbatch",
        *words,
        "run",
    )
    until(lambda: len(results("run")) >= 4)
    preempt()
    done = results("run")
    assert 4 <= len(done) < 12
    until(lambda: not run("squeue", "-h", "-j", job.strip()))
    assert "Restarts=1" in run("scontrol", "show", "job", job.strip())
    assert done.items() < results("run").items() and len(pd.read_csv("run/metrics.csv")) == 12
    cli("evaluate", *words, "whole", "filter.seconds=0")
    assert np.array_equal(pixels("run/images"), pixels("whole/images"))


def test_submitit_s_job_of_two_tasks_goes_on_after_it_is_preempted(cli, photos):
    launcher = ("hydra/launcher=submitit_slurm", "hydra.launcher.tasks_per_node=2")
    words = (photos(8), *SLOW, "filter.seconds=1", "-m", *launcher, "--out", "m")
    process = cli.start("evaluate", *words)
    until(lambda: len(results("m")) >= 2 or process.poll() is not None)
    preempt()
    done = results("m")
    output, _ = process.communicate(timeout=200)
    assert process.returncode == 0 and "Ran on cpu, in float32" in output, output
    assert done.items() < results("m").items() and len(pd.read_csv("m/job/metrics.csv")) == 8
    assert set(work()["rank"]) == {0, 1}
