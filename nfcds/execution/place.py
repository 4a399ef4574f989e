"""Which task this process is, if a launcher has started several for one command."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

BINDINGS = ("SLURM_TRES_BIND", "SLURMD_TRES_BIND")  # set by --gpus-per-task and --gpu-bind


@dataclass(frozen=True)
class Place:
    """Attributes:
    local_rank: Among the `local_size` tasks on this machine.
    launch: The same in all tasks of one launch, and in no other launch of the moment.
    owns_gpus: Whether the GPUs that it sees are its own, and not the whole machine's.
    """

    rank: int = 0
    size: int = 1
    local_rank: int = 0
    local_size: int = 1
    launch: str = ""
    owns_gpus: bool = False

    def share(self, count: int) -> range:
        """This task's part of a machine's `count` workers. Every task has at least one."""
        count, tasks = max(count, self.local_size), self.local_size
        return range(count * self.local_rank // tasks, count * (self.local_rank + 1) // tasks)


def place() -> Place:
    """The innermost launcher counts: `srun torchrun …` is torchrun's launch."""
    env = os.environ
    if "TORCHELASTIC_RUN_ID" in env:
        names = ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE")
        rank, size, local_rank, local_size = (int(env[name]) for name in names)
        launch = f"{env['TORCHELASTIC_RUN_ID']} {env.get('MASTER_ADDR')} {env.get('MASTER_PORT')}"
        return Place(rank, size, local_rank, local_size, launch)
    if "SUBMITIT_LOCAL_GLOBALID" in env:
        rank, size = int(env["SUBMITIT_LOCAL_GLOBALID"]), int(env["SUBMITIT_LOCAL_NTASKS"])
        return Place(rank, size, rank, size, env["SUBMITIT_LOCAL_JOB_ID"])
    # Only srun sets this. A batch script or salloc's shell is one process, whatever SLURM_NTASKS.
    if int(env.get("SLURM_STEP_NUM_TASKS", 1)) > 1 and not _typed_in_a_step():
        size = int(env["SLURM_STEP_NUM_TASKS"])
        return Place(
            int(env["SLURM_PROCID"]),
            size,
            int(env["SLURM_LOCALID"]),
            len(env["SLURM_GTIDS"].split(",")),
            " ".join(env.get(f"SLURM_{name}", "") for name in ("JOB_ID", "STEP_ID")),
            owns_gpus=any("gpu" in env.get(name, "") for name in BINDINGS),
        )
    return Place()


def first_task_only[Call: Callable[..., Any]](call: Call) -> Call:
    """For a call that has no work to share. The other tasks get None."""

    @wraps(call)
    def guarded(*words: Any, **keywords: Any) -> Any:
        return None if place().rank else call(*words, **keywords)

    return cast(Call, guarded)


def scheduled_job() -> str:
    """The name that a job keeps when it is requeued or restarted, or "" outside any."""
    elastic = os.environ.get("TORCHELASTIC_RUN_ID", "")
    return f"{os.environ.get('SLURM_JOB_ID', '')} {elastic}".strip()


def is_restarted() -> bool:
    counts = ("SLURM_RESTART_COUNT", "TORCHELASTIC_RESTART_COUNT")
    return any(int(os.environ.get(name) or 0) for name in counts)


def _typed_in_a_step() -> bool:
    """In the shell of `srun -n 4 --pty bash`, whose other tasks run nothing."""
    ours = os.environ.get("SLURM_TASK_PID") == str(os.getpid())
    return "SLURM_PTY_PORT" in os.environ and not ours and bool(sys.stdin and sys.stdin.isatty())
