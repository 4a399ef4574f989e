"""Several runs side by side: a multirun, or the folders given to `report`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from nfcds.figures.contents import Contents
from nfcds.figures.figure import Figure
from nfcds.figures.model import Report, metrics
from nfcds.results.albums import albums
from nfcds.results.comparison import differences, group_of
from nfcds.results.contrast import contrasts
from nfcds.results.run import Run, made_by, progress_of


@dataclass(frozen=True)
class Runs(Mapping[str, Any]):
    """Maps each label to its `Run`, or for `restore` to its `Restored`."""

    path: Path
    runs: Mapping[str, Any]

    def __getitem__(self, label: str) -> Any:
        return self.runs[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    @property
    def _scored(self) -> dict[str, Run]:
        return {label: run for label, run in self.items() if isinstance(run, Run)}

    @property
    def metrics(self) -> pd.DataFrame:
        """A row per run and image."""
        return _stacked({label: run.metrics for label, run in self._scored.items()})

    @property
    def table(self) -> pd.DataFrame:
        """For people to read."""
        return _stacked({label: run.table for label, run in self.items()}).fillna("–")

    @property
    def contrasts(self) -> pd.DataFrame:
        """All that sets each run apart from the others of its task."""
        by_task: dict[Any, dict[str, Any]] = {}
        for label, run in self._scored.items():
            by_task.setdefault(run.settings.get("task"), {})[label] = run.settings
        texts = {
            label: text for each in by_task.values() for label, text in contrasts(each).items()
        }
        lines = [(label, texts[label]) for label in self._scored if texts[label]]
        return pd.DataFrame(lines, columns=["run", "what differs"])

    @property
    def differences(self) -> pd.DataFrame:
        """Each run against the first, paired by image."""
        return differences({label: [run] for label, run in self._scored.items()})

    @property
    def protocols(self) -> list[str]:
        return list(dict.fromkeys(run.protocol for run in self._scored.values()))

    @property
    def tracked(self) -> list[str]:
        return list(dict.fromkeys(run.tracked for run in self._scored.values() if run.tracked))

    @cached_property
    def contents(self) -> Contents:
        """What their page shows."""
        if not (runs := self._scored):
            return albums("Restored", self.runs)
        protocol = " ".join(dict.fromkeys(run.described for run in runs.values()))
        group = group_of("", {label: [run] for label, run in runs.items()}, protocol)
        notes = (
            f"{run.summary['task']} {run.summary['recipe']}".strip("– ") for run in runs.values()
        )
        group = replace(
            group, rows=[replace(r, note=n) for r, n in zip(group.rows, notes, strict=True)]
        )
        networks = {run.summary["lpips_network"] for run in runs.values()} - {"none"}
        scores = metrics(networks.pop() if len(networks) == 1 else "")
        makers = {made_by(run.record).get("Made by"): label for label, run in runs.items()}
        commands = {
            "Made by" if len(makers) == 1 else f"{label} was made by": command
            for command, label in makers.items()
            if command
        }
        progress = progress_of(list(runs.values()))
        contents = Contents(
            Report("Comparison", scores, [group], commands=commands, progress=progress)
        )
        for label, title in contents.winners(0):
            commands |= runs[label].use(f"To use {label}, the best in {title}")
        return contents

    def figure(self) -> Figure:
        return self.contents.headline


def _stacked(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=["run"]).reset_index("run").reset_index(drop=True)
