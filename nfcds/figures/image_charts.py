"""The viewer's charts: scores by image, and errors by frequency."""

from collections.abc import Sequence

import numpy as np

from nfcds.figures import records
from nfcds.figures.chart_parts import (
    COLOURS,
    DOT,
    LABEL,
    LOGARITHMIC,
    axis,
    named_once,
    note,
    score_tips,
)
from nfcds.figures.figure import ACCENT, BLUE, Figure
from nfcds.figures.model import Group, Metric
from nfcds.figures.standings import Standings, listed
from nfcds.figures.vega import (
    Spec,
    category,
    layers,
    mark,
    quantity,
    side_by_side,
    stacked,
    view,
)

BANDS = ["#440154", "#3b6fb6", "#21a08c", "#8ac926", "#e69f00"]


def per_image(one: Standings, chosen: Sequence[int]) -> Figure:
    def panel(score: Metric) -> Spec:
        at: Spec = {
            "x": axis(score),
            "y": category("label", sort=None, axis=named_once(one, score)),
        }
        at["tooltip"] = [LABEL, category("name", "file"), *score_tips(one.scores)]
        every = view("images", DOT | {"color": BLUE, "size": 45, "opacity": 0.35}, **at)
        here = view("images", DOT | {"color": ACCENT, "size": 130}, "datum.name === image", **at)
        return layers(every, here, width=190, height={"step": 22})

    chart = side_by_side([*map(panel, one.scores)])
    datasets = {"images": records.images(one, chosen)}
    return Figure("images", "Each point is one image's score.", chart, datasets, note(one.group))


def spectrum(group: Group, chosen: Sequence[int]) -> Figure:
    chart = view(
        "spectra",
        mark("line", point={"size": 18}, strokeWidth=1.5),
        x=quantity("frequency", "radial frequency, in cycles per 256 pixels"),
        y=quantity("error", "RMS amplitude of the error", **LOGARITHMIC),
        color=category("label", sort=None, scale={"range": COLOURS}),
        tooltip=[
            LABEL,
            quantity("frequency", "frequency"),
            quantity("error", "error", format=".3~g"),
        ],
    )
    caption = "The error's spectrum: coarse structure is on the left, and fine detail on the right."
    datasets = {"spectra": records.spectra(group, chosen)}
    return Figure("spectrum", caption, layers(chart), datasets, f"Over all images. {note(group)}")


def bands(group: Group, chosen: Sequence[int], data: str = "bands") -> Figure:
    traces = (t for row in group.rows for take in row.takes for t in take.traces.values())
    scale = {"domain": records.band_names(next(traces)), "range": BANDS}
    x = quantity("call", "network call", axis={"tickMinStep": 1})
    now = "step >= 0 && datum.frame == round(step * (datum.frames - 1))"

    def strip(kind: str, title: str) -> Spec:
        lines = view(
            "",
            mark("line", point={"size": 14, "cursor": "pointer"}, strokeWidth=1.5),
            x=x,
            y=quantity("rms", title, **LOGARITHMIC),
            color=category("band", ["band, in cycles", "per 256 pixels"], scale=scale),
            tooltip=[
                LABEL,
                category("band", "band"),
                category("call", "call"),
                quantity("rms", title),
            ],
        )
        header = {"labels": kind == "error"}
        return {
            "data": {"name": data},
            "transform": [{"filter": f"datum.kind == '{kind}'"}],
            "facet": {"column": category("label", sort={"field": "key"}, header=header)},
            "spec": layers(
                view("", mark("rule", color=ACCENT), now, x=x), lines, width=170, height=125
            ),
            "resolve": {"scale": {"x": "independent"}},
        }

    chart = stacked([strip("error", "RMS error"), strip("noise", "RMS injected noise")])
    caption = "The estimate's error and the injected noise, per frequency band, over the calls."
    caption = " ".join([caption, *_band_remarks(group)])
    datasets = {data: records.bands(group, chosen)}
    return Figure("bands", caption, chart, datasets, f"Over the traced images. {note(group)}")


def _band_remarks(group: Group) -> list[str]:
    """Why a line is missing, and what a generated image's error is."""
    remarks: list[str] = []
    removed: dict[str, list[str]] = {}
    for row in group.rows:
        for take, trace in ((t, x) for t in row.takes[:1] for x in list(t.traces.values())[:1]):
            injected = (trace["noise"] > records.EMPTY_BAND).any(0)
            exists = (trace["error"] > 0).any(0)
            names = zip(records.band_names(trace), np.array(exists & ~injected), strict=True)
            if empty := listed([name for name, gone in names if gone and injected.any()]):
                removed.setdefault(empty, []).append(row.label)
            if take.generated and not remarks:
                remarks.append(
                    "A generated image has no reference: it is compared with its result."
                )
    for empty, labels in removed.items():
        who = listed(labels) if len(labels) < 4 else f"{len(labels)} rows"
        remarks.append(
            f"The noise at {empty} has no line in {who}, because the filter removes all of it."
        )
    return remarks
