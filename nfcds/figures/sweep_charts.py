"""The charts of a study's trials."""

from nfcds.figures import chart_parts, charts, records
from nfcds.figures.chart_parts import RING, axis, points
from nfcds.figures.figure import BLUE, INK, Figure
from nfcds.figures.fit_charts import fit_figures
from nfcds.figures.model import Metric, Search
from nfcds.figures.standings import Standings, is_number
from nfcds.figures.vega import (
    Spec,
    category,
    choice,
    layers,
    mark,
    own_colours,
    quantity,
    side_by_side,
    view,
)


def study_figures(one: Standings, search: Search) -> list[Figure]:
    if not one.scores:
        return []
    if search.descent:
        return [*fit_figures(one, search), *filter(None, [charts.plane(one)])]
    found = [charts.plane(one), _importances(one, search), _landscape(one, search)]
    found += [_slice(one, search, setting) for setting in search.space]
    found += [_history(one), charts.calls(one)]
    return [figure for figure in found if figure]


def _history(one: Standings) -> Figure:
    x = quantity("key", "trial", axis={"tickMinStep": 1, "format": "d"})

    def panel(score: Metric) -> Spec:
        best = {"op": "max" if score.higher_is_better else "min", "field": score.name, "as": "best"}
        so_far = ("datum.complete", {"window": [best], "sort": [{"field": "key"}]})
        steps = mark("line", interpolate="step-after", color=BLUE, strokeWidth=1)
        line = view("rows", steps, *so_far, x=x, y=axis(score) | {"field": "best"})
        return layers(line, *points(one, x, axis(score)))

    caption = (
        "The search in order. The line is the best score so far, and the ring marks the winner. "
        "A pruned trial was scored on the first images only; a failed one has no point."
    )
    return chart_parts.figure(one, "history", caption, side_by_side([*map(panel, one.scores)]))


def _slice(one: Standings, search: Search, setting: str) -> Figure:
    x = _setting_axis(one, search, setting)
    chart = side_by_side([layers(*points(one, x, axis(score))) for score in one.scores])
    caption = f"The trials' scores over {setting}. The ring marks the winner."
    caption = " ".join([caption, *one.edges.get(setting, ())])
    return chart_parts.figure(one, f"over_{setting}", caption, chart)


def _landscape(one: Standings, search: Search) -> Figure | None:
    weight = next(iter(search.importances.values()), {})
    settings = sorted(search.space, key=lambda setting: -weight.get(setting, 0))[:2]
    if len(settings) < 2:
        return None
    x, y = (_setting_axis(one, search, setting) for setting in settings)
    having = f"datum.complete && isValid(datum.{x['field']}) && isValid(datum.{y['field']})"
    dot = mark("circle", size=130, opacity=1, stroke=INK, cursor="pointer")
    look = {"strokeWidth": choice(chart_parts.CHOSEN, 2, 0.3), "tooltip": chart_parts.tips(one)}

    def panel(score: Metric) -> Spec:
        colour = axis(score) | {
            "scale": {"scheme": "viridis", "reverse": not score.higher_is_better},
            "legend": {"orient": "bottom", "gradientLength": 180},
        }
        ring = view("rows", RING, having, "datum.winner", x=x, y=y)
        return layers(ring, view("rows", dot, having, x=x, y=y, color=colour, **look))

    chart = own_colours(side_by_side([*map(panel, one.scores)]))
    caption = f"The complete trials over {' and '.join(settings)}. Yellow is best."
    return chart_parts.figure(one, "landscape", f"{caption} The ring marks the winner.", chart)


def _importances(one: Standings, search: Search) -> Figure | None:
    values = [
        {"score": score.title, "setting": setting, "importance": round(share, 3)}
        for score in one.scores
        for setting, share in search.importances.get(score.name, {}).items()
    ]
    if not values or len(search.space) < 2:
        return None
    chart = view(
        values,
        mark("bar", tooltip={"content": "data"}),
        x=quantity("importance", "importance", scale={"domain": [0, 1], "padding": 0}),
        y=category("setting", sort="-x"),
        yOffset=category("score", sort=None),
        color=category("score", sort=None, scale={"range": chart_parts.COLOURS}),
    )
    caption = "How much each setting matters for reaching the best scores (Optuna's PED-ANOVA)."
    return chart_parts.figure(one, "importances", caption, chart | {"height": {"step": 14}})


def _setting_axis(one: Standings, search: Search, setting: str) -> Spec:
    field = records.setting_field(one.group, setting)
    if not (span := search.space[setting]):
        return category(field, setting, axis={"labelAngle": 0})
    values: list = [row.settings.get(setting) for row in one.rows]
    numbers = [span.low, span.high, *filter(is_number, values)]
    domain = [min(numbers), max(numbers)]
    scale = {"type": "log" if span.log and domain[0] > 0 else "linear", "domain": domain}
    return quantity(field, setting, scale=scale | {"nice": False})
