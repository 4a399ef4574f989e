"""Work on a list of images that can stop at any moment and go on later."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from nfcds.config.spec import Spec
from nfcds.data.datasets import Inputs, Source
from nfcds.data.rasters import MAX_PIXELS
from nfcds.errors import require
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import load
from nfcds.execution.workers import Crew
from nfcds.jobs import hardware
from nfcds.runs.folder import RunFolder, result_key
from nfcds.runs.identity import Identity, begin, discard
from nfcds.runs.record import read_record

log = logging.getLogger(__name__)


class Job(ABC):
    """An image is done when its result is on record, which happens after its files are written."""

    command: ClassVar[str]
    summary_files: ClassVar[tuple[str, ...]] = ()
    auto_precision = ""

    def __init__(self, spec: Spec, inputs: Inputs, out: Path | None) -> None:
        self.spec, self.inputs, self.out = spec, inputs, out
        self.check()
        for source in inputs.sources:
            require(
                source.size[0] * source.size[1] * self.scale**2 <= MAX_PIXELS,
                f"{source.path} at ×{self.scale} is over the limit of "
                f"{MAX_PIXELS // 10**6} megapixels",
            )

    @cached_property
    def folder(self) -> RunFolder:
        return RunFolder(self.out or self.identity.default_out())

    @property
    def scale(self) -> int:
        """The outputs' sides over the inputs'."""
        return 1

    @property
    def workload(self) -> Workload:
        return Workload.of(self.spec, self.scale)

    @property
    def identity(self) -> Identity:
        spec = self.spec
        return Identity(self.command, lambda kept: {"": spec.on(kept.rows)}, self.inputs.digests)

    @abstractmethod
    def check(self) -> None:
        """Refuses what can be known to fail."""

    @abstractmethod
    def files(self, source: Source) -> list[str]:
        """What is written for one image, below the run folder."""

    def load(self, sources: Sequence[Source]) -> Any:
        """The batch that `process` takes: by default, each source with its photo."""
        return load(sources)

    @abstractmethod
    def process(self, engine: Engine, batch: Any) -> list[dict[str, Any]]:
        """Writes the files of each image, and returns a result for each."""

    @abstractmethod
    def finish(self, group: str | None = None) -> Any:
        """Once every image is done: writes the rest, and returns what the Python call does."""

    def open(self, overwrite: bool = False) -> None:
        """Starts a run, or goes on with the one that is there. Call it with the lock held."""
        stored = begin(self.folder, overwrite)
        begun = (self.folder.state / "results").exists()
        fresh = not stored or (stored.command == self.command and not begun)
        record = self.identity.adopt(self.folder, fresh)
        self.claim(self.inputs.sources if fresh else self.pending())
        if fresh:
            discard(self.folder)
        record.typed = self.spec.request.typed
        record.save(self.folder)
        self.join()

    def join(self) -> None:
        """Takes up the values that the folder has stored."""
        record = read_record(self.folder)
        self.spec = self.spec.on(record.rows if record else ())

    def settle(self, crew: Crew) -> None:
        """Records who is about to work here, and takes up the folder's precision."""
        record = read_record(self.folder)
        assert record
        hardware.settle(record, crew, self.auto_precision)
        record.save(self.folder)
        self.auto_precision = record.auto_precision

    @property
    def ran_on(self) -> dict[str, str]:
        """Its `device` and `precision`."""
        found = hardware.ran_on(read_record(self.folder), self.spec)
        return found | {"precision": "float32"} if found and self.command == "score" else found

    def claim(self, wanted: Sequence[Source]) -> None:
        """Refuses if a file of the user's is in the way of these images, and tells of any other."""
        folder, names = self.folder, {source.name for source in wanted}
        folder.claim([*self.summary_files, *(name for s in wanted for name in self.files(s))])
        done = (name for s in self.inputs.sources if s.name not in names for name in self.files(s))
        if changed := [name for name in done if folder.is_foreign(name)]:
            log.warning(
                "Left alone %d result(s) that were changed since they were written, such as %s. "
                "Delete one to have it made again.",
                len(changed),
                folder.path / changed[0],
            )

    def result(self, source: Source) -> dict[str, Any] | None:
        return self.folder.recall(result_key(source.name))

    def is_done(self, source: Source) -> bool:
        return bool(self.result(source)) and all(map(self.folder.has, self.files(source)))

    def pending(self) -> list[Source]:
        return [source for source in self.inputs.sources if not self.is_done(source)]

    def run(self, engine: Engine, sources: Sequence[Source]) -> None:
        engine.auto_precision = self.auto_precision or engine.auto_precision
        results = engine.within_memory(lambda part: self.process(engine, self.load(part)), sources)
        for source, result in zip(sources, results, strict=True):
            self.folder.remember(result_key(source.name), result)
