"""The run folder: locked, written atomically, and never losing bytes that nfcds did not write."""

import hashlib
import json
import os
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from nfcds.digests import digest, file_digest
from nfcds.errors import BusyError, require

STATE = ".nfcds"
LASTING = ("lock", "tmp", "format_1")  # the state that outlives a run


def folder_names(labels: Sequence[str]) -> list[str]:
    """A distinct name for each label that every file system accepts, as like it as may be."""
    plain = [re.sub(r"[^\w=,.+-]+", "_", label).strip("._")[:60] for label in labels]
    counts = Counter(name.casefold() for name in plain)
    require(len(set(labels)) == len(labels), "the same values are listed twice")
    return [
        name if name and counts[name.casefold()] == 1 else f"{name}-{digest(label, 6)}"
        for name, label in zip(plain, labels, strict=True)
    ]


@dataclass(frozen=True)
class RunFolder:
    """`--out`. Before it writes a file, it leaves a receipt for that name and those bytes."""

    path: Path

    @property
    def state(self) -> Path:
        return self.path / STATE

    @contextmanager
    def locked(self, wait: bool = False) -> Iterator[None]:
        """The system drops this lock with the process, so a dead command blocks nobody."""
        require(self.path.is_dir() or not self.path.exists(), f"--out {self.path} is a file")
        (self.state / "tmp").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(timeout=-1 if wait else 0)
        except Timeout:
            # Where the file system has no flock, the file names its owner, and outlives a kill.
            marker = Path(lock.lock_file)
            advice = f"; if it has died, delete {marker}" * bool(self.has(f"{STATE}/lock"))
            raise BusyError(f"another nfcds command is working in {self.path}{advice}") from None
        try:
            yield
        finally:
            lock.release()

    def refresh(self) -> None:
        """Shows what other machines have written. NFS caches a miss until its folder is listed."""
        for _ in os.walk(self.path):
            pass

    def has(self, name: str) -> bool:
        """An empty file, which a crash can leave, counts as none."""
        path = self.path / name
        return os.path.lexists(path) and not (path.is_file() and path.stat().st_size == 0)

    def is_foreign(self, name: str) -> bool:
        """Whether something stands there that nfcds did not write."""
        path = self.path / name
        if path.is_symlink() or not self.has(name):
            return path.is_symlink()
        return not (path.is_file() and self._receipt(name, file_digest(path)).exists())

    def claim(self, names: Iterable[str]) -> None:
        """Refuses, before any work is spent, if one of these could not be written."""
        for name in names:
            require(
                not self.is_foreign(name),
                f"{self.path / name} exists and is not this run's, or was changed since it was "
                "written: move it or change --out",
            )

    def write(self, name: str, content: bytes | str) -> Path:
        """The file appears whole or not at all."""
        self.claim([name])
        data = content.encode() if isinstance(content, str) else content
        self.vouch(name, hashlib.sha256(data).hexdigest()[:16])
        return self._replace(self.path / name, data)

    def vouch(self, name: str, content_digest: str) -> None:
        receipt = self._receipt(name, content_digest)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.write_bytes(os.fsencode(name))

    def clear(self) -> None:
        """Removes the run's own files. The record of the run goes last, in case this is killed."""
        names = {os.fsdecode(path.read_bytes()) for path in self.state.glob("written/*")}
        for name in (name for name in names if self._holds(name) and not self.is_foreign(name)):
            (self.path / name).unlink(missing_ok=True)
            self.prune(Path(name).parent)
        if stored := self.recall("run"):
            for tracked in self.path.glob(f"wandb/*run-*-{stored['id']}*"):
                shutil.rmtree(tracked)
        for path in sorted(self.state.iterdir(), key=lambda path: path.name == "run.json"):
            if path.name not in LASTING:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def prune(self, below: Path) -> None:
        """Removes a subfolder and those above it, as far as they are empty."""
        for folder in (below, *below.parents)[:-1]:
            with suppress(OSError):
                (self.path / folder).rmdir()

    def remember(self, key: str, value: Any) -> None:
        self._replace(self.state / f"{key}.json", json.dumps(value).encode())

    def recall(self, key: str) -> Any:
        """None if it was never stored, or is damaged."""
        with suppress(FileNotFoundError, NotADirectoryError, ValueError):
            return json.loads((self.state / f"{key}.json").read_bytes())

    def forget(self, key: str) -> None:
        (self.state / f"{key}.json").unlink(missing_ok=True)

    def _holds(self, name: str) -> bool:
        return bool(name) and not Path(name).is_absolute() and ".." not in Path(name).parts

    def _receipt(self, name: str, content_digest: str) -> Path:
        return self.state / "written" / f"{digest(name)}.{content_digest}"

    def _replace(self, path: Path, data: bytes) -> Path:
        temporary = self.state / "tmp" / uuid.uuid4().hex
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            temporary.unlink(missing_ok=True)
        return path


def result_key(image: str) -> str:
    """Where an image's result is remembered."""
    return f"results/{digest(image)}"
