"""How the rows of a group stand: their means, paired differences, ties and curves."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from nfcds.figures.model import Group, Metric, Range, conflict, setting_text, value_text
from nfcds.metrics.statistics import FEWEST_IMAGES, Difference, paired_rows

MOST_PAIRS = 10_000  # so that any of 100 rows can be the baseline; of more, the leading ones
EDGE = 0.05  # of a searched range
INTERVAL = "95% bootstrap interval of the per-image differences"
TIES = ("the same", "no clear difference")
MARKS = (
    "Bold is the best. Underlined ties with it: the interval of its difference from the best "
    f"includes 0. Under {FEWEST_IMAGES} images, no ties are marked and nothing is decided."
)


@dataclass(frozen=True)
class Curve:
    """Rows along a numeric setting. The rows of a line agree in all else that was varied."""

    setting: str
    lines: dict[str, list[int]]
    levels: list[int]
    """The rows that do not have the setting."""
    log: bool


class Standings:
    """Rows go by their places in the group."""

    def __init__(self, group: Group, scores: Sequence[Metric]) -> None:
        self.group, self.rows = group, group.rows
        means = [dict(row.means) or row.scores.mean().to_dict() for row in self.rows]
        self.means = pd.DataFrame(means, columns=[score.name for score in scores], dtype=float)
        self.scores = [score for score in scores if self.means[score.name].notna().any()]

    def ranked(self, score: Metric, among: Sequence[int] | None = None) -> list[int]:
        """The complete rows, best first."""
        means = self.means[score.name].dropna()
        order = means.sort_values(ascending=not score.higher_is_better, kind="stable").index
        return [i for i in order if not self.rows[i].state and (among is None or i in among)]

    @cached_property
    def best(self) -> dict[str, list[int]]:
        """Per score, the best of each set of rows that share their protocol and their images."""
        found = {}
        for score in self.scores:
            peers: list[list[int]] = []
            for i in self.ranked(score):
                if alike := [rows for rows in peers if self._peers(i, rows[0], score)]:
                    alike[0].append(i)
                else:
                    peers.append([i])
            found[score.name] = [rows[0] for rows in peers if len(rows) > 1]
        return found

    @cached_property
    def leading(self) -> list[int]:
        """Every row, with those that a reader looks at first in front."""
        search, first = self.group.search, [self.group.baseline][: len(self.rows)]
        if search:
            first += [*([] if search.winner is None else [search.winner]), *search.references]
        first += [i for rows in self.best.values() for i in rows]
        first += self.ranked(self.scores[0]) if self.scores else []
        return list(dict.fromkeys([*first, *range(len(self.rows))]))

    @cached_property
    def baselines(self) -> list[int]:
        room = max(MOST_PAIRS // max(1, len(self.rows)), 2 * len(self.scores) + 4)
        return [i for i in self.leading if len(self.rows[i].scores)][:room]

    @cached_property
    def differences(self) -> dict[str, dict[tuple[int, int], Difference]]:
        """Per score, by row and baseline. Rows that cannot be compared have no entry."""
        found = {}
        for score in self.scores:
            columns = [
                pd.Series(row.scores.reindex(columns=[score.name])[score.name].to_numpy(), images)
                for row, images in zip(self.rows, self._images, strict=True)
            ]
            pairs = [
                (i, j)
                for j, i in product(self.baselines, range(len(self.rows)))
                if i != j and not self.conflict(i, j, score)
            ]
            table = pd.concat(columns, axis=1, sort=False).T
            every = paired_rows(score.name, table, pairs)
            found[score.name] = {pair: one for pair, one in every.items() if one.images}
        return found

    def conflict(self, row: int, other: int, score: Metric) -> str:
        """The setting that keeps two rows from being compared, if any does."""
        return conflict(*(self.rows[i].protocols.get(score.name, {}) for i in (row, other)))

    def mark(self, row: int, score: Metric) -> str:
        """`best`, `tie` or nothing."""
        for best in () if self.rows[row].state else self.best.get(score.name, ()):
            difference = self.differences[score.name].get((row, best))
            peer = difference and self._peers(row, best, score)
            if row == best or (difference and peer and difference.mean == 0):
                return "best"
            if difference and peer and difference.reading() in TIES:
                return "tie"
        return ""

    @cached_property
    def curves(self) -> list[Curve]:
        """One for each varied setting that takes three or more numeric values."""
        found = (self._curve(setting) for setting in self.group.varied if not self.group.search)
        return [curve for curve in found if curve]

    @property
    def flags(self) -> list[str]:
        return [flag for flags in self.edges.values() for flag in flags]

    @cached_property
    def edges(self) -> dict[str, list[str]]:
        """By setting, a sentence for each best value that lies at the edge of what was tried."""
        found: dict[str, list[str]] = defaultdict(list)
        for curve in self.curves:
            for name, line in curve.lines.items():
                for end, i in (("lowest", line[0]), ("highest", line[-1])):
                    if titles := [s.title for s in self.scores if self._alone_best(i, line, s)]:
                        text = setting_text(self.rows[i].settings, curve.setting)
                        found[curve.setting].append(
                            f"The best {listed(titles)}{name and f' with {name}'} "
                            f"{'lies' if len(titles) == 1 else 'lie'} at the edge of the range: "
                            f"{curve.setting} = {text} is the {end} value tried."
                        )
        if (search := self.group.search) and search.winner is not None:
            for setting, span in search.space.items():
                value = self.rows[search.winner].settings.get(setting)
                if span and is_number(value) and not EDGE < _share(value, span) < 1 - EDGE:
                    found[setting].append(
                        f"The winner is at the edge of the range: {setting} = "
                        f"{value_text(value)}, searched from {span.low:g} to {span.high:g}."
                    )
        return dict(found)

    def summary(self) -> str:
        """Which row is best in each score."""
        if len(self.rows) == 1:
            means = [f"{s.title} {s.text(self.means[s.name][0])}" for s in self.scores]
            return f"Mean {listed(means)}, over {len(self.rows[0].scores):,} image(s)." * bool(
                means
            )
        parts = [
            f"Best {score.title}: {'; '.join(self._lead(i, score) for i in best)}."
            for score in self.scores
            if (best := self.best[score.name])
        ]
        ranked = self.ranked(self.scores[0]) if self.scores else []
        if any(not self._peers(i, ranked[0], self.scores[0]) for i in ranked):
            parts.insert(0, "Only rows with the same images, task and scoring are ranked together.")
        return " ".join(parts)

    def _lead(self, best: int, score: Metric) -> str:
        rivals = (i for i in self.ranked(score) if i != best and self._peers(i, best, score))
        ties = [self.rows[i].label for i in rivals if self.mark(i, score)]
        tied = f", tied with {listed(ties) if len(ties) < 3 else f'{len(ties)} others'}" * bool(
            ties
        )
        few = ", on too few images to tell" * (0 < len(self.rows[best].scores) < FEWEST_IMAGES)
        return f"{self.rows[best].label} ({score.text(self.means[score.name][best])}{tied or few})"

    @cached_property
    def _images(self) -> list[pd.Index]:
        """Per row, a key for each image, which is the same only for the same file."""
        usual = {name: digest for row in self.rows[::-1] for name, digest in row.digests.items()}
        return [
            pd.Index(
                [f"{n}\0{row.digests.get(n, usual.get(n))}" for n in row.scores.index.tolist()]
            )
            for row in self.rows
        ]

    @cached_property
    def _image_sets(self) -> list[int]:
        """Equal for rows with the same images."""
        known: dict[frozenset[str], int] = {}
        return [known.setdefault(frozenset(keys.tolist()), len(known)) for keys in self._images]

    def _peers(self, row: int, other: int, score: Metric) -> bool:
        same_images = self._image_sets[row] == self._image_sets[other]
        return same_images and not self.conflict(row, other, score)

    def _alone_best(self, row: int, line: list[int], score: Metric) -> bool:
        order, means = self.ranked(score, line), self.means[score.name]
        return len(order) == len(line) > 2 and order[0] == row and means[row] != means[order[1]]

    def _curve(self, setting: str) -> Curve | None:
        values: list[Any] = [row.settings.get(setting) for row in self.rows]
        having = sorted((i for i, v in enumerate(values) if is_number(v)), key=values.__getitem__)
        others = [
            key
            for key in self.group.varied
            if key != setting and len({str(self.rows[i].settings.get(key)) for i in having}) > 1
        ]
        lines: dict[str, list[int]] = defaultdict(list)
        for i in having:
            own = self.rows[i].settings
            lines[", ".join(f"{key}={setting_text(own, key)}" for key in others)].append(i)
        if not any(len({values[i] for i in line}) > 2 for line in lines.values()):
            return None
        low, high = values[having[0]], values[having[-1]]
        levels = [i for i in range(len(values)) if i not in having]
        return Curve(setting, dict(lines), levels, log=0 < 20 * low <= high)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _share(value: Any, span: Range) -> float:
    ends = np.array([span.low, value, span.high], dtype=float)
    low, at, high = np.log(np.maximum(ends, 1e-300)) if span.log else ends
    return (at - low) / (high - low)
