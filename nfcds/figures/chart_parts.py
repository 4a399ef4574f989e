"""The colours, marks, axes and notes that all charts share."""

from collections.abc import Sequence
from itertools import cycle

from nfcds.figures import records
from nfcds.figures.figure import ACCENT, BLUE, GREY, INK, Figure
from nfcds.figures.model import Group, Metric
from nfcds.figures.standings import INTERVAL, Standings
from nfcds.figures.vega import (
    Spec,
    category,
    choice,
    mark,
    quantity,
    view,
)

COLOURS = [BLUE, ACCENT, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6f4c9b"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross"]
TRIALS = {
    "trial": ("#6e7781", "circle"),
    "on the front": (BLUE, "circle"),
    "pruned": (GREY, "cross"),
}
MOST_LINES = 60  # of a chart with a line per row
CHOSEN = "indexof(chosen, datum.key) >= 0"
EMPHASIS = choice(f"!length(chosen) || {CHOSEN}", 1, 0.6)
DOT = mark("point", filled=True, size=70, opacity=1, cursor="pointer")
LABEL = category("label", "row")
LOGARITHMIC: Spec = {"scale": {"type": "log"}, "axis": {"format": ".6~g", "tickCount": 4}}
RING = mark("point", size=300, color=INK, strokeWidth=1.5, opacity=1)  # hollow: it hides nothing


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
    return [LABEL, *settings, *score_tips(one.scores), category("calls", "calls")]


def named_once(one: Standings, score: Metric) -> Spec:
    """Panels side by side share the first one's labels."""
    return {} if score is one.scores[0] else {"labelExpr": "narrow ? datum.label : ''"}


def score_tips(scores: Sequence[Metric]) -> list[Spec]:
    return [quantity(s.name, s.title, format=f".{s.decimals}f") for s in scores]


def along(field: str, title: str, values: Sequence[float], log: bool) -> Spec:
    """An axis with a tick at each value, if they are few."""
    scale = {"type": ("log" if values[0] > 0 else "symlog") if log else "linear", "nice": False}
    ticks = (
        {"values": list(values), "tickCount": 20, "labelOverlap": "greedy"}
        if len(values) < 9
        else {}
    )
    return quantity(field, title, scale=scale, axis=ticks | {"format": ".6~g"})
