"""`nfcds restore`: degraded files in, restored files out."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from nfcds.config.spec import Spec
from nfcds.data.datasets import Inputs, Source
from nfcds.data.formats import encoded
from nfcds.data.ranges import EIGHT_BITS
from nfcds.errors import UserError, naming, require
from nfcds.execution.damaged import Damaged, Mended, for_restoring, restore_rasters
from nfcds.execution.engine import Engine
from nfcds.execution.problems import check_pictured
from nfcds.execution.restoring import reads_tables
from nfcds.jobs.job import Job
from nfcds.metrics.posterior import MAPS
from nfcds.operators.masking import Masking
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

    def __init__(self, spec: Spec, inputs: Inputs, out: Path | None) -> None:
        super().__init__(for_restoring(spec), replace(inputs, sources=list(inputs.files)), out)

    @property
    def scale(self) -> int:
        return self.spec.operator.scale

    def check(self) -> None:
        check_pictured(self.spec, self.inputs.sources[0].size)
        for source in self.inputs.sources:
            if self._masked or source.pages > 1 or reads_tables(self.spec):
                self._damaged(source)
        names = Counter(name for source in self.inputs.sources for name in self.files(source))
        ((name, count),) = names.most_common(1)
        require(count == 1, f"with samples, two results would both be {name}: rename that folder")

    def files(self, source: Source) -> list[str]:
        folders = ["", *(f"{name}/" for name in MAPS if self.spec.samples > 1)]
        return [f"{folder}{source.name}{source.suffix}" for folder in folders]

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

    @property
    def _masked(self) -> bool:
        return isinstance(self.spec.operator, Masking)

    def _damaged(self, source: Source) -> Damaged:
        """What lies under a mask must have no say in the range, so that is then found again."""
        raster, units = source.raster(), self.spec.data.range if self._masked else source.units
        with naming(source.path):
            return Damaged(source.name, raster, self.spec, units, self.result(source))

    def load(self, sources: Sequence[Source]) -> Sequence[Source]:
        """`process` reads them itself, so that it can let go of a stack before it encodes one."""
        return sources

    def process(self, engine: Engine, sources: Sequence[Source]) -> list[dict[str, Any]]:
        items = [self._damaged(source) for source in sources]
        mended = restore_rasters(engine, items)
        results = [self._result(*each) for each in zip(sources, items, mended, strict=True)]
        del items
        for source, each in zip(sources, mended, strict=True):
            rasters = each.raster, *each.maps.values()
            for name, raster in zip(self.files(source), rasters, strict=True):
                self.folder.write(name, encoded(raster))
        return results

    def _result(self, source: Source, item: Damaged, mended: Mended) -> dict[str, Any]:
        """For a stack, the noise and recipe are its first page's."""
        spec, pages, dtype = mended.spec, mended.pages, item.raster.values.dtype
        assert spec
        scale = f" ×{self.scale}" if self.scale > 1 else ""
        assumed = dict.fromkeys(page["assumed"] for page in (pages[0], pages[-1]))
        data = [f"{len(pages)} pages"] if len(pages) > 1 else []
        if dtype != "uint8" or item.units != EIGHT_BITS:
            data.append(f"{dtype.name}, {item.units}")
        asked = {k: v for k, v in self.spec.values.items() if k.startswith("task.mask")}
        home = self.folder.path.resolve()
        return pages[0] | {
            "estimated": self.spec.estimates_noise,
            "sigma_y_of_pages": [page["sigma_y"] for page in pages],
            "note": _note([page["note"] for page in pages]),
            "spec": self.label,
            "file": self.files(source)[0],
            "input": Path(os.path.relpath(source.path.resolve(), home)).as_posix(),
            "data": ", ".join(data),
            "range": [item.units.low, item.units.high],
            "task": spec.task_label,
            "assumed": f"{spec.task.label}{scale}, {' to '.join(assumed)}".rstrip(", "),
            "recipe": f"{spec.recipe_label} calls={pages[0]['calls']}",
            "values": spec.values | asked,
        }

    def finish(self, group: str | None = None) -> Restored:
        return Restored(self.folder.path, [source.name for source in self.inputs.sources])


def _note(notes: Sequence[str]) -> str:
    """The commonest of the pages' notes."""
    ((note, count),) = Counter(filter(None, notes)).most_common(1) or [("", len(notes))]
    return note if count == len(notes) else f"{count} of {len(notes)} pages: {note}"
