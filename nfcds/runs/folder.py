"""The run folder: locked, written atomically, and never mixing two sets of settings."""

import hashlib
import json
import os
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from nfcds.errors import BusyError, require

STATE = ".nfcds"
FORMAT_VERSION = 1


def digest(value: Any, length: int = 16) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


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
class Identity:
    """What a folder's results depend on."""

    command: str
    settings: Mapping[str, Any]
    inputs: Mapping[str, str]
    """A digest per image name."""

    def as_dict(self) -> dict[str, Any]:
        return json.loads(json.dumps({"format_version": FORMAT_VERSION, **vars(self)}))

    def default_out(self) -> Path:
        return Path("runs") / f"{self.command}-{digest(self.as_dict(), 8)}"

    def changes(self, stored: Mapping[str, Any], may_come_and_go: Iterable[str] = ()) -> str:
        """How this differs from a stored identity, by name; empty if it does not."""
        now, free = self.as_dict(), set(may_come_and_go)
        if stored["format_version"] > FORMAT_VERSION:
            return "it was written by a newer nfcds"
        if stored["command"] != self.command:
            return f"it was written by `nfcds {stored['command']}`"
        old, new = stored["settings"], now["settings"]
        found = [
            f"{key} was {old.get(key, 'unset')}, now {new.get(key, 'unset')}"
            for key in {**old, **new}
            if old.get(key) != new.get(key)
        ]
        old, new = stored["inputs"], now["inputs"]
        found += [f"the image {n} has changed" for n in new if old.get(n, new[n]) != new[n]]
        found += [f"the image {n} is new" for n in new if n not in old and n not in free]
        found += [f"the image {n} is missing" for n in old if n not in new and n not in free]
        return "; ".join(found[:4]) + (f"; and {len(found) - 4} more" if len(found) > 4 else "")


@dataclass(frozen=True)
class RunFolder:
    """`--out`. It records each file before writing it, and touches no file that it has not."""

    path: Path

    @property
    def state(self) -> Path:
        return self.path / STATE

    @property
    def holds_a_run(self) -> bool:
        """A command that was refused before it claimed any file leaves none."""
        return (self.state / "owned.json").exists()

    @contextmanager
    def locked(self, wait: bool = False) -> Iterator[None]:
        """The system drops this lock with the process, so a dead command blocks nobody."""
        require(self.path.is_dir() or not self.path.exists(), f"--out {self.path} is a file")
        (self.state / "tmp").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(timeout=-1 if wait else 0)
        except Timeout:
            raise BusyError(f"another nfcds command is working in {self.path}") from None
        try:
            yield
        finally:
            lock.release()

    def adopt(
        self,
        identity: Identity,
        overwrite: bool = False,
        unreadable: Iterable[str] = (),
        extensible: bool = False,
    ) -> None:
        """Starts a run here, or goes on with the same one. Call it with the lock held.

        An image that could not be read last time may have been mended since, and an `extensible`
        run takes further images.
        """
        if overwrite or not self.holds_a_run:
            self.clear()
        for leftover in (self.state / "tmp").iterdir():
            leftover.unlink()
        record = identity.as_dict() | {"id": uuid.uuid4().hex[:8], "unreadable": list(unreadable)}
        if stored := self.recall("run"):
            free = [*stored["inputs"], *identity.inputs] if extensible else stored["unreadable"]
            changes = identity.changes(stored, free)
            require(
                not changes,
                f"{self.path} holds another run: {changes}. Change --out or add --overwrite",
            )
            record |= {"id": stored["id"], "inputs": stored["inputs"] | record["inputs"]}
        self.remember("run", record)

    def claim(self, names: Iterable[str]) -> None:
        """Records files, or folders of nested runs, as this run's own."""
        owned = set(self.recall("owned") or ())
        if new := set(names) - owned:
            for name in sorted(new):
                path = self.path / name  # a folder is never replaced: its own run claims its files
                require(
                    path.is_dir() or not os.path.lexists(path),
                    f"{path} exists and is not this run's: move it or change --out",
                )
            self.remember("owned", sorted(owned | new))

    def clear(self) -> None:
        """Removes the run's own files. The record of the run goes last, in case this is killed."""
        for path in (self.path / name for name in self.recall("owned") or ()):
            if (path / STATE).is_dir():
                RunFolder(path).clear()
                shutil.rmtree(path / STATE)
            elif not path.is_dir():
                path.unlink(missing_ok=True)
            below = path.relative_to(self.path)
            for parent in (below, *below.parents[:-1]):
                with suppress(OSError):  # it is gone, or it is not empty
                    (self.path / parent).rmdir()
        if stored := self.recall("run"):
            for tracked in self.path.glob(f"wandb/*run-*-{stored['id']}*"):
                shutil.rmtree(tracked)
        for path in sorted(self.state.iterdir(), key=lambda path: path.name == "run.json"):
            if path.name not in ("lock", "tmp"):
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def write(self, name: str, content: bytes | str) -> Path:
        """The file appears whole or not at all."""
        path, temporary = self.path / name, self.state / "tmp" / uuid.uuid4().hex
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            temporary.unlink(missing_ok=True)
        return path

    def remember(self, key: str, value: Any) -> None:
        self.write(f"{STATE}/{key}.json", json.dumps(value))

    def recall(self, key: str) -> Any:
        path = self.state / f"{key}.json"
        return json.loads(path.read_bytes()) if path.exists() else None
