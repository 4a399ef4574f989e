"""PSNR and LPIPS of each schedule, and `calls.png`: quality against calls in noiseless SR.

python benchmarks/quality.py IMAGES [KEY=VALUE...]

It needs the `benchmark` extra.
"""

import sys

import pandas as pd
from common import KEPT, PAPER_RECIPE, SETTINGS, scores, settings_of
from matplotlib.figure import Figure

from nfcds.figures.figure import ACCENT, BLUE, GREY

SCHEDULES = ("fast", "fast_unfiltered", "perceptual", "plain")
CALLS = (1, 2, 3, 5, 10)
CURVES = {"fitted": ("schedule=fast", ACCENT), "plain": ("schedule=plain", GREY)}
AXES = {"psnr": "PSNR, dB ↑", "lpips": "LPIPS-VGG ↓"}


def means(*words: str) -> pd.Series:
    return scores(sys.argv[1], *words, seeds=1).assign(calls=settings_of(*words).calls).mean()


def cell(*words: str) -> str:
    return "{psnr:.2f} / {lpips:.3f} ({calls:.0f})".format(**means(*words))


def plot() -> Figure:
    figure = Figure((7, 2.8), layout="constrained")
    for axes, (score, label) in zip(figure.subplots(1, 2), AXES.items(), strict=True):
        axes.axhline(means(PAPER_RECIPE)[score], color=BLUE, ls=":", label="the paper's 50 calls")
        for name, (words, colour) in CURVES.items():
            found = [means(words, f"schedule.steps={n}")[score] for n in CALLS]
            axes.plot(CALLS, found, ".-", color=colour, label=name)
        axes.set(xlabel="calls of the network", ylabel=label, xticks=CALLS)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


if __name__ == "__main__":
    by_schedule = {
        name: {schedule: cell(setting, f"schedule={schedule}") for schedule in SCHEDULES}
        for name, setting in SETTINGS.items()
    }
    by_calls = {
        n: {name: cell(words, f"schedule.steps={n}") for name, (words, _) in CURVES.items()}
        for n in CALLS
    }
    for table in (by_schedule, by_calls):
        print("PSNR / LPIPS (calls)", pd.DataFrame(table).to_string(), sep="\n", flush=True)
    plot().savefig(KEPT / "calls.png", dpi=130)
    print(f"The plot is {KEPT / 'calls.png'}.")
