"""The charts of a comparison. Each is defined here once, for the page and for the files."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from nfcds.figures import records
from nfcds.figures.figure import ACCENT, BLUE, GREY, INK, Figure
from nfcds.figures.model import Group, Metric
from nfcds.figures.standings import INTERVAL, Curve, Standings, listed
from nfcds.figures.vega import (
    Spec,
    category,
    choice,
    layers,
    lookup,
    mark,
    quantity,
    side_by_side,
    stacked,
    view,
)
from nfcds.metrics.statistics import FEWEST_IMAGES

COLOURS = [BLUE, ACCENT, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6f4c9b"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross"]
BANDS = ["#440154", "#3b6fb6", "#21a08c", "#8ac926", "#e69f00"]
TRIALS = {
    "trial": ("#6e7781", "circle"),
    "on the front": (BLUE, "circle"),
    "pruned": (GREY, "cross"),
}
READINGS = {
    "baseline": INK,
    "better": "#116329",
    "worse": "#b42318",
    "no clear difference": "#57606a",
    "the same": BLUE,
    "too few images to tell": GREY,
}
MOST_LINES = 60  # of a chart with a line per row
CHOSEN = "indexof(chosen, datum.key) >= 0"
EMPHASIS = choice(f"!length(chosen) || {CHOSEN}", 1, 0.6)
DOT = mark("point", filled=True, size=70, opacity=1, cursor="pointer")
LABEL = category("label", "row")
LOGARITHMIC: Spec = {"scale": {"type": "log"}, "axis": {"format": ".6~g", "tickCount": 4}}
RING = mark("point", size=300, color=INK, strokeWidth=1.5, opacity=1)  # hollow: it hides nothing


def comparison_figures(one: Standings) -> list[Figure]:
    if not one.scores or len(one.rows) < 2:
        return []
    found = [*(curve(one, each) for each in one.curves), differences(one), plane(one), calls(one)]
    return [figure for figure in found if figure]


def plane(one: Standings) -> Figure | None:
    by_name = {score.name: score for score in one.scores}
    up, across = by_name.get("psnr"), by_name.get("lpips", by_name.get("ssim"))
    if not (up and across):
        return None
    x, y = axis(across), axis(up)
    drawn, caption = points(one, x, y), "Each point is a row's mean over its images."
    if one.group.search:
        caption = "Each point is a trial's mean over the searched images; the winner has a ring."
    if one.group.search and one.group.search.front:
        drawn.insert(0, view("rows", mark("line", color=BLUE), "datum.front", x=x, y=y))
        caption += " The front, in blue, is the trials that no other beats in both scores."
    corner = "right" if across.higher_is_better else "left"
    title = f"{up.title} against {across.title}: the top {corner} is best."
    return figure(one, "plane", f"{title} {caption}", layers(*drawn, width=300, height=240))


def calls(one: Standings) -> Figure | None:
    counts = sorted({row.calls for row in one.rows if row.calls is not None})
    if not counts:
        return None
    x = _along("calls", "network calls per image", counts, counts[-1] > 20 * max(counts[0], 1))
    panels = [layers(*points(one, x, axis(score))) for score in one.scores]
    caption = "Quality against cost: each row's mean scores, over the network calls that it takes."
    return figure(one, "calls", caption, side_by_side(panels))


def differences(one: Standings) -> Figure | None:
    if len(one.rows) > MOST_LINES or not any(one.differences.values()):
        return None
    caption = (
        f"Each row's mean difference from the baseline, with the {INTERVAL}. "
        f"From {FEWEST_IMAGES} images on, a bar that does not reach 0 is a clear difference."
    )
    return figure(one, "differences", caption, difference_chart(one))


def difference_chart(one: Standings, data: str = "differences") -> Spec:
    labels = [row.label for row in one.rows]
    scale = {"domain": list(READINGS), "range": list(READINGS.values())}
    colour = category("reading", scale=scale, legend={"orient": "bottom", "columns": 3})

    def panel(score: Metric) -> Spec:
        own = f"datum.score == '{score.name}'"
        x = quantity("mean", f"Δ {axis(score)['title']}", scale={"zero": True})
        y = category("label", scale={"domain": labels}, axis=_named_once(one, score))
        said = [LABEL, category("text", f"Δ {score.title}"), category("reading", "reading")]
        row = {"y": y, "color": colour, "tooltip": said}
        ends = {"x": x | {"field": "low"}, "x2": {"field": "high"}}
        return layers(
            view([{}], mark("rule", color=GREY), x={"datum": 0}),
            view(data, mark("rule", strokeWidth=2), own, **ends, **row),
            view(data, DOT, own, x=x, **row),
            width=190,
            height=20 * len(labels),
        )

    return side_by_side([*map(panel, one.scores)])


def curve(one: Standings, found: Curve) -> Figure:
    caption = f"Mean scores over {found.setting}. A bar is the {INTERVAL} from the baseline."
    caption += " A dashed line is a row without this setting." if found.levels else ""
    caption = " ".join([caption, *one.edges.get(found.setting, ())])
    return figure(one, f"over_{found.setting}", caption, curve_chart(one, found))


def curve_chart(
    one: Standings, found: Curve, rows: str = "rows", gaps: str = "differences"
) -> Spec:
    names = {i: name for name, line in found.lines.items() for i in line}
    values = sorted({one.rows[i].settings[found.setting] for i in names})
    x = _along(records.setting_field(one.group, found.setting), found.setting, values, found.log)
    names |= {i: one.rows[i].label for i in found.levels}
    kinds = list(dict.fromkeys(names.values()))
    legend = {"orient": "bottom", "values": [*filter(None, kinds)]} if any(kinds) else None
    colour = category("line", legend=legend, scale={"domain": kinds, "range": COLOURS})
    named = lookup({"values": [{"key": i, "line": name} for i, name in names.items()]}, "line")
    level = f"indexof({found.levels}, datum.key) >= 0"

    def panel(score: Metric) -> Spec:
        at = {"y": axis(score), "color": colour}
        ends = [
            {"calculate": f"datum.{score.name} + datum.{end} - datum.mean", "as": f"{end}End"}
            for end in ("low", "high")
        ]
        own = f"datum.score == '{score.name}' && isValid(datum.low) && !({level})"
        placed: tuple[Spec | str, ...] = (
            own,
            named,
            lookup({"name": rows}, x["field"], score.name),
            *ends,
        )
        bar = {"y": axis(score) | {"field": "lowEnd"}, "y2": {"field": "highEnd"}}
        return layers(
            view(rows, mark("rule", strokeDash=[5, 3]), level, named, **at, tooltip=tips(one)),
            view(rows, mark("line", strokeWidth=1.5), f"!({level})", named, x=x, **at),
            view(gaps, mark("rule"), *placed, x=x, **bar, color=colour),
            view(rows, DOT, f"!({level})", named, x=x, **at, tooltip=tips(one), opacity=EMPHASIS),
        )

    return side_by_side([*map(panel, one.scores)])


def per_image(one: Standings, chosen: Sequence[int]) -> Figure:
    def panel(score: Metric) -> Spec:
        at: Spec = {
            "x": axis(score),
            "y": category("label", sort=None, axis=_named_once(one, score)),
        }
        at["tooltip"] = [LABEL, category("name", "file"), *_score_tips(one.scores)]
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


def figure(one: Standings, name: str, caption: str, chart: Spec) -> Figure:
    datasets, said = {"rows": records.rows(one)}, note(one.group)
    if INTERVAL in caption:
        datasets["differences"] = records.differences(one)
        said = f"The baseline is {one.rows[one.group.baseline].label}. {said}"
    return Figure(name, caption, chart, datasets, said)


def note(group: Group) -> str:
    return " ".join([". ".join(filter(None, (group.name, group.protocol))), *daggers([group])])


def daggers(groups: Sequence[Group]) -> list[str]:
    marked = any(row.label.endswith(" †") for group in groups for row in group.rows)
    return ["† has settings that are our reconstruction."] * marked


def points(one: Standings, x: Spec, y: Spec) -> list[Spec]:
    """A point per row, with a legend, and in a study a ring around the winner."""
    search = one.group.search
    drawn = one.means[[score.name for score in one.scores]].notna().any(axis=1)
    names = zip(records.series_of(one.group), drawn, strict=True)
    series = list(dict.fromkeys(name for name, scored in names if scored))
    own = [name for name in series if not (search and name in TRIALS)]
    styles = zip(cycle(COLOURS[bool(search) :]), cycle(SHAPES[1:-1] if search else SHAPES))
    style = TRIALS | dict(zip(own, styles, strict=False))
    legend = None if len(series) > MOST_LINES else {"columns": 3} if len(series) > 20 else {}
    colour, shape = (
        category("series", legend=legend, scale={"domain": series, "range": list(look)})
        for look in zip(*map(style.__getitem__, series), strict=True)
    )
    having = f"isValid(datum.{x['field']})"
    look = {"color": colour, "shape": shape, "opacity": EMPHASIS, "tooltip": tips(one)}
    dots = view("rows", DOT, having, x=x, y=y, **look)
    return [view("rows", RING, having, "datum.winner", x=x, y=y), dots] if search else [dots]


def axis(score: Metric) -> Spec:
    return quantity(score.name, f"{score.title} {'↑' if score.higher_is_better else '↓'}")


def tips(one: Standings) -> list[Spec]:
    searched = one.group.search.space if one.group.search else ()
    settings = [category(records.setting_field(one.group, key), key) for key in searched]
    return [LABEL, *settings, *_score_tips(one.scores), category("calls", "calls")]


def _named_once(one: Standings, score: Metric) -> Spec:
    """Panels side by side share the first one's labels."""
    return {} if score is one.scores[0] else {"labelExpr": "narrow ? datum.label : ''"}


def _score_tips(scores: Sequence[Metric]) -> list[Spec]:
    return [quantity(s.name, s.title, format=f".{s.decimals}f") for s in scores]


def _along(field: str, title: str, values: Sequence[float], log: bool) -> Spec:
    """An axis with a tick at each value, if they are few."""
    scale = {"type": ("log" if values[0] > 0 else "symlog") if log else "linear", "nice": False}
    ticks = (
        {"values": list(values), "tickCount": 20, "labelOverlap": "greedy"}
        if len(values) < 9
        else {}
    )
    return quantity(field, title, scale=scale, axis=ticks | {"format": ".6~g"})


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
