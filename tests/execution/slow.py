"""A filter that takes time without using a core, notes who works, and can be made to fail."""

import os
import signal
import time
from pathlib import Path

from nfcds.errors import UserError


class Slow:
    """`seconds` is per step and per 32 × 32 pixels. Task `failing` fails in the way `how`."""

    def __init__(self, seconds: float = 0.1, failing: int = -1, how: str = "") -> None:
        self.seconds, self.failing, self.how = seconds, failing, how

    def __call__(self, noise, step):
        rank = int(os.environ.get("SLURM_PROCID", os.environ.get("RANK", 0)))
        if rank == self.failing:
            Path("failed").touch()
            if self.how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise (UserError if self.how == "refuse" else KeyError)("this is the cause")
        start = time.time()
        time.sleep(self.seconds * noise[:, 0].numel() / 32**2)
        with Path("work.log").open("a") as log:
            print(rank, os.getpid(), start, time.time(), file=log)
        return noise
