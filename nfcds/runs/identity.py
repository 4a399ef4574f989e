"""Whether a command may go on in a folder. The folder is the authority on all that was left open.

A request is resolved again on the rows that the folder has stored, so only what the user changed
can differ from the stored settings. New settings count as having had their defaults.
"""

import json
import logging
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nfcds.config.overrides import GROUPS, Overrides
from nfcds.config.priors import find_prior
from nfcds.config.run_settings import RUN_DEFAULTS
from nfcds.config.spec import Spec
from nfcds.digests import digest
from nfcds.errors import UserError, require
from nfcds.runs.folder import LASTING, STATE, RunFolder
from nfcds.runs.migrations import UNKNOWN, upgrade_receipts
from nfcds.runs.record import Record, StoredSpec, read_record

log = logging.getLogger(__name__)

DEFAULT_ROOT = Path("runs")


def settings_of(spec: Spec) -> Overrides:
    """All that a result depends on, the contents of plug-ins and of kernel files included."""
    found = dict(spec.values)
    for part in spec.parts.values():
        found |= part.digests()
    if spec.estimates_noise:  # its other noise levels count too
        rows = [row.model_dump(exclude={"made_by"}) for row in spec.request.preset.values]
        found["the preset"] = digest(rows, 6) if rows else "none"
    return _as_stored(found | {"the prior's revision": find_prior(spec.prior).revision})


def stored_spec(spec: Spec) -> StoredSpec:
    return StoredSpec(given=spec.given, settings=settings_of(spec), row=spec.row)


def differences(old: Mapping[str, Any], spec: Spec) -> list[str]:
    """If another option was picked, its own settings are left unsaid."""
    old, new = spec.defaults | dict(old), settings_of(spec)
    picked = tuple(f"{group}." for group in GROUPS if old.get(group) != new[group])
    return _changed(old, {key: value for key, value in new.items() if not key.startswith(picked)})


def refuse_changes(folder: RunFolder, changes: Sequence[str]) -> None:
    more = f"; and {len(changes) - 4} more" if len(changes) > 4 else ""
    require(
        not changes,
        f"{folder.path} holds another run: {'; '.join(changes[:4])}{more}. "
        "Change --out or add --overwrite",
    )


def say_if_retuned(folder: RunFolder, stored: Iterable[Spec], today: Iterable[Spec]) -> None:
    pairs = zip(stored, today, strict=True)
    if keys := {
        k: None
        for a, b in pairs
        for k, v in a.values.items()
        if b.values.get(k) != v and k.startswith(GROUPS)
    }:
        log.info(
            "%s goes on with the values it began with, which are not today's for %s.",
            folder.path,
            ", ".join(keys),
        )


@dataclass(frozen=True)
class Identity:
    """A command's side of the comparison.

    Attributes:
        specs_on: Its specs by label, resolved on the rows of a folder's record.
        inputs: A digest per image name.
        grows: Whether it takes further images.
    """

    command: str
    specs_on: Callable[[Record], Mapping[str, Spec]]
    inputs: Mapping[str, str]
    fixed: Mapping[str, Any] = field(default_factory=dict)
    grows: bool = True

    @property
    def today(self) -> Mapping[str, Spec]:
        """Its specs as a new folder would have them."""
        return self.specs_on(Record(command=self.command))

    def key(self) -> str:
        """A label for the request, which neither retuning nor a new setting moves."""

        def asked(spec: Spec) -> Overrides:
            named = {*spec.given, *spec.preset_values}
            if spec.applied != spec.row:  # the preset's own table
                named |= set(spec.values)
            return {k: v for k, v in settings_of(spec).items() if k in named or " " in k}

        specs = {label: asked(spec) for label, spec in self.today.items()}
        fixed = {k: v for k, v in self.fixed.items() if RUN_DEFAULTS.get(k, ...) != v}
        return digest([self.command, specs, fixed, self.inputs], 8)

    def changes(self, stored: Record) -> list[str]:
        if stored.command != self.command:
            return [f"it was written by `nfcds {stored.command}`"]
        specs = self.specs_on(stored)
        found: dict[str, str] = {}
        for label, old in stored.specs.items():
            if label not in specs:
                found[f"{label} is missing"] = ""
            for change in differences(old.settings, specs[label]) if label in specs else ():
                found.setdefault(change, f" in {label}" if len(stored.specs) > 1 else "")
        changes = [change + where for change, where in found.items()]
        changes += _changed(RUN_DEFAULTS | stored.fixed, _as_stored(self.fixed))
        had, has = stored.inputs, self.inputs
        changes += [f"the image {n} has changed" for n in has if had.get(n, has[n]) != has[n]]
        changes += [f"the image {n} is new" for n in has if n not in had and not self.grows]
        return changes + [f"the image {n} is missing" for n in had if n not in has]

    def is_in(self, path: Path) -> bool:
        """Whether that folder holds just this run."""
        with suppress(UserError):
            stored = read_record(RunFolder(path))
            if stored and stored.inputs == self.inputs and not self.changes(stored):
                return not self.grows or len(stored.specs) == len(self.today)
        return False

    def default_out(self) -> Path:
        return default_out(self.command, self.key(), self.is_in)

    def adopt(self, folder: RunFolder, overwrite: bool) -> Record:
        """The record to go on with, not yet saved. Call it with the lock held."""
        stored = begin(folder, overwrite)
        if stored:
            refuse_changes(folder, self.changes(stored))
        record = stored or Record(command=self.command, fixed=_as_stored(self.fixed))
        specs = self.specs_on(record)
        if stored:
            say_if_retuned(folder, specs.values(), self.today.values())
        record.specs = {label: stored_spec(spec) for label, spec in specs.items()}
        record.inputs = dict(self.inputs)
        record.typed = next((spec.request.typed for spec in specs.values()), "")
        return record


def default_out(command: str, key: str, holds_it: Callable[[Path], bool]) -> Path:
    """A folder's name is only a label: any that holds this very run serves."""
    named = DEFAULT_ROOT / f"{command}-{key}"
    others = () if named.exists() else sorted(DEFAULT_ROOT.glob(f"{command}-{'[0-9a-f]' * 8}"))
    return next(filter(holds_it, others), named)


def begin(folder: RunFolder, overwrite: bool) -> Record | None:
    """Readies a locked folder, and returns the record of the run to go on with, if any."""
    upgrade_receipts(folder)
    for leftover in (folder.state / "tmp").iterdir():
        leftover.unlink()
    return None if overwrite else read_record(folder)


def discard(folder: RunFolder) -> None:
    """Removes all that nfcds wrote in a locked folder, an experiment's cells included."""
    recorded = (folder.state / "run.json").exists()  # else the cells are not known to be its own
    for state in list(folder.path.glob(f"cells/*/*/*/{STATE}")) if recorded else ():
        cell = RunFolder(state.parent)
        upgrade_receipts(cell)
        cell.clear()
        if not (state / LASTING[-1]).exists():
            shutil.rmtree(state)
        folder.prune(cell.path.relative_to(folder.path))
    folder.clear()


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [
        f"{key} was {old.get(key, 'unset')}, now {value}"
        for key, value in new.items()
        if old.get(key) not in (value, UNKNOWN)
    ]


def _as_stored(values: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(values))
