"""`nfcds restore`: degraded files in, restored files out."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from nfcds.data.datasets import Source, png
from nfcds.errors import UserError
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import Batch
from nfcds.execution.restoring import restore_photos
from nfcds.jobs.inputs import check_sizes
from nfcds.jobs.job import Job
from nfcds.results.restored import Restored
from nfcds.runs.folder import result_key
from nfcds.runs.identity import (
    begin,
    differences,
    discard,
    refuse_changes,
    say_if_retuned,
    stored_spec,
)
from nfcds.runs.record import Record, StoredSpec, read_record


class Restoration(Job):
    """Its folder is an album: each picture has its own spec, and is redone by itself."""

    command = "restore"
    label = ""
    """Of this command's spec among the folder's."""

    @property
    def scale(self) -> int:
        return self.spec.operator.scale

    def check(self) -> None:
        check_sizes(self.spec, self.inputs)
        self.spec.operator.observe(torch.zeros(1, 3, 1, 1), 0)

    def files(self, source: Source) -> list[str]:
        return [f"{source.name}.png"]

    def open(self, overwrite: bool = False) -> None:
        folder, today = self.folder, self.spec
        record = self._album(overwrite)
        new = stored_spec(today)
        fitting = (
            label
            for label, old in reversed(record.specs.items())
            if old == new or not (overwrite or self._changes(old))
        )
        self.label = next(fitting, str(len(record.specs) or ""))
        record.specs.setdefault(self.label, new)

        stale = {s.name: self._staleness(s, record) for s in self.inputs.sources if self.result(s)}
        if not overwrite:
            done = filter(self.is_done, self.inputs.sources)
            refuse_changes(folder, list({why: None for s in done for why in stale[s.name]}))
        wanted = self.inputs.sources if overwrite else self.pending()
        self.claim(wanted)
        for source in wanted:
            if overwrite or stale.get(source.name):
                folder.forget(result_key(source.name))
        record.inputs |= self.inputs.digests
        record.layout = {"current": self.label}
        record.typed = today.request.typed
        record.save(folder)
        self.join()
        say_if_retuned(folder, [self.spec], [today])

    def join(self) -> None:
        if record := read_record(self.folder):
            self.label = record.layout["current"]
            row = record.specs[self.label].row
            self.spec = self.spec.on([row] if row else [])

    def _album(self, overwrite: bool) -> Record:
        """The folder's record. Only a run of another command is ever removed whole."""
        stored = begin(self.folder, overwrite)
        with suppress(UserError):
            stored = stored or read_record(self.folder)
        if stored and stored.command != self.command:
            refuse_changes(self.folder, [] if overwrite else self.identity.changes(stored))
            self.claim(self.inputs.sources)
            discard(self.folder)
            stored = None
        return stored or Record(command=self.command)

    def _changes(self, old: StoredSpec) -> list[str]:
        return differences(old.settings, self.spec.on([old.row] if old.row else []))

    def _staleness(self, source: Source, record: Record) -> list[str]:
        """Why an image's stored result is not the one that this command asks for."""
        label = (self.result(source) or {}).get("spec", "")
        if record.inputs.get(source.name) != source.digest or label not in record.specs:
            return [f"the image {source.name} has changed"]
        changes = [] if label == self.label else self._changes(record.specs[label])
        return [f"for {source.name}, {change}" for change in changes[:1]]

    def process(self, engine: Engine, batch: Batch) -> list[dict[str, Any]]:
        sources, photos = zip(*batch, strict=True)
        names, known = [source.name for source in sources], list(map(self.result, sources))
        restored = restore_photos(engine, self.spec, photos, names, known)
        for (source, photo), each in zip(batch, restored, strict=True):
            image = photo.with_pixels(each.pixels, photo.grey and each.spec.operator.keeps_grey)
            self.folder.write(self.files(source)[0], png(image))
        home = self.folder.path.resolve()
        return [
            each.noise
            | {"estimated": self.spec.estimates_noise, "note": each.note, "spec": self.label}
            | {"task": each.spec.task_label, "recipe": each.spec.label, "values": each.spec.values}
            | {"input": Path(os.path.relpath(source.path.resolve(), home)).as_posix()}
            for source, each in zip(sources, restored, strict=True)
        ]

    def finish(self, group: str | None = None) -> Restored:
        return Restored(self.folder.path, [source.name for source in self.inputs.sources])
