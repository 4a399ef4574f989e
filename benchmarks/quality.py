"""PSNR and LPIPS of each schedule over three seeds, and `calls.png`: quality against calls in SR.

python benchmarks/quality.py IMAGES [KEY=VALUE...]

It needs the `benchmark` extra.
"""

import sys

import pandas as pd
import peer
from common import KEPT, PAPER_RECIPE, SEEDS, SETTINGS, scores, settings_of
from matplotlib.figure import Figure

from nfcds.figures.figure import ACCENT, BLUE

ROWS = {
    "the paper's recipe": PAPER_RECIPE,
    "fast": "schedule=fast",
    "fast_unfiltered": "schedule=fast_unfiltered",
    "deepinv, tuned": None,
    "DDNM, 100 steps": "schedule=paper method=ddnm",
    "perceptual": "schedule=perceptual",
}
CURVES = {
    "the paper's grid": ("schedule=paper", (5, 10, 20, 50), BLUE),
    "fast, at other step counts": ("schedule=fast", (2, 3, 5, 10), ACCENT),
}
MARKS = {"fast": "o", "fast_unfiltered": "v", "perceptual": "*", "deepinv, tuned": "x"}
MARKS |= {"DDNM, 100 steps": "s"}
AXES = {"psnr": "PSNR, dB ↑", "lpips": "LPIPS ↓"}


def means(images: str, name: str, words: str | None) -> pd.Series:
    """Ours with these `words`, or else the peer's."""
    if words:
        calls = settings_of(SETTINGS[name], words).calls
        return scores(images, SETTINGS[name], words).assign(calls=calls).mean()
    values = peer.tuned()[name]
    seeded = [settings_of(SETTINGS[name], f"seed={seed}") for seed in range(SEEDS)]
    runs = [peer.mean_scores(images, settings, values) for settings in seeded]
    return pd.DataFrame(runs).assign(calls=values["steps"]).mean()


def table(images: str) -> pd.DataFrame:
    def cell(name: str, words: str | None) -> str:
        return "{psnr:.2f} / {lpips:.3f} ({calls:.0f})".format(**means(images, name, words))

    return pd.DataFrame({name: {r: cell(name, w) for r, w in ROWS.items()} for name in SETTINGS})


def plot(images: str) -> Figure:
    figure = Figure((7, 5), layout="constrained")
    for column, name in zip(figure.subplots(2, 2, sharex=True).T, SETTINGS, strict=False):
        column[0].set_title(name)
        for axes, (score, label) in zip(column, AXES.items(), strict=True):
            axes.axhline(means(images, name, PAPER_RECIPE)[score], color=BLUE, ls=":", lw=1)
            for row, (words, ladder, colour) in CURVES.items():
                found = [means(images, name, f"{words} schedule.steps={n}")[score] for n in ladder]
                axes.plot(ladder, found, ".-", color=colour, label=row)
            for row, marker in MARKS.items():
                point = means(images, name, ROWS[row])
                colour = ACCENT if marker in "ov*" else "black"
                axes.plot(point["calls"], point[score], marker, color=colour, label=row)
            ticks = [2, 5, 10, 20, 50, 100]
            axes.set(xscale="log", ylabel=label, xticks=ticks, xticklabels=ticks)
        axes.set_xlabel("calls of the network")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


if __name__ == "__main__":
    print("PSNR / LPIPS (calls)", table(sys.argv[1]).to_string(), sep="\n")
    plot(sys.argv[1]).savefig(KEPT / "calls.png", dpi=130)
    print(f"The plot is {KEPT / 'calls.png'}.")
