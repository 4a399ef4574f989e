"""What a report is made from. The page, the figures and the tables all read this."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nfcds.digests import digest
from nfcds.metrics.scores import SCORES, number, titles

Trace = Mapping[str, np.ndarray]
"""Per frame: `calls`, `estimates`, and the `error` and `noise` per band of `band_edges`."""


@dataclass(frozen=True)
class Metric:
    """One of `SCORES`, as a report shows it."""

    name: str
    title: str
    decimals: int
    higher_is_better: bool

    def text(self, value: float | None) -> str:
        return number(value, self.name)


@dataclass(frozen=True)
class Pictures:
    """By image name, a file's place below `folder`, and its black and white if it is of data."""

    folder: Path
    files: Mapping[str, str]
    ranges: Mapping[str, Sequence[float]] = field(default_factory=dict)

    def path(self, image: str) -> Path | None:
        return self.folder / self.files[image] if image in self.files else None


@dataclass(frozen=True)
class Take:
    """What one seed of a row has left to look at.

    Attributes:
        scores: A line per image and a column per score.
        pictures: Any of `reference`, `measurement`, `result`, and `film`, which is a trace's
            estimates one below the other.
        spectra: A line per image: the error's RMS amplitude, in a column per radial frequency.
        generated: Whether its results are samples, which only borrow the images' names.
        problem: Equal for takes that start from the same references and measurements.
    """

    seed: int | None
    scores: pd.DataFrame
    pictures: Mapping[str, Pictures]
    traces: Mapping[str, Trace] = field(default_factory=dict)
    spectra: pd.DataFrame = field(default_factory=pd.DataFrame)
    problem: Hashable = None
    generated: bool = False

    def called(self, image: str) -> str:
        return f"sample {self.scores.index.get_loc(image) + 1}" if self.generated else image

    def picture(self, kind: str, image: str) -> Path | None:
        return self.pictures[kind].path(image) if kind in self.pictures else None


@dataclass(frozen=True)
class Row:
    """A run, a row of an experiment, or a trial.

    Attributes:
        scores: What it is judged on: a line per image, averaged over the seeds.
        settings: Its values of the settings that differ between the rows.
        facts: Further columns, as they are to be shown.
        state: Empty if it is complete. Otherwise, as in `pruned`, it is not ranked.
        protocols: Per score, the settings that another row must share to be compared with it.
        means: In place of the means of `scores`, where only these were kept.
        digests: Of each image's file, where known. Different files never pair up.
    """

    label: str
    scores: pd.DataFrame
    takes: Sequence[Take] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    facts: Mapping[str, str] = field(default_factory=dict)
    calls: float | None = None
    state: str = ""
    note: str = ""
    protocols: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    means: Mapping[str, float] = field(default_factory=dict)
    digests: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    log: bool = False


@dataclass(frozen=True)
class Search:
    """What makes a group a study, whose rows are its trials in order.

    Attributes:
        space: A setting with a list of choices has no range.
        references: Like `winner`, by their places among the rows.
        importances: By score and setting.
        spectra: With `marks` and `descent`, what a fit found, as `Findings` has them.
    """

    space: Mapping[str, Range | None]
    winner: int | None
    references: Sequence[int]
    front: Sequence[int]
    importances: Mapping[str, Mapping[str, float]]
    held_out: Sequence[str]
    spectra: Sequence[Mapping[str, Any]] = ()
    marks: Mapping[str, float] = field(default_factory=dict)
    descent: Sequence[Mapping[str, float]] = ()


@dataclass(frozen=True)
class Group:
    """Rows that are compared: an experiment's column, a study, or some runs.

    Attributes:
        varied: The settings that the user varied, which others may follow.
    """

    name: str
    rows: Sequence[Row]
    protocol: str
    baseline: int = 0
    varied: Sequence[str] = ()
    search: Search | None = None


@dataclass(frozen=True)
class Link:
    """A view of the page: a group, with one row against another."""

    group: str
    row: str
    baseline: str


@dataclass(frozen=True)
class Answer:
    """What the page opens on. Each line of the table leads to its evidence."""

    headline: str
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    links: Sequence[Link] = ()
    rule: str = ""
    details: pd.DataFrame = field(default_factory=pd.DataFrame)
    doubts: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    """Groups of rows, and what is to be said of them.

    Attributes:
        shown: The settings and facts that the paper's table has beside the scores.
        published: Others' figures, as text, by group and field and then by row.
        figure: `scores`, or one of the figures made of pictures.
        commands: By what each does.
        progress: How far an unfinished folder has got.
    """

    title: str
    scores: Sequence[Metric]
    groups: Sequence[Group]
    answer: Answer | None = None
    about: str = ""
    notes: Sequence[str] = ()
    shown: Sequence[str] = ()
    published: Mapping[str, Mapping[str, Mapping[str, str]]] = field(default_factory=dict)
    figure: str = "scores"
    commands: Mapping[str, str] = field(default_factory=dict)
    progress: str = ""

    @property
    def protocols(self) -> list[str]:
        """Once if the groups share theirs, and otherwise for each."""
        found = {group.name: group.protocol for group in self.groups if group.protocol}
        if len(set(found.values())) == 1:
            return [next(iter(found.values()))]
        return [f"{name}: {protocol}" for name, protocol in found.items()]


def metrics(lpips_network: str) -> list[Metric]:
    named = titles(lpips_network)
    return [
        Metric(k, named[k], score.decimals, score.higher_is_better) for k, score in SCORES.items()
    ]


def conflict(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str:
    """The first setting that two protocols both have, and disagree on."""
    return next((key for key in ours if ours[key] != theirs.get(key, ours[key])), "")


def value_text(value: Any) -> str:
    """As it would be written in an override. Curves are only told apart."""
    if isinstance(value, list) and value and isinstance(value[0], list):
        return f"curves#{digest(value, 4)}"
    if isinstance(value, list):
        return f"[{','.join(map(value_text, value))}]"
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def overrides_text(settings: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={value_text(value)}" for key, value in settings.items())


def setting_text(settings: Mapping[str, Any], key: str) -> str:
    return value_text(settings[key]) if key in settings else "–"
