"""`--overwrite` in a job that is requeued: it starts afresh once, and then goes on."""

from collections.abc import Iterator
from contextlib import contextmanager

from nfcds.execution.place import is_restarted, scheduled_job
from nfcds.runs.folder import RunFolder


@contextmanager
def overwriting(folder: RunFolder, asked: bool, typed: str) -> Iterator[bool]:
    """Whether to overwrite now. Open the folder within it, with the lock held."""
    mark = [scheduled_job(), typed]
    yield asked and not (is_restarted() and folder.recall("overwritten") == mark)
    if asked and scheduled_job():
        folder.remember("overwritten", mark)
