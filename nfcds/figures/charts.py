"""The charts of a comparison. Each is defined here once, for the page and for the files."""

from nfcds.figures import records
from nfcds.figures.chart_parts import (
    COLOURS,
    DOT,
    EMPHASIS,
    LABEL,
    MOST_LINES,
    along,
    axis,
    figure,
    named_once,
    points,
    tips,
)
from nfcds.figures.figure import BLUE, GREY, INK, Figure
from nfcds.figures.model import Metric
from nfcds.figures.standings import INTERVAL, Curve, Standings
from nfcds.figures.vega import (
    Spec,
    category,
    layers,
    lookup,
    mark,
    quantity,
    side_by_side,
    view,
)
from nfcds.metrics.statistics import FEWEST_IMAGES

READINGS = {
    "baseline": INK,
    "better": "#116329",
    "worse": "#b42318",
    "no clear difference": "#57606a",
    "the same": BLUE,
    "too few images to tell": GREY,
}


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
    x = along("calls", "network calls per image", counts, counts[-1] > 20 * max(counts[0], 1))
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
        y = category("label", scale={"domain": labels}, axis=named_once(one, score))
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
    x = along(records.setting_field(one.group, found.setting), found.setting, values, found.log)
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
