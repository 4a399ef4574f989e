"""Sending offline runs to W&B, from a thread and within time limits, until the first failure."""

import json
import logging
import os
import pickle
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from filelock import FileLock

from nfcds.errors import UserError, first_line, require
from nfcds.reports.offline_runs import copy_for_upload, run_id, sent_mark
from nfcds.runs.folder import RunFolder

log = logging.getLogger(__name__)

LOGIN_SECONDS = 20
UPLOAD_SECONDS = 40  # for a lot of runs, on top of the time that its bytes may take:
LEAST_BYTES_PER_SECOND = 200_000
LOT = 10  # runs, which are sent side by side
MOST_NEW_IDS = 20
DELETED = "previously created and deleted"  # W&B never takes the id of such a run again

_current: ContextVar[Uploader | None] = ContextVar("the command's uploader", default=None)


def unsent(folder: RunFolder) -> list[Path]:
    """The runs that were logged to the end, and that W&B is not known to have."""
    runs = sorted(folder.path.glob("wandb/offline-run-*"))
    whole = (run for run in runs if (folder.state / "wandb" / run_id(run)).exists())
    return [run for run in whole if not sent_mark(run).exists()]


def sync_command(folder: Path) -> str:
    return f"nfcds sync {shlex.quote(str(folder))}"


class Uploader:
    """Attributes:
    home: The address of the account's entity, once the login has been checked.
    failure: Why it has stopped trying, if it has.
    patience: A factor on the time limit of uploads.
    """

    def __init__(self) -> None:
        self.home, self.failure, self.patience = "", "", 1
        self._pool = ThreadPoolExecutor(1)
        unwanted = ("WANDB_SERVICE", "WANDB_MODE", "WANDB_SILENT")
        self._environment = {k: v for k, v in os.environ.items() if k not in unwanted}

    def log_in(self) -> None:
        if not self.home:
            with tempfile.TemporaryDirectory() as scratch:
                self.home = self._run(Path(scratch), LOGIN_SECONDS, "login")

    def send(self, folder: RunFolder) -> int:
        """Returns the number of runs. Commands that share the folder take turns."""
        count, deletions = len(unsent(folder)), Counter[Path]()
        while unsent(folder):
            with FileLock(folder.state / "wandb" / "upload.lock"):
                if lot := unsent(folder)[:LOT]:
                    ids = {run: run_id(run) + "r" * deletions[run] for run in lot}
                    deletions.update(self._send(folder, ids))
            require(max(deletions.values(), default=0) < MOST_NEW_IDS, f"its runs were {DELETED}")
        return count

    def save_workspace(self, view: Any) -> str:
        """Returns its address."""
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch, "view")).write_bytes(pickle.dumps(view))
            return self._run(Path(scratch), LOGIN_SECONDS, "workspace", str(file))

    def later(self, errand: Callable[[], object]) -> None:
        """In the background. After one has failed, no other is tried."""

        def attempt() -> None:
            try:
                if not self.failure:
                    errand()
            except Exception as error:  # W&B is never worth the run
                if not self.failure:
                    self.failure = first_line(error)
                    log.warning("W&B failed (%s). The run goes on offline.", self.failure)

        self._pool.submit(attempt)

    def wait(self) -> None:
        self._pool.submit(lambda: None).result()

    def stop(self) -> None:
        self.failure = self.failure or "stopped"
        self._pool.shutdown(cancel_futures=True)

    def _send(self, folder: RunFolder, ids: dict[Path, str]) -> list[Path]:
        """Marks the runs that have arrived whole, and returns those whose ids W&B refuses.

        `wandb sync` itself ends well, and leaves its mark, even if a table or picture was lost.
        """
        staging = folder.state / "wandb" / "artifacts" / "staging"
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            copies = {run: scratch / run.name for run in ids}
            for run, copy in copies.items():
                copy_for_upload(run, staging, copy, ids[run])
            size = sum(path.stat().st_size for path in scratch.rglob("*") if path.is_file())
            limit = self.patience * (UPLOAD_SECONDS + size / LEAST_BYTES_PER_SECOND)

            def deleted() -> list[Path]:  # W&B would try these again and again
                lines = [line for line in _sync_log(scratch) if DELETED in line]
                return [run for run in ids if any(run.name in line for line in lines)]

            try:
                self._run(
                    scratch,
                    limit,
                    "sync",
                    "-n",
                    str(LOT),
                    *map(str, copies.values()),
                    until=deleted,
                )
            finally:
                causes = [_settled(run, copy, scratch) for run, copy in copies.items()]
            require(deleted() or not any(causes), max(causes, key=len)[:200])
            return deleted()

    def _run(
        self, scratch: Path, seconds: float, *errand: str, until: Callable[[], object] = bool
    ) -> str:
        # W&B writes its logs to WANDB_DIR, and reads there what `wandb init` has set.
        settings = Path(self._environment.get("WANDB_DIR", ""), "wandb", "settings")
        if settings.is_file():
            (scratch / "wandb").mkdir()
            shutil.copy(settings, scratch / "wandb")
        own = {"WANDB_DIR": str(scratch), "WANDB_DATA_DIR": str(scratch), "PYTHONUTF8": "1"}
        own |= {"WANDB_PROGRAM": "nfcds", "WANDB_ERROR_REPORTING": "false"}
        script = Path(__file__).absolute().with_name("wandb_errands.py")
        with (scratch / "answer").open("w+", encoding="utf-8") as answer:
            process = subprocess.Popen(
                [sys.executable, "-P", script, str(seconds + 5), *errand],
                env=self._environment | own,
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                stdout=answer,
                stderr=subprocess.DEVNULL,
            )
            deadline = time.monotonic() + seconds
            try:
                while process.poll() is None:
                    if until():
                        return ""
                    in_time = time.monotonic() < deadline and not self.failure
                    require(in_time, f"its server did not answer within {seconds:.0f} s")
                    time.sleep(0.1)
            finally:
                process.kill()
                process.wait()
            answer.seek(0)
            told = answer.read().strip().rpartition("\n")[2]
        if process.returncode:
            raise UserError(told[:200] or f"it ended with status {process.returncode}")
        return told


@contextmanager
def uploader(log_in: bool = False) -> Iterator[Uploader]:
    """A command has one, so that it gives up on W&B once. Leaving waits for what is under way."""
    outer = _current.get()
    found = outer or Uploader()
    token = _current.set(found)
    try:
        if log_in and not found.home:
            found.later(found.log_in)
            found.wait()
        yield found
        found.wait()
    finally:
        _current.reset(token)
        if not outer:
            found.stop()


def _settled(run: Path, copy: Path, scratch: Path) -> str:
    """Marks a run as sent if its copy has arrived whole, and else returns the cause."""
    whole = (line for line in _sync_log(scratch) if line.endswith("}"))
    errors = [json.loads(line) for line in whole if '"level":"ERROR"' in line]
    if own := [error for error in errors if run.name in error.get("sync_path", run.name)]:
        return own[-1].get("error") or own[-1]["msg"]
    if not sent_mark(copy).exists():
        return "a run was lost"
    sent_mark(run).touch()
    return ""


def _sync_log(scratch: Path) -> list[str]:
    """That of `wandb sync`: a JSON object on each line."""
    files = scratch.glob("wandb/logs/debug-sync*.log")
    return [line for file in files for line in file.read_text("utf-8", "replace").splitlines()]
