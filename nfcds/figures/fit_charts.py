"""The charts of a fit."""

from nfcds.figures import chart_parts
from nfcds.figures.figure import BLUE, INK, Figure
from nfcds.figures.model import Metric, Search
from nfcds.figures.standings import Standings
from nfcds.figures.vega import Spec, category, layers, mark, quantity, side_by_side, view


def fit_figures(one: Standings, search: Search) -> list[Figure]:
    return [*([_spectra(one, search)] if search.spectra else []), _descent(one, search)]


def _spectra(one: Standings, search: Search) -> Figure:
    highest = max(1, *(record["gain"] for record in search.spectra))
    x = quantity("frequency", "radial frequency, in cycles per 256 pixels")

    def panel(part: str) -> Spec:
        lines = view(
            [record for record in search.spectra if record["of"] == part],
            mark("line", point={"size": 10}, strokeWidth=1.5, tooltip={"content": "data"}),
            x=x,
            y=quantity("gain", f"gain in {part}", scale={"domain": [0, highest]}),
            color=category("call", "noise of call", scale={"range": chart_parts.COLOURS}),
        )
        dashes = {"domain": list(search.marks), "range": [[1, 3], [6, 3]]}
        rules = view(
            [{"mark": name, "frequency": place} for name, place in search.marks.items()],
            mark("rule", color=INK),
            x=x,
            strokeDash=category("mark", scale=dashes),
        )
        return layers(lines, rules) if search.marks else layers(lines)

    caption = "The fitted spectrum of the noise that each call gets. White noise has a gain of 1."
    return chart_parts.figure(
        one, "spectra", caption, side_by_side([panel("brightness"), panel("colour")])
    )


def _descent(one: Standings, search: Search) -> Figure:
    values = [{"iteration": i + 1, **scores} for i, scores in enumerate(search.descent) if scores]
    x, span = quantity("iteration", "iteration"), max(1, len(values) // 10)

    def panel(score: Metric) -> Spec:
        y = quantity(score.name, score.title, scale={"zero": False})
        mean = {
            "window": [{"op": "mean", "field": score.name, "as": "mean"}],
            "frame": [-span, span],
        }
        dots = view(values, mark("circle", size=12, color="#aaa", tooltip=True), x=x, y=y)
        return layers(
            dots, view(values, mark("line", color=BLUE), mean, x=x, y=y | {"field": "mean"})
        )

    panels = [panel(score) for score in one.scores if score.name in values[0]]
    caption = (
        "The descent. Each point is a batch of other images, and the line is their running mean."
    )
    return chart_parts.figure(one, "descent", caption, side_by_side(panels))
