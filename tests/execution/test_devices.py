"""Which device a task gets, and what is said of a GPU that cannot be used. GPUs are mocked."""

import json
import os
import subprocess
import sys
from pathlib import Path

import filelock
import pytest
import torch

import nfcds
from nfcds.errors import UserError
from nfcds.execution.devices import devices
from nfcds.priors.gaussian import GaussianPrior
from nfcds.priors.unet import UNetPrior

BUILT = ["sm_75", "sm_80", "sm_90", "compute_90"]


@pytest.fixture
def gpus(monkeypatch):
    def have(count, capability=(8, 6)):
        monkeypatch.setattr(torch.accelerator, "is_available", lambda: True)
        monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda: torch.device("cuda"))
        monkeypatch.setattr(torch.accelerator, "device_count", lambda: count)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "Tesla V100")
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: BUILT)

    return have


def chosen(wanted=1, workers=0):
    return [device.index for device in devices({"accelerator": "auto", "devices": wanted}, workers)]


@pytest.mark.parametrize(
    ("tasks", "seen", "bound", "wanted", "workers", "expected"),
    [
        (4, 4, False, 1, 0, [[0], [1], [2], [3]]),  # --ntasks-per-node=4 --gpus-per-node=4
        (4, 4, False, 4, 0, [[0], [1], [2], [3]]),
        (4, 4, False, 1, 1, [[0], [1], [2], [3]]),  # the same for a sweep
        (2, 1, True, 1, 0, [[0], [0]]),  # --gpus-per-task=1
        (2, 2, True, "auto", 0, [[0, 1], [0, 1]]),
        (2, 4, False, "auto", 0, [[0, 1], [2, 3]]),
        (1, 4, False, 4, 0, [[0, 1, 2, 3]]),  # a task per node
        (1, 2, False, 1, 3, [[0, 1, 0]]),
        (2, 4, False, [1, 3], 0, [[1], [3]]),
    ],
)
def test_the_tasks_of_a_node_share_its_gpus(
    gpus, monkeypatch, tasks, seen, bound, wanted, workers, expected
):
    gpus(seen)
    found = []
    for local in range(tasks):  # on the second of two nodes
        step = {"STEP_NUM_TASKS": 2 * tasks, "PROCID": tasks + local, "LOCALID": local}
        step |= {"GTIDS": ",".join(map(str, range(tasks, 2 * tasks)))}
        for name, value in (step | ({"TRES_BIND": "gres/gpu:per_task:1"} if bound else {})).items():
            monkeypatch.setenv(f"SLURM_{name}", str(value))
        found.append(chosen(wanted, workers))
    assert found == expected


def test_more_gpus_than_there_are_and_one_without_kernels_are_refused(gpus):
    gpus(2)
    for wanted in (3, [2]):
        with pytest.raises(UserError, match="this machine has 2"):
            chosen(wanted)
    gpus(1, (12, 0))  # runs the PTX
    assert chosen() == [0]
    gpus(1, (7, 0))
    with pytest.raises(UserError, match=r"no kernels for the Tesla V100 \(sm_70\).*an older CUDA"):
        chosen()


@pytest.mark.parametrize(
    ("answer", "status", "cuda", "told"),
    [
        ("Tesla T4, 535.1", 0, "13.0", "driver 535.1: install a newer driver"),
        ("Tesla T4, 535.1", 0, None, "install a CUDA build"),
        ("Failed to initialize NVML: Driver/library version mismatch", 18, "13.0", "restart"),
        ("No devices were found", 6, "13.0", ""),
    ],
)
def test_a_gpu_that_torch_cannot_see_is_an_error(cli, monkeypatch, answer, status, cuda, told):
    Path("nvidia-smi").write_text(f"#!/bin/sh\necho '{answer}'\nexit {status}\n")
    Path("nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(torch.version, "cuda", cuda)
    assert chosen() == [None]  # hidden on purpose
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    assert devices({"accelerator": "cpu", "devices": 1})
    assert told in cli.refuses("evaluate", *cli.quick) if told else chosen() == [None]
    assert not Path("runs").exists()


def test_a_run_records_its_device_and_keeps_its_precision_on_another(
    cli, photos, tiny_unet, monkeypatch
):
    words = ("evaluate", photos(2, 16), f"prior.source={tiny_unet}", "metrics.lpips=none")
    words += ("schedule.steps=1", "--out", "run")
    used, predict = [], UNetPrior._as_noise
    monkeypatch.setattr(
        UNetPrior, "_as_noise", lambda p, *a: used.append(p.dtype) or predict(p, *a)
    )
    with monkeypatch.context() as gpu:
        gpu.setattr("nfcds.jobs.hardware.auto_precision", lambda _: "float16")
        gpu.setattr("nfcds.execution.workers.device_name", lambda _: "Tesla T4")
        assert "Ran on Tesla T4, in float16." in cli(*words, "data.limit=1").err
    assert "Ran on Tesla T4 and cpu, in float16." in cli(*words).err
    summary = json.loads(Path("run/summary.json").read_text())
    assert (summary["device"], summary["precision"]) == ("Tesla T4 and cpu", "float16")
    assert set(used) == {torch.float16}
    assert "Ran on cpu, in float32." in cli(*words, "--overwrite").err and used[-1] == torch.float32


def test_tf32_is_off_during_the_work_alone():
    seen = []

    def noting(noise, step):
        seen.append(torch.backends.cudnn.allow_tf32)
        return noise

    nfcds.restore(torch.rand(3, 8, 8), "sr", prior="gaussian", steps=2, filter=noting)
    nfcds.evaluate("prior=gaussian", "metrics.lpips=none", steps=2, filter=noting)
    assert len(seen) > 1 and not any(seen) and torch.backends.cudnn.allow_tf32


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
        RuntimeError("MPS backend out of memory (MPS allocated: 17.00 GB)"),
        RuntimeError("Invalid buffer size: 18.00 GB"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 1 bytes"),
        MemoryError(),
    ],
)
def test_running_out_of_memory_in_python_halves_the_batch(monkeypatch, error):
    images, settings = torch.rand(4, 3, 8, 8), {"prior": "gaussian", "steps": 2, "sigma_y": 0}
    expected, predict = nfcds.restore(images, "sr", **settings), GaussianPrior.predict

    def cramped(self, x, t):
        if len(x) > 1:
            raise error
        return predict(self, x, t)

    monkeypatch.setattr(GaussianPrior, "predict", cramped)
    torch.testing.assert_close(nfcds.restore(images, "sr", **settings), expected, atol=1e-5, rtol=0)


