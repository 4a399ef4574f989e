"""Which devices are this task's, by `trainer.accelerator` and `trainer.devices`."""

from collections.abc import Mapping
from typing import Any

import torch

from nfcds.errors import require, suggest
from nfcds.execution.gpus import refuse_an_unusable_gpu, require_kernels
from nfcds.execution.place import place

ACCELERATORS = ("auto", "cpu", "gpu", "cuda", "mps")
ALL = ("auto", -1)


def check_request(trainer: Mapping[str, Any]) -> None:
    """What can be refused without a look at the machine, as on a login node."""
    kind, wanted = str(trainer["accelerator"]), trainer["devices"]
    require(kind in ACCELERATORS, f"unknown trainer.accelerator: {suggest(kind, ACCELERATORS)}")
    listed = isinstance(wanted, list) and wanted and all(type(index) is int for index in wanted)
    require(
        wanted in ALL or listed or (type(wanted) is int and wanted > 0),
        f"trainer.devices={wanted} is no count, list of indices or auto",
    )


def devices(trainer: Mapping[str, Any], workers: int = 0) -> list[torch.device]:
    """One for each of this task's workers. Counts are per machine, whose tasks share them out.

    There are as many workers as `trainer.devices` names, or else `workers`, which take the
    devices in turn.
    """
    check_request(trainer)
    kind, wanted, here = _kind(str(trainer["accelerator"])), trainer["devices"], place()
    if kind == "cpu":
        require(not isinstance(wanted, list), f"trainer.devices={wanted} is no count of CPUs")
        return [torch.device("cpu")] * len(here.share(workers or (1 if wanted in ALL else wanted)))

    have = range(torch.accelerator.device_count())
    usable = wanted if isinstance(wanted, list) else have
    every = len(usable) * (here.local_size if here.owns_gpus else 1)
    mine = here.share(workers or (wanted if type(wanted) is int and wanted > 0 else every))
    require(
        set(usable) <= set(have) and (workers or len(mine) <= len(usable)),
        f"trainer.devices={wanted}, but this {'task' if here.size > 1 else 'machine'} has "
        f"{len(have)}",
    )
    chosen = [torch.device(kind, usable[i % len(usable)]) for i in mine]
    for device in chosen:
        require_kernels(device)
    return chosen


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else device.type


def _kind(asked: str) -> str:
    if asked == "cpu":
        return asked
    present = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    if not present and asked != "mps":
        refuse_an_unusable_gpu()
    require(
        asked == "auto" or (present and asked in ("gpu", present.type)),
        f"trainer.accelerator={asked}, but this machine has no such device",
    )
    return present.type if present else "cpu"
