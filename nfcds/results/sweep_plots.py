"""Plots of a study's trials, given as the rows of `trials.csv`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation

from nfcds.results.figures import ACCENT, BLUE, new_figure, styled


@styled
def front(trials: pd.DataFrame, winner: int, titles: Mapping[str, str]) -> Figure | None:
    done = trials[(trials["state"] == "COMPLETE") & np.isfinite(trials["lpips"] + trials["psnr"])]
    if done.empty:
        return None
    figure = new_figure(4.6, 3.2)
    axes = figure.subplots()
    best = done[done["front"]].sort_values("lpips")
    axes.scatter(done["lpips"], done["psnr"], s=18, color="0.65", label="trials")
    axes.plot(best["lpips"], best["psnr"], "o-", color=BLUE, markersize=4, label="front")
    for row, marker in zip(done[done["reference"] != ""].itertuples(), "sD^v<>", strict=False):
        style: dict = {"facecolors": "none", "edgecolors": "black", "s": 55, "zorder": 3}
        axes.scatter(row.lpips, row.psnr, marker=marker, label=row.reference, **style)
    _mark(axes, done[done["number"] == winner], "lpips", "psnr")
    axes.set(xlabel=titles["lpips"], ylabel=titles["psnr"])
    axes.legend(frameon=False, fontsize=8)
    return figure


@styled
def landscape(
    trials: pd.DataFrame, winner: int, titles: Mapping[str, str], log_scale: Mapping[str, bool]
) -> Figure | None:
    """Each score over the first two numeric settings, or along the only one."""
    keys = list(log_scale)[:2]
    done = (
        trials[trials["state"] == "COMPLETE"].dropna(subset=keys).astype(dict.fromkeys(keys, float))
    )
    shown = {s: title for s, title in titles.items() if np.isfinite(done[s]).all()}
    if done.empty or not keys or not shown:
        return None
    figure = new_figure(4.2 * len(shown), 3.2)
    panels = figure.subplots(1, len(shown), squeeze=False)[0]
    for axes, (score, title) in zip(panels, shown.items(), strict=True):
        axes.use_sticky_edges = False
        x, y = keys[0], keys[1] if len(keys) > 1 else score
        colours = {"cmap": "viridis" if score == "psnr" else "viridis_r"}
        colours |= {"vmin": done[score].min(), "vmax": done[score].max()}
        if y != score:
            _surface(axes, done, x, y, score, log_scale, colours)
        points = axes.scatter(
            done[x], done[y], c=done[score], edgecolors="black", zorder=2, **colours
        )
        figure.colorbar(points, label=title)
        _mark(axes, done[done["number"] == winner], x, y)
        scales = ["log" if log_scale.get(key) else "linear" for key in (x, y)]
        axes.set(xlabel=x, ylabel=titles.get(y, y), xscale=scales[0], yscale=scales[1])
    return figure


@styled
def importances(by_score: Mapping[str, Mapping[str, float]]) -> Figure | None:
    table = pd.DataFrame({title: found for title, found in by_score.items() if found})
    if table.empty:
        return None
    figure = new_figure(4.6, 1.2 + 0.4 * len(table))
    axes = table.plot.barh(ax=figure.subplots(), color=[BLUE, ACCENT], xlabel="importance")
    axes.legend(frameon=False, fontsize=8)
    return figure


def _surface(
    axes: Axes,
    done: pd.DataFrame,
    x: str,
    y: str,
    score: str,
    log: Mapping[str, bool],
    colours: dict,
) -> None:
    """Interpolates between the trials, triangulated as they appear on the page."""
    placed = np.array([np.log(done[key]) if log[key] else done[key] for key in (x, y)])
    placed -= placed.mean(1, keepdims=True)
    if np.isfinite(placed).all() and np.linalg.matrix_rank(placed) == 2:
        triangles = Triangulation(*placed / placed.std(1, keepdims=True)).triangles
        mesh = Triangulation(done[x], done[y], triangles)
        axes.tricontourf(mesh, done[score], 12, alpha=0.6, **colours)


def _mark(axes: Axes, row: pd.DataFrame, x: str, y: str) -> None:
    axes.scatter(row[x], row[y], marker="*", s=170, color=ACCENT, zorder=4, label="winner")
