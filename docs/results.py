"""Rebuilds the marked tables of `results.md` and its plot from `results/`, without sampling.

python docs/results.py [RUN...]

Each RUN, an experiment's folder, first replaces its part of those files.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import nfcds
from nfcds.config.yaml_files import read_yaml, shipped
from nfcds.figures.figure import ACCENT, GREY
from nfcds.metrics.statistics import Difference, paired
from nfcds.reports.tables import piped
from nfcds.results.experiment import Claim, short_name

PAGE, KEPT = Path(__file__).with_suffix(".md"), Path(__file__).with_suffix("")
MARKED = re.compile(r"<!-- (\w+)(?: (\w+))? -->\n.*?<!-- end -->", re.DOTALL)
SCORES = {"psnr": "PSNR", "ssim": "SSIM", "lpips": "LPIPS"}


def keep(folder: str) -> None:
    found = nfcds.load(folder)
    calls = found.results.set_index(["row", "column"])["nfe"].rename("calls")
    new = found.metrics.join(calls, ["row", "column"]).drop(columns="seed").round(5)
    new["column"] = new["column"].map(short_name)
    file = KEPT / f"{found.layout.name}.csv"
    both = pd.concat([pd.read_csv(file), new]) if file.exists() else new
    both.drop_duplicates(["row", "column", "image"], keep="last").to_csv(file, index=False)


def kept(name: str) -> pd.DataFrame:
    return pd.read_csv(KEPT / f"{name}.csv")


def columns(name: str) -> dict[str, pd.DataFrame]:
    """By heading, with SR first."""
    groups = kept(name).groupby("column")
    order = sorted(groups.groups, key=lambda column: (not column.startswith("sr"), column))
    return {heading(column): groups.get_group(column) for column in order}


def heading(column: str) -> str:
    return column.replace("sr ", "SR, ").replace("denoise ", "Denoising, ").replace("=", " = ")


def of_row(frame: pd.DataFrame, row: str) -> pd.DataFrame:
    return frame[frame["row"] == row].set_index("image")


def difference(score: str, ours: pd.DataFrame, theirs: pd.DataFrame) -> Difference:
    return paired(score, *ours[score].align(theirs[score], "inner"))


def cell(frame: pd.DataFrame) -> str:
    return f"{frame['psnr'].mean():.2f} / {frame['lpips'].mean():.3f}"


def table(heads: Iterable[str], *lines: Iterable[object]) -> str:
    text = piped([list(heads), *([str(each) for each in line] for line in lines)])
    return re.sub(r"(?<![\w-])-(?=\d)", "−", text)


def means(name: str) -> str:
    found = columns(name)

    def line(row: str) -> list[str]:
        own = [of_row(frame, row) for frame in found.values()]
        return [row, *(f"{cell(each)} ({each['calls'].iloc[0]})" for each in own)]

    counts = ["Images", *(frame["image"].nunique() for frame in found.values())]
    return table(["", *found], *map(line, kept(name)["row"].unique()), counts)


def claims(name: str) -> list[Claim]:
    return [Claim(**each) for each in read_yaml(shipped("experiments", name))["claims"]]


def verdict(claim: Claim, frame: pd.DataFrame) -> str:
    found = difference(claim.score, of_row(frame, claim.row), of_row(frame, claim.against))
    return f"**{found.verdict(claim.margin)}**<br>{found}"


def verdicts(name: str) -> str:
    found = columns(name)
    lines = (
        [f"{claim.claim} ({SCORES[claim.score]})" if "match" in claim.claim else claim.claim]
        + [verdict(claim, frame) for frame in found.values()]
        for claim in claims(name)
    )
    return table(["Claim", *found], *lines)


def against_unfiltered() -> str:
    lines = (
        [column, *(difference(s, of_row(f, "fast"), of_row(f, "fast_unfiltered")) for s in SCORES)]
        for column, f in columns("schedules").items()
        if column.startswith("SR")
    )
    return table(["", *SCORES.values()], *lines)


def by_calls() -> str:
    frame = kept("calls")
    lines = (
        [row, *(cell(each) for _, each in of_row(frame, row).groupby("calls"))]
        for row in frame["row"].unique()
    )
    return table(["Calls", *map(str, sorted(frame["calls"].unique()))], *lines)


def coverage() -> str:
    lines = (
        [row, cell(f), f"{f['psnr_of_mean'].mean():.2f}", f"{f['coverage'].mean():.0%}"]
        for row, f in kept("uncertainty").groupby("row", sort=False)
    )
    return table(["", "One sample", "PSNR of the mean", "Within two deviations"], *lines)


def page() -> str:
    def rebuilt(mark: re.Match) -> str:
        names = [name for name in mark.groups() if name]
        return f"<!-- {' '.join(names)} -->\n{globals()[names[0]](*names[1:])}<!-- end -->"

    return MARKED.sub(rebuilt, PAGE.read_text("utf-8"))


def plot_calls() -> Figure:
    figure, frame = Figure((7, 2.8), layout="constrained"), kept("calls")
    labels = {"psnr": "PSNR, dB ↑", "lpips": "LPIPS-VGG ↓"}
    for axes, (score, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
        for row, colour in (("fitted", ACCENT), ("plain", GREY)):
            line = of_row(frame, row).groupby("calls")[score].mean()
            axes.plot(line, ".-", color=colour, label=row)
        axes.set(xlabel="calls of the network", ylabel=label, xticks=line.index)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


if __name__ == "__main__":
    for run in sys.argv[1:]:
        keep(run)
    PAGE.write_text(page(), encoding="utf-8")
    plot_calls().savefig(PAGE.with_name("calls.png"), dpi=130)
