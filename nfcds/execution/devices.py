"""Which devices `trainer.accelerator` and `trainer.devices` mean, without importing Lightning."""

import os
from collections.abc import Mapping
from typing import Any

import torch

from nfcds.errors import require, suggest

ACCELERATORS = ("auto", "cpu", "gpu", "cuda", "mps")


def devices(trainer: Mapping[str, Any]) -> list[torch.device]:
    kind, wanted = str(trainer["accelerator"]), trainer["devices"]
    require(kind in ACCELERATORS, f"unknown trainer.accelerator: {suggest(kind, ACCELERATORS)}")
    present = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    if kind == "cpu" or (kind == "auto" and not present):
        count = 1 if wanted in ("auto", -1) else wanted
        require(type(count) is int and count > 0, f"trainer.devices={wanted} is no count of CPUs")
        return [torch.device("cpu")] * count

    require(
        present and kind in ("auto", "gpu", present.type),
        f"trainer.accelerator={kind}, but this machine has no such device",
    )
    assert present
    have = range(torch.accelerator.device_count())
    chosen = have if wanted in ("auto", -1) else range(wanted) if type(wanted) is int else wanted
    require(
        chosen and all(index in have for index in chosen),
        f"trainer.devices={wanted}, but this machine has {len(have)}",
    )
    return [torch.device(present.type, index) for index in chosen]


def worker_devices(trainer: Mapping[str, Any]) -> list[torch.device]:
    """For sweeps and experiments, whose workers would ignore Lightning's other settings."""
    for key in trainer:
        require(
            key in ("accelerator", "devices"),
            f"trainer.{key} does not apply here: only trainer.accelerator and trainer.devices do",
        )
    return devices(trainer)


def launched_rank() -> int | None:
    """This process's rank if torchrun or srun started several for one command."""
    if "TORCHELASTIC_RUN_ID" in os.environ:
        return int(os.environ["RANK"])
    if int(os.environ.get("SLURM_STEP_NUM_TASKS", 1)) > 1:
        return int(os.environ["SLURM_PROCID"])
    return None
