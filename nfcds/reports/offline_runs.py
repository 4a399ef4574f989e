"""W&B's offline runs on disk. Each has a log of records, in LevelDB's log format."""

import shutil
import struct
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath

from nfcds.errors import require

MAGIC = b":W&B\xe1\xbe\x00"
BLOCK = 32768
HEADER = struct.Struct("<IHB")  # of a chunk: checksum, length and kind
WHOLE, FIRST, MIDDLE, LAST = 1, 2, 3, 4


def log_of(run: Path) -> Path:
    return run / f"run-{run_id(run)}.wandb"


def run_id(run: Path) -> str:
    return run.name.rpartition("-")[2]


def sent_mark(run: Path) -> Path:
    """The one that `wandb sync` leaves, and goes by."""
    return log_of(run).with_suffix(".wandb.synced")


def copy_for_upload(run: Path, staging: Path, target: Path, new_id: str) -> None:
    """A copy that has its tables' files beside it, to be synced from the folder above it.

    The log names them by absolute path, which a move breaks, and which W&B would be sent.
    """
    from wandb.proto.wandb_internal_pb2 import Record

    def moved(content: bytes) -> bytes:
        record = Record.FromString(content)
        for entry in record.artifact.manifest.contents:
            if entry.local_path:
                name = PureWindowsPath(entry.local_path).name
                shutil.copyfile(staging / name, target / name)
                entry.local_path = f"{target.name}/{name}"
        for part in ("run", "artifact"):
            if record.HasField(part):
                getattr(record, part).run_id = new_id
        return record.SerializeToString()

    shutil.copytree(run, target, ignore=shutil.ignore_patterns("logs", "tmp", "*.wandb*"))
    log_of(target).write_bytes(_encoded(map(moved, _records(log_of(run)))))


def _records(path: Path) -> Iterator[bytes]:
    data, at, record = path.read_bytes(), len(MAGIC), b""
    require(data.startswith(MAGIC), f"{path} is damaged, or of a format that nfcds does not know")
    while (at := at + _padding(at)) + HEADER.size <= len(data):
        checksum, length, kind = HEADER.unpack_from(data, at)
        chunk = data[at + HEADER.size : at + HEADER.size + length]
        require(checksum == _checksum(kind, chunk), f"{path} is damaged")
        record, at = record + chunk, at + HEADER.size + length
        if kind in (WHOLE, LAST):
            yield record
            record = b""


def _encoded(records: Iterable[bytes]) -> bytes:
    data = bytearray(MAGIC)
    for rest in records:
        first = True
        while first or rest:
            data += bytes(_padding(len(data)))
            room = BLOCK - len(data) % BLOCK - HEADER.size
            chunk, rest = rest[:room], rest[room:]
            kind = (FIRST if rest else WHOLE) if first else (MIDDLE if rest else LAST)
            data += HEADER.pack(_checksum(kind, chunk), len(chunk), kind) + chunk
            first = False
    return bytes(data)


def _padding(at: int) -> int:
    """No header straddles two blocks."""
    left = BLOCK - at % BLOCK
    return left if left < HEADER.size else 0


def _checksum(kind: int, chunk: bytes) -> int:
    return zlib.crc32(bytes([kind]) + chunk)
