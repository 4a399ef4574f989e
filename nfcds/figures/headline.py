"""The one figure that an experiment asks for, over all of its columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from nfcds.figures import chart_parts, charts, image_charts, records
from nfcds.figures.figure import Figure
from nfcds.figures.model import Report, Row, Take
from nfcds.figures.sheet import GAP, LINE, PANEL, Sheet
from nfcds.figures.standings import INTERVAL, Standings
from nfcds.figures.thumbnails import opened
from nfcds.figures.vega import (
    Spec,
    category,
    own_colours,
    side_by_side,
    stacked,
    view,
)

FRAMES = 6
MOST_ROWS = 24  # of pictures, and of panels; the page has them all


def headline_figure(report: Report, standings: Sequence[Standings]) -> Figure:
    make = {"trajectories": _trajectories, "spectra": _spectra, "methods": _methods}
    caption, chart, datasets = make.get(report.figure, _scores)(standings[:MOST_ROWS])
    return Figure(
        "figure",
        caption,
        chart,
        datasets,
        " ".join([*report.protocols, *chart_parts.daggers(report.groups)]),
    )


Made = tuple[str, Spec, dict[str, Any]]


def _scores(standings: Sequence[Standings]) -> Made:
    panels, remarks = [], []
    datasets: dict[str, Any] = {}
    for i, one in enumerate(standings):
        if not one.scores:
            continue
        datasets |= {f"rows{i}": records.rows(one), f"gaps{i}": records.differences(one)}
        rows, gaps = f"rows{i}", f"gaps{i}"
        title = [one.group.name]
        if one.curves:
            chart = charts.curve_chart(one, one.curves[0], rows, gaps)
            title += one.edges.get(one.curves[0].setting, ())
            remarks += [f"Mean scores over {one.curves[0].setting}."]
        elif datasets[f"gaps{i}"]:
            chart = charts.difference_chart(one, gaps)
            remarks += ["Mean differences from the baseline."]
        else:
            y = category("label", sort=None)
            chart = side_by_side(
                [view(rows, chart_parts.DOT, x=chart_parts.axis(s), y=y) for s in one.scores]
            )
            remarks += ["Mean scores."]
        heading = {"text": title[0], "subtitle": title[1:], "anchor": "start", "fontWeight": "bold"}
        panels.append(chart | {"title": heading})
    if not panels:  # generated images have no scores
        return _trajectories(standings)
    baseline = standings[0].rows[standings[0].group.baseline].label
    if remarks != ["Mean scores."] * len(remarks):
        remarks.append(f"A bar is the {INTERVAL} from the baseline, {baseline}.")
    chart = own_colours(stacked(panels))
    return " ".join(dict.fromkeys(remarks)), chart, datasets


def _trajectories(standings: Sequence[Standings]) -> Made:
    sheet, first = _strips(standings, others=3)
    caption = f"In each row: the estimate of {first} over the network calls, then other results."
    return caption, sheet.chart(), {}


def _spectra(standings: Sequence[Standings]) -> Made:
    sheet, first = _strips(standings, others=0)
    caption, panels = f"Above: the estimate of {first} over the network calls.", []
    datasets: dict[str, Any] = {}
    for i, group in enumerate(one.group for one in standings):
        if any(take.traces for row in group.rows for take in row.takes):
            below = image_charts.bands(group, range(min(len(group.rows), 6)), f"bands{i}")
            title = {"text": group.name if len(standings) > 1 else "", "anchor": "start"}
            panels.append(below.chart | {"title": title})
            datasets |= below.datasets
            said = f" Below, over the first images: {below.caption[0].lower()}{below.caption[1:]}"
            caption += "" if said in caption else said
    return caption, own_colours(stacked([sheet.chart(), *panels])), datasets


def _methods(standings: Sequence[Standings]) -> Made:
    sheet = Sheet()
    for line, one in enumerate(standings[: MOST_ROWS // 2]):
        takes = [(i, row, row.takes[0]) for i, row in enumerate(one.rows) if row.takes]
        if not takes or not (images := _pictured(takes[0][2])):
            continue
        name = images[line % len(images)]
        shown, problem = [], object()
        for i, row, take in takes[:MOST_ROWS]:
            given = ("reference", "measurement") if take.problem != problem else ()
            shown += [(i, kind, opened(take.picture(kind, name)), "") for kind in given]
            shown.append(
                (i, row.label, opened(take.picture("result", name)), _psnr(one, take, name))
            )
            problem = take.problem
        pictures = [(i, title, picture, text) for i, title, picture, text in shown if picture]
        if not pictures:
            continue
        top = line * (2 * PANEL + 2 * GAP + 5 * LINE)
        box = _busiest(pictures[0][2])
        sheet.side_label(
            ": ".join(filter(None, [one.group.name, takes[0][2].called(name)])), top + PANEL
        )
        for place, (i, title, picture, text) in enumerate(pictures):
            x, link = place * (PANEL + GAP), {"group": one.group.name, "key": i, "name": name}
            sheet.picture(picture, x, top, title, link, box)
            w, h = picture.size
            crop = picture.crop((box[0] * w, box[1] * h, box[2] * w, box[3] * h))
            sheet.picture(crop, x, top + PANEL + GAP, "", link)
            sheet.label(text, x + PANEL / 2, top + 2 * PANEL + GAP + LINE)
    caption = (
        "Each picture is above an enlargement of the outlined part, which has the most detail."
    )
    return caption, sheet.chart(), {}


def _strips(standings: Sequence[Standings], others: int) -> tuple[Sheet, str]:
    """Returns what the first image is called, too."""
    sheet, called, top = Sheet(), [], 0
    lines = [(one, i, row) for one in standings for i, row in enumerate(one.rows) if row.takes]
    above: list[str] = []
    for one, i, row in lines[:MOST_ROWS]:
        take = row.takes[0]
        if not (names := _pictured(take)[: 1 + others]):
            continue
        titles = [*map(take.called, names)]
        shown = _frames(row, names[0])
        shown += [
            (t, opened(take.picture("result", n))) for t, n in zip(titles, names, strict=True)
        ][1:]
        called.append(titles[0])
        headed = above != [title for title, _ in shown]
        above, top = [title for title, _ in shown], top + 2 * LINE * headed
        sheet.side_label(", ".join([row.label, one.group.name][: len(standings)]), top + PANEL / 2)
        for place, (title, picture) in enumerate(shown):
            name = names[max(0, place - len(shown) + len(names))]
            link = {"group": one.group.name, "key": i, "name": name}
            if picture:
                sheet.picture(picture, place * (PANEL + GAP), top, title * headed, link)
        top += PANEL + GAP
    return sheet, " or ".join(dict.fromkeys(called))


def _frames(row: Row, name: str) -> list[tuple[str, Image.Image | None]]:
    take = row.takes[0]
    if not (trace := take.traces.get(name)):
        return [(take.called(name), opened(take.picture("result", name)))]
    calls, estimates = trace["calls"], trace["estimates"]
    chosen = np.unique(np.linspace(0, len(calls) - 1, FRAMES).round().astype(int))
    return [(f"call {calls[i]}", Image.fromarray(estimates[i])) for i in chosen]


def _pictured(take: Take) -> list[str]:
    return list(take.pictures["result"].files)


def _psnr(one: Standings, take: Take, name: str) -> str:
    scores = [score for score in one.scores[:1] if name in take.scores.index]
    return "".join(f"{s.title} {s.text(take.scores[s.name][name])}" for s in scores)


def _busiest(image: Image.Image) -> tuple[float, ...]:
    """The box with the most detail, a third of the image, in shares of its sides."""
    grey = np.asarray(image.convert("L"), dtype=float)
    (h, w), side = grey.shape, max(1, min(grey.shape) // 3)
    detail = np.abs(np.diff(grey, prepend=grey[:, :1]))
    ys, xs = (range(0, length - side + 1, max(1, side // 2)) for length in (h, w))
    _, x, y = max((detail[y : y + side, x : x + side].sum(), x, y) for y in ys for x in xs)
    return x / w, y / h, (x + side) / w, (y + side) / h
