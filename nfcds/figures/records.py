"""The datasets that charts read. The page makes the last four again as the view changes."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nfcds.figures.model import Group, Trace, value_text
from nfcds.figures.standings import Standings, is_number

EMPTY_BAND = 1e-5
Record = dict[str, Any]


def finite(value: Any, decimals: int) -> float | None:
    """Two digits finer than it is shown, unless that would show otherwise. JSON has no NaN."""
    if value is None or not math.isfinite(value):
        return None
    fine = f"{value:.{decimals + 2}f}"
    return round(float(value), decimals) if fine.endswith("50") else float(fine)


def setting_field(group: Group, setting: str) -> str:
    """Vega-Lite would read the dots in a setting's name as nesting."""
    return f"x{settings_of(group).index(setting)}"


def settings_of(group: Group) -> list[str]:
    keys = (key for row in group.rows for key in row.settings)
    return list(dict.fromkeys([*(group.search.space if group.search else ()), *keys]))


def series_of(group: Group) -> list[str]:
    """What each row is called in a legend."""
    if not (search := group.search):
        return [row.label for row in group.rows]
    return [
        row.label
        if i in search.references
        else row.state or ("on the front" if i in search.front else "trial")
        for i, row in enumerate(group.rows)
    ]


def rows(one: Standings) -> list[Record]:
    group, search, settings = one.group, one.group.search, settings_of(one.group)
    return [
        {"key": i, "label": row.label, "series": series, "calls": row.calls}
        | {"complete": not row.state, "winner": bool(search and i == search.winner)}
        | {"front": bool(search and i in search.front)}
        | {s.name: finite(one.means[s.name][i], s.decimals) for s in one.scores}
        | {
            f"x{j}": value if is_number(value) or value is None else value_text(value)
            for j, value in enumerate(map(row.settings.get, settings))
        }
        for i, (row, series) in enumerate(zip(group.rows, series_of(group), strict=True))
    ]


def differences(one: Standings) -> list[Record]:
    found = []
    for score in (score for score in one.scores if one.differences[score.name]):
        for i, row in enumerate(one.rows):
            named = {"key": i, "label": row.label, "score": score.name}
            if i == one.group.baseline:
                found.append(named | {"mean": 0, "text": "0", "reading": "baseline"})
            if difference := one.differences[score.name].get((i, one.group.baseline)):
                ends = {k: getattr(difference, k) for k in ("mean", "low", "high")}
                found.append(
                    named
                    | {"text": str(difference), "reading": difference.reading()}
                    | {k: finite(value, score.decimals) for k, value in ends.items()}
                )
    return found


def images(one: Standings, chosen: Sequence[int]) -> list[Record]:
    return [
        {"key": i, "label": one.rows[i].label, "name": name}
        | {s.name: finite(line.get(s.name), s.decimals) for s in one.scores}
        for i in chosen
        for name, line in one.rows[i].scores.to_dict("index").items()
    ]


def spectra(group: Group, chosen: Sequence[int]) -> list[Record]:
    """Over all images."""
    return [
        {"key": i, "label": group.rows[i].label, "frequency": frequency, "error": float(error)}
        for i in chosen
        for take in group.rows[i].takes[:1]
        for frequency, error in ((take.spectra**2).mean() ** 0.5).items()
        if error > EMPTY_BAND
    ]


def bands(group: Group, chosen: Sequence[int]) -> list[Record]:
    """Over the traced images."""
    return [
        {"key": i, "label": group.rows[i].label} | record
        for i in chosen
        for take in group.rows[i].takes[:1]
        if take.traces
        for record in _bands(list(take.traces.values()))
    ]


def band_names(trace: Trace) -> list[str]:
    return [f"{low}–{high}" for low, high in pairwise(trace["band_edges"].tolist())]


def band_value(value: float) -> float | None:
    """An empty band has no place on a logarithmic axis."""
    return float(f"{value:.3g}") if EMPTY_BAND < value < math.inf else None


def _bands(traces: Sequence[Trace]) -> Iterator[Record]:
    calls = traces[0]["calls"].tolist()
    for kind in ("error", "noise"):
        rms = np.sqrt(np.mean([trace[kind] ** 2 for trace in traces], axis=0))
        for frame, (call, line) in enumerate(zip(calls, rms, strict=True)):
            for band, value in zip(band_names(traces[0]), line, strict=True):
                place = {"call": call, "frame": frame, "frames": len(calls)}
                yield {"kind": kind, "band": band, "rms": band_value(value), **place}
