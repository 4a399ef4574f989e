"""Several runs side by side: a multirun, or the folders given to `report`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from nfcds.results import experiment_plots
from nfcds.results.comparison import differences
from nfcds.results.contrast import contrasts
from nfcds.results.run import Run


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
        """All that sets each run apart from the others."""
        texts = contrasts({label: run.settings for label, run in self._scored.items()})
        lines = [(label, text) for label, text in texts.items() if text]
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

    def figure(self) -> Figure:
        return experiment_plots.scores({"": {label: [run] for label, run in self._scored.items()}})


def _stacked(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=["run"]).reset_index("run").reset_index(drop=True)
