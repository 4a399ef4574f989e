"""A report as the JSON that the page's scripts read."""

import base64
import os
from collections.abc import Hashable, Sequence
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd

from nfcds.figures import records
from nfcds.figures.contents import Contents
from nfcds.figures.figure import CONFIG, Figure
from nfcds.figures.model import Pictures, Take, Trace, overrides_text, value_text
from nfcds.figures.records import finite
from nfcds.figures.standings import Standings
from nfcds.metrics.statistics import Difference
from nfcds.reports.explorer.selection import Selection

WEB = (".png", ".jpg", ".jpeg", ".webp", ".bmp")  # what every browser shows
SPECTRUM_STEPS = 10_000  # per decade below 1, so that an amplitude takes two bytes


class Payload:
    """`home` is the page's folder, and `has_files` whether the charts' files are there."""

    def __init__(self, contents: Contents, home: Path, has_files: bool) -> None:
        self.contents, self.home = contents, home
        self.files = contents.figures() if has_files else {}
        self.selection = Selection(contents.standings)
        self._lists: dict[tuple[str | None, ...], int] = {}
        self._problems: dict[Hashable, int] = {}

    def json(self) -> dict[str, Any]:
        contents = self.contents
        groups = [self._group(i, one) for i, one in enumerate(contents.standings)]
        lead = contents.lead
        return {
            "groups": groups,
            "lead": lead and _figure(lead) | {"datasets": lead.datasets},
            "fileLists": [[name and quote(name) for name in names] for names in self._lists],
            "chartConfig": CONFIG,
            "blobs": self.selection.blobs,
            "spectrumSteps": SPECTRUM_STEPS,
        }

    def _group(self, index: int, one: Standings) -> dict[str, Any]:
        group, contents = one.group, self.contents
        takes = [take for row in one.rows for take in row.takes]
        names = list(dict.fromkeys(name for take in takes for name in take.scores.index.tolist()))
        selected = self.selection.images[index]
        traced = [name for take in takes for name in take.traces]

        def figures(found: Sequence[Figure]) -> list[dict[str, Any]]:
            places = (contents.place(index, figure) for figure in found)
            return [
                _figure(figure) | {"file": quote(place) if place in self.files else None}
                for figure, place in zip(found, places, strict=True)
            ]

        return {
            "name": group.name,
            "protocol": group.protocol,
            "summary": one.summary(),
            "flags": one.flags,
            "study": bool(group.search),
            "heldOut": group.search.held_out if group.search else [],
            "scores": [
                {"name": s.name, "title": s.title, "decimals": s.decimals}
                | {"higherIsBetter": s.higher_is_better}
                for s in one.scores
            ],
            "baseline": group.baseline,
            "baselines": one.baselines,
            "chosen": contents.chosen(one),
            "settings": records.settings_of(group),
            "images": names,
            "selected": selected,
            "first": next(iter([*(n for n in traced if n in selected), *selected, *names]), ""),
            "rows": [self._row(one, i, names, selected) for i in range(len(one.rows))],
            "pairs": _pairs(one),
            "conflicts": _conflicts(one),
            "records": records.rows(one),
            "charts": figures(contents.charts[index]),
            "viewerCharts": figures(contents.viewer_charts[index]),
        }

    def _row(self, one: Standings, i: int, names: list[str], selected: list[str]) -> dict[str, Any]:
        row, search = one.rows[i], one.group.search
        return {
            "key": i,
            "label": row.label,
            "tag": row.state or ("winner" if search and i == search.winner else ""),
            "note": row.note,
            "count": len(row.scores) or None,
            "settings": {key: value_text(value) for key, value in row.settings.items()},
            "differs": overrides_text(row.settings),
            "facts": list(row.facts.items()),
            "marks": {score.name: one.mark(i, score) for score in one.scores},
            "takes": [self._take(one, t, names, selected, t is row.takes[0]) for t in row.takes],
        }

    def _take(
        self, one: Standings, take: Take, names: list[str], selected: list[str], carried: bool
    ) -> dict[str, Any]:
        scores = take.scores.reindex(index=names, columns=[score.name for score in one.scores])
        inside = self.selection.stills(take, selected) if carried else {}
        inside |= {"film": self.selection.films(take)} if carried else {}
        return {
            "seed": take.seed,
            "generated": take.generated,
            "problem": self._problems.setdefault(take.problem, len(self._problems)),
            "scores": {
                s.name: [finite(value, s.decimals) for value in scores[s.name].tolist()]
                for s in one.scores
            },
            "outside": {kind: self._outside(found, names) for kind, found in take.pictures.items()},
            "inside": {kind: list(found.items()) for kind, found in inside.items()},
            "traces": [[name, _trace(trace)] for name, trace in take.traces.items()],
            "frequencies": take.spectra.columns.tolist(),
            "spectra": _packed(take.spectra.reindex(names)),
        }

    def _outside(self, pictures: Pictures, names: list[str]) -> tuple[str, int]:
        """The folder, and which list names its files. Most rows have the same list."""
        known = ("" if name in pictures.ranges else pictures.files.get(name, "") for name in names)
        files = tuple(file if file.lower().endswith(WEB) else None for file in known)
        place = self._lists.setdefault(files, len(self._lists))
        return f"{address(pictures.folder, self.home)}/", place


def address(path: Path, home: Path) -> str:
    """A URL that holds as long as the two are moved together."""
    return "./" + quote(Path(os.path.relpath(path.resolve(), home.resolve())).as_posix())


def _figure(figure: Figure) -> dict[str, Any]:
    named = {"name": figure.name, "caption": figure.caption}
    return named | {"spec": figure.chart, "uses": list(figure.datasets)}


def _pairs(one: Standings) -> dict[str, dict[str, list[Any]]]:
    """Per score, by "row baseline"."""

    def entry(d: Difference, decimals: int) -> list[Any]:
        return [*(finite(x, decimals) for x in (d.mean, d.low, d.high)), d.reading(), d.images]

    return {
        s.name: {f"{i} {j}": entry(d, s.decimals) for (i, j), d in one.differences[s.name].items()}
        for s in one.scores
    }


def _conflicts(one: Standings) -> dict[str, dict[str, str]]:
    """Likewise, the setting that keeps two rows from being compared."""
    pairs = list(product(range(len(one.rows)), one.baselines))
    return {
        score.name: {f"{i} {j}": key for i, j in pairs if (key := one.conflict(i, j, score))}
        for score in one.scores
    }


def _trace(trace: Trace) -> dict[str, Any]:
    found = {
        kind: [list(map(records.band_value, line)) for line in trace[kind].tolist()]
        for kind in ("error", "noise")
    }
    return found | {"calls": trace["calls"].tolist(), "bands": records.band_names(trace)}


def _packed(spectra: pd.DataFrame) -> str:
    """Two bytes for each amplitude, with 0 for none."""
    values = spectra.to_numpy(float)
    known = values > records.EMPTY_BAND
    steps = (1 - np.log10(np.where(known, values, 1))) * SPECTRUM_STEPS
    return base64.b64encode((steps.clip(1).round() * known).astype("<u2").tobytes()).decode()