def test_lightning_s_settings_reach_every_command_and_no_foreign_checkpoint_does(cli, monkeypatch):
    monkeypatch.setenv("SLURM_NTASKS", "1")  # a batch job
    torch.save({"state_dict": {"theirs": torch.ones(1)}}, "hpc_ckpt_1.ckpt")
    seen = set()

    def noting(noise, step):
        seen.add(torch.is_autocast_enabled("cpu"))
        return noise

    words = (*cli.quick, "schedule.steps=2", "trainer.precision=bf16-mixed", {"filter": noting})
    run = nfcds.evaluate(*words, "batch_size=1")
    assert run.summary["precision"] == "float32 under Lightning's bf16-mixed" and seen == {True}

    monkeypatch.setenv("WORLD_SIZE", "1")  # which Lightning deletes
    fit = (*cli.quick, "schedule.steps=2", "fit.iterations=2", "data.limit=2")
    plain = nfcds.fit(*fit, out="plain")
    looped = nfcds.fit(*fit, "trainer.benchmark=false", out="looped")
    assert plain.trials.equals(looped.trials) and os.environ["WORLD_SIZE"] == "1"


def test_a_restarted_job_overwrites_only_if_it_has_not_yet(cli, monkeypatch):
    def written(job, restarts):
        monkeypatch.setenv("SLURM_JOB_ID", job)
        monkeypatch.setenv("SLURM_RESTART_COUNT", restarts)
        cli("evaluate", *cli.quick, "data.limit=1", "--out", "run", "--overwrite")
        return json.loads(Path("run/.nfcds/run.json").read_text())["id"]

    first = written("7", "0")
    assert written("7", "1") == first and written("8", "1") != first


def test_output_in_a_legacy_code_page_does_not_fail_and_restore_needs_no_lightning(photos):
    script = (
        "import atexit, sys; from nfcds.cli.main import main; "
        "atexit.register(lambda: print({'pytorch_lightning', 'torchmetrics', 'wandb', 'optuna'}"
        " & set(sys.modules))); main()"
    )
    command = [sys.executable, "-c", script, "restore", photos(1, 8), "prior=gaussian"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, capture_output=True, encoding="cp1252", env=environment)
    assert done.returncode == 0 and "Pictures are in" in done.stdout, done.stderr
    assert done.stdout.endswith("set()\n")


def test_a_lock_that_is_a_marker_file_is_named(cli):
    Path("run/.nfcds").mkdir(parents=True)
    with filelock.FileLock("run/.nfcds/lock"):
        Path("run/.nfcds/lock").write_text("4242\nanother-node\n")
        line = cli.refuses("evaluate", *cli.quick, "--out", "run")
    assert line.endswith("if it has died, delete run/.nfcds/lock")


def test_only_the_first_task_writes_a_report(cli, monkeypatch):
    cli("evaluate", *cli.quick, "data.limit=1", "--out", "run")
    for name, value in {"STEP_NUM_TASKS": 2, "PROCID": 1, "LOCALID": 1, "GTIDS": "0,1"}.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    assert not cli("report", "run", "--out", "page.html").out and not Path("page.html").exists()


def test_a_quoted_format_version_is_named_as_such(cli):
    Path("best.yaml").write_text('format_version: "2"')
    assert "without quotes" in cli.refuses("evaluate", *cli.quick, "--preset", "best.yaml")
