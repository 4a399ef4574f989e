"""What every call takes: paths, overrides as strings or dictionaries, and keywords."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nfcds.config.objects import from_python
from nfcds.config.overrides import GROUPS, Overrides, parse_axes, single
from nfcds.config.resolving import Request
from nfcds.config.yaml_files import shipped, shipped_names
from nfcds.errors import require
from nfcds.execution.surroundings import importable
from nfcds.runs.folder import RunFolder
from nfcds.runs.presets import read_preset

OVERRIDE = re.compile(r"\+{0,2}(hydra/\w+|[A-Za-z_][\w.]*)=")
SHORT = {"sigma_y": "task.sigma_y", "scale": "task.scale", "steps": "schedule.steps"}

Where = str | os.PathLike | None


def is_override(word: object) -> bool:
    return isinstance(word, str) and bool(OVERRIDE.match(word)) and not os.path.lexists(word)


def as_path(where: Where) -> Path | None:
    return None if where is None else Path(where)


@dataclass
class Arguments:
    """A call's words, sorted by kind.

    Attributes:
        axes: The values of each setting: one, or several where a string was a Hydra sweep.
        for_hydra: Settings of Hydra's own, such as a launcher.
        file: The sweep or experiment file, and `named` the word that named it.
    """

    paths: list[str] = field(default_factory=list)
    axes: dict[str, list[Any]] = field(default_factory=dict)
    for_hydra: list[str] = field(default_factory=list)
    file: Path | None = None
    named: str = ""

    @classmethod
    def of(cls, words: Iterable[Any], keywords: Mapping[str, Any]) -> Arguments:
        stated = {k: v for k, v in keywords.items() if v is not None or k in GROUPS}
        named = {SHORT.get(key, key): value for key, value in stated.items()}
        if isinstance(given := named.get("filter"), Mapping) and "_target_" not in given:
            named["filter"] = {"name": "nfcds", **given}
        found = cls()
        for word in flattened([*words, named]):
            if isinstance(word, Mapping):
                found.axes |= {key: [value] for key, value in from_python(word).items()}
            elif not is_override(word):
                kind = type(word).__name__
                require(isinstance(word, str | os.PathLike), f"a {kind} is no path or override")
                found.paths.append(os.fspath(word))
            elif word.lstrip("+").startswith("hydra"):
                found.for_hydra.append(word)
            else:
                found.axes |= parse_axes([word])
        return found

    @property
    def overrides(self) -> Overrides:
        require(not self.for_hydra, "Hydra's own settings need -m")
        return single(self.axes)

    def take_experiment(self) -> Path:
        names = ", ".join(sorted(shipped_names("experiments")))
        require(self.paths, f"name an experiment file, or one of {names}")
        self.named = self.paths.pop(0)
        self.file = shipped("experiments", self.named)
        return self.file

    def take_sweep(self) -> Path | None:
        first = Path(self.paths[0] if self.paths else "")
        bare_name = str(first) in shipped_names("sweeps") and not _may_hold_inputs(first)
        if bare_name or first.suffix.lower() in (".yaml", ".yml"):
            self.named = self.paths.pop(0)
            self.file = shipped("sweeps", self.named)
        return self.file

    def plug_ins(self, config_dir: Where = None) -> AbstractContextManager[None]:
        """They may lie in the current folder, beside the file, or in the config folder."""
        beside = [self.file.parent] if self.file else []
        return importable([Path.cwd(), *beside, *([Path(config_dir)] if config_dir else [])])

    def request(self, command: str, **flags: Any) -> Request:
        """`flags` are the call's keywords. Where the noise is not ours, it is estimated."""
        restoring = command == "restore"
        preset = read_preset(as_path(flags.get("preset")), recipe_only=restoring)
        unknown = restoring or (flags.get("measured") and "task.sigma_y" not in preset.overrides)
        base = ({"task.sigma_y": "auto"},) if unknown else ()
        folder = as_path(flags.get("config_dir"))
        return Request(base, preset, folder, typed=self.typed(command, **flags))

    def typed(self, command: str, private: bool = False, **flags: Any) -> str:
        """The command line that does the same. If `private`, it names no folders."""

        def text(value: Any) -> str:
            shown = (
                json.dumps(value, default=str)
                if isinstance(value, list | bool | None)
                else str(value)
            )
            return Path(shown).name if private and os.sep in shown else shown

        words = [text(path) for path in (self.named, *self.paths) if path]
        for key, values in self.axes.items():
            if key != "sweep.storage" and not (private and key.startswith("wandb.")):
                words.append(f"{key}={','.join(map(text, values))}")
        for name, value in flags.items():
            for each in flattened([value or None]):
                words += [f"--{name.replace('_', '-')}", *([] if each is True else [text(each)])]
        return shlex.join(["nfcds", command, *words])


def paths_in(given: Any) -> list[str]:
    """One path, a list of them, or none."""
    return [os.fspath(path) for path in flattened([given])]


def names_a_recipe(key: str) -> bool:
    return key.partition(".")[0] in GROUPS


def _may_hold_inputs(path: Path) -> bool:
    """A run folder does not, nor the empty one in which a launch's tasks have met."""
    if path.is_dir():
        return any(path.iterdir()) and not RunFolder(path).state.is_dir()
    return path.exists()


def flattened(words: Iterable[Any]) -> Iterator[Any]:
    for word in words:
        if isinstance(word, list | tuple | Iterator):
            yield from flattened(word)
        elif word is not None:
            yield word
