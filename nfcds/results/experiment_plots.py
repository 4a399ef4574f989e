"""The figures that an experiment can ask for, each from runs by column, row and seed."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Rectangle

from nfcds.metrics.scores import number, titles
from nfcds.results.comparison import per_image
from nfcds.results.figures import ACCENT, BLUE, new_figure, plain, styled
from nfcds.results.run import BANDS, Run

Grid = Mapping[str, Mapping[str, Sequence[Run]]]

PANEL = 0.95  # inches
FRAMES = 6
MOST_ROWS = 24  # of pictures, and of panels; the table has them all


@styled
def scores(grid: Grid) -> Figure:
    """Each row's mean PSNR and LPIPS, with the standard error of its difference from the first."""
    columns = list(grid.items())[:MOST_ROWS]
    rows = list(columns[0][1])[: 4 * MOST_ROWS]
    network = columns[0][1][rows[0]][0].summary["lpips_network"]
    figure = new_figure(7, len(columns) * (0.85 + 0.2 * len(rows)))
    panels = figure.subplots(len(columns), 2, sharey=True, squeeze=False)
    for pair, (column, by_row) in zip(panels, columns, strict=True):
        labels = {"psnr": "PSNR (dB) ↑", "lpips": f"{titles(network)['lpips']} ↓"}
        for axes, (score, title) in zip(pair, labels.items(), strict=True):
            table = pd.DataFrame({row: per_image(by_row[row], score) for row in rows})
            table = table.replace(np.inf, np.nan)
            error = table.sub(table[rows[0]], axis=0).sem()
            axes.errorbar(
                table.mean(), range(len(rows)), xerr=error, fmt="o", color=BLUE, markersize=4
            )
            axes.set(xlabel=title, ylim=(len(rows) - 0.5, -0.5))
            axes.set_yticks(range(len(rows)), [plain(row) for row in rows])
            axes.grid(color="0.92")
            axes.locator_params("x", nbins=5)
        pair[0].set_title(plain(column), loc="left")
    return figure


@styled
def trajectories(grid: Grid) -> Figure:
    """Per row, the first image's estimates over the steps, and then the other images' results."""
    runs = _flat(grid)
    others = next(iter(runs.values())).pictured[1:4]
    figure = new_figure(PANEL * (FRAMES + len(others)) + 0.6, PANEL * len(runs) + 0.3)
    _strips(figure, runs, others)
    return figure


@styled
def spectra(grid: Grid) -> Figure:
    """The estimates over the steps, above each row's error and injected noise per band."""
    runs = dict(list(_flat(grid).items())[:4])
    heights = [1.12 * PANEL * len(runs) + 0.3, 3.8]
    figure = new_figure(7, sum(heights))
    above, below = figure.subfigures(2, 1, False, height_ratios=heights)[:, 0]
    _strips(above, runs, [])
    panels = below.subplots(2, len(runs), sharex="col", sharey="row", squeeze=False)
    colours = colormaps["viridis"](np.linspace(0, 0.9, len(BANDS)))
    for pair, (label, run) in zip(panels.T, runs.items(), strict=True):
        traces = list(run.traces.values())
        for axes, kind in zip(pair, ("error", "noise"), strict=True) if traces else ():
            rms = np.sqrt(np.mean([trace[kind] ** 2 for trace in traces], axis=0))
            for band, values, colour in zip(BANDS, rms.T, colours, strict=True):
                shown = np.where(
                    values > 1e-5, values, np.nan
                )  # an empty band has no place on a log axis
                axes.semilogy(traces[0]["calls"], shown, color=colour, label=band)
        pair[0].set_title(plain(label) + ("" if run.scored else "\n(against its own result)"))
        pair[1].set_xlabel("call")
    panels[0, 0].set_ylabel("RMS error")
    panels[1, 0].set_ylabel("RMS injected noise")
    handles, labels = panels[0, 0].get_legend_handles_labels()
    below.legend(handles, labels, title="band ‖ω‖", loc="outside right center", frameon=False)
    return figure


@styled
def methods(grid: Grid) -> Figure:
    """Per column, one image as each row restores it, above a crop of its busiest part."""
    columns = list(grid.items())[: MOST_ROWS // 2]
    count = min(MOST_ROWS, len(columns[0][1])) + 2
    figure = new_figure(1.1 * count + 0.5, 2.42 * len(columns) + 0.3)
    panels = figure.subplots(2 * len(columns), count, squeeze=False)
    for i, (column, by_row) in enumerate(columns):
        first = next(iter(by_row.values()))[0]
        name = first.pictured[i % len(first.pictured)]
        shown = [("reference", first.picture("reference", name), "")]
        shown += [("measurement", first.picture("degraded", name), "")]
        for row, (run, *_) in by_row.items():
            psnr = number(run.scores["psnr"].get(name), "psnr")
            shown.append((row, run.picture("images", name), f"{psnr} dB"))
        x, y, side = _busiest(np.asarray(shown[0][1]))
        for (title, picture, score), whole, crop in zip(
            shown, panels[2 * i], panels[2 * i + 1], strict=False
        ):
            _picture(whole, picture, fill(plain(title), 13) if i == 0 else "")
            whole.add_patch(Rectangle((x - 0.5, y - 0.5), side, side, fill=False, color=ACCENT))
            _picture(crop, picture and picture.crop((x, y, x + side, y + side)))
            crop.set_xlabel(score, labelpad=1, fontsize=8)
        panels[2 * i, 0].set_ylabel(fill(plain(column), 14))
    return figure


def _flat(grid: Grid) -> dict[str, Run]:
    runs = {
        f"{row}, {column}" if len(grid) > 1 else row: seeds[0]
        for column, by_row in grid.items()
        for row, seeds in by_row.items()
    }
    return dict(list(runs.items())[:MOST_ROWS])


def _strips(figure: FigureBase, runs: Mapping[str, Run], others: Sequence[str]) -> None:
    panels = figure.subplots(len(runs), FRAMES + len(others), squeeze=False)
    above = None
    for strip, (label, run) in zip(panels, runs.items(), strict=True):
        pictures: list[Any] = [None] * (FRAMES - 1) + [run.picture("images", run.pictured[0])]
        headings = [""] * FRAMES
        if trace := run.traces.get(run.pictured[0]):
            chosen = np.linspace(0, len(trace["calls"]) - 1, FRAMES).round().astype(int)
            pictures, headings = (
                list(trace["estimates"][chosen]),
                [f"call {c}" for c in trace["calls"][chosen]],
            )
        pictures += [run.picture("images", name) for name in others]
        headings += [f"sample {i + 2}" for i in range(len(others))]
        for axes, picture, title in zip(strip, pictures, headings, strict=True):
            _picture(axes, picture, "" if headings == above else title)
        above = headings
        strip[0].set_ylabel(fill(plain(label), 14))


def _picture(axes: Axes, picture: Any, title: str = "") -> None:
    if picture is not None:
        axes.imshow(picture, interpolation="nearest" if max(np.shape(picture)) <= 128 else "none")
    axes.set(xticks=[], yticks=[], title=title, frame_on=False)


def _busiest(image: np.ndarray) -> tuple[int, int, int]:
    """The corner and side of the square, a third of the image, with the most detail."""
    side = max(1, min(image.shape[:2]) // 3)
    detail = np.abs(np.diff(image.mean(2), prepend=image.mean(2)[:, :1]))
    ys, xs = (range(0, length - side + 1, max(1, side // 2)) for length in image.shape[:2])
    _, x, y = max((detail[y : y + side, x : x + side].sum(), x, y) for y in ys for x in xs)
    return x, y, side
