"""Rebuilds the marked tables of `results.md` and its plots from `results/`, without sampling.

python docs/results.py [RUN...]

Each RUN first replaces its part of those files. It is the folder of an experiment, of
`fit spectrum` or of `sweep paper`, or a benchmark's CSV file.
"""

import re
import sys
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import nfcds
from nfcds.config.yaml_files import read_yaml, shipped
from nfcds.figures.figure import ACCENT, BLUE, GREY, INK
from nfcds.metrics.statistics import Difference, paired
from nfcds.reports.tables import piped
from nfcds.results.experiment import Claim, short_name
from nfcds.results.sweep import Sweep
from nfcds.sampling.filters import NFCDS

PAGE, KEPT = Path(__file__).with_suffix(".md"), Path(__file__).with_suffix("")
MARKED = re.compile(r"<!-- (\w+)(?: (\w+))? -->\n.*?<!-- end -->", re.DOTALL)
SCORES = {"psnr": "PSNR", "ssim": "SSIM", "lpips": "LPIPS"}
PAPERS = "DD-NRLG 50 + NFCDS"


def keep(run: str) -> None:
    if Path(run).suffix == ".csv":
        return add(Path(run).stem, pd.read_csv(run))
    found = nfcds.load(run)
    if isinstance(found, Sweep) and not found.findings.spectra:
        found.trials.round(5).to_csv(KEPT / "radii_trials.csv", index=False)
        return found.confirmation.round(5).to_csv(KEPT / "radii.csv", index=False)
    if isinstance(found, Sweep):
        each = found.findings.spectra.items()
        spectra = pd.concat(pd.DataFrame(records).assign(study=study) for study, records in each)
        spectra.to_csv(KEPT / "spectrum.csv", index=False)
        return found.confirmation.round(5).to_csv(KEPT / "spectrum_held_out.csv", index=False)
    calls = found.results.set_index(["row", "column"])["nfe"].rename("calls")
    new = found.metrics.join(calls, ["row", "column"]).drop(columns="seed").round(5)
    new["column"] = new["column"].map(short_name)
    add(found.layout.name, new)


def add(name: str, new: pd.DataFrame) -> None:
    file = KEPT / f"{name}.csv"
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
    column = re.sub(r" schedule.steps=\d+", "", column)  # each cell has its calls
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


def shared(frame: pd.DataFrame) -> pd.DataFrame:
    """The images that all rows have."""
    return frame[frame.groupby("image")["row"].transform("size") == frame["row"].nunique()]


def means(name: str, rows: Collection[str] = ()) -> str:
    rows = [row for row in kept(name)["row"].unique() if row in rows or not rows]
    found = {column: shared(f[f["row"].isin(rows)]) for column, f in columns(name).items()}

    def line(row: str) -> list[str]:
        own = [of_row(frame, row) for frame in found.values()]
        return [row, *(f"{cell(each)} ({each['calls'].iloc[0]})" for each in own)]

    counts = ["Images", *(frame["image"].nunique() for frame in found.values())]
    return table(["", *found], *map(line, rows), counts)


def claims(name: str) -> list[Claim]:
    return [Claim(**each) for each in read_yaml(shipped("experiments", name))["claims"]]


def claimed(name: str) -> str:
    """The means of the rows that claims compare."""
    return means(name, [row for claim in claims(name) for row in (claim.row, claim.against)])


def verdict(claim: Claim, frame: pd.DataFrame) -> str:
    found = difference(claim.score, of_row(frame, claim.row), of_row(frame, claim.against))
    return f"**{found.verdict(claim.margin)}** ({found.images})<br>{found}"


def verdicts(name: str) -> str:
    found, texts = columns(name), [claim.claim for claim in claims(name)]
    lines = (
        [claim.claim + f" ({SCORES[claim.score]})" * (texts.count(claim.claim) > 1)]
        + [verdict(claim, frame) for frame in found.values()]
        for claim in claims(name)
    )
    return table(["Claim", *found], *lines)


def by_method(name: str) -> str:
    found, every = columns(name), claims(name)
    heads = [f"{column}: {kind}" for column in found for kind in ("raises PSNR", "keeps LPIPS")]
    lines = (
        [pair[0].against, *(verdict(claim, frame) for frame in found.values() for claim in pair)]
        for pair in zip(every[::2], every[1::2], strict=True)
    )
    return table(["Method", *heads], *lines)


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


def laid_out(name: str, text: Callable[[pd.DataFrame], str]) -> str:
    """A benchmark's cells, in the order in which it measured them."""
    frame = kept(name)
    cells = {place: text(each) for place, each in frame.groupby(["row", "column"])}
    rows, heads = frame["row"].unique(), frame["column"].unique()
    return table(["", *heads], *([row, *(cells[row, head] for head in heads)] for row in rows))


def scored(name: str) -> str:
    return laid_out(name, cell)


def decibels(name: str) -> str:
    def text(frame: pd.DataFrame) -> str:
        beside = f" ({frame['beside'].mean():.2f})" if "beside" in frame else ""
        return f"{frame['psnr'].mean():.2f}{beside}"

    return laid_out(name, text)


def unharmed() -> str:
    return laid_out("noise_clean", lambda f: f"{(f['psnr'] > 40).sum()} of {len(f)}")


def against_the_paper() -> str:
    papers = {column: of_row(frame, PAPERS) for column, frame in columns("table2").items()}
    lines = (
        [column, cell(papers[column]), len(papers[column])]
        + [difference(score, of_row(frame, "fast"), papers[column]) for score in SCORES]
        for column, frame in columns("schedules").items()
        if column.startswith("SR")
    )
    return table(["", "The paper's 50 calls", "Images", *SCORES.values()], *lines)


def corners(steps: str) -> str:
    """The kept scores are the margins themselves."""
    frame = kept("safe_rule")
    frame = frame[frame["column"].str.endswith(f"steps={steps}")]

    def margin(each: pd.Series) -> str:
        return f"{paired('psnr', each, 0 * each)} ({len(each)})"

    cells = frame.groupby(["row", "column"])["psnr"].agg(margin).unstack(fill_value="")
    heads = ["×{}, σ_y = {}".format(*re.findall(r"=([\d.]+)", column)) for column in cells]
    return table(["", *heads], *cells.itertuples())


def study_title(study: str) -> str:
    scale = re.search(r"scale=(\d+)", study)
    return f"SR ×{scale[1]}" if scale else "Denoising, σ_y = 0.25"


def radii() -> str:
    """The search's winner, less the unfiltered method and less the paper's own radius."""
    trials, checks = kept("radii_trials").set_index(["study", "number"]), kept("radii")
    rivals = {"unfiltered": "unfiltered", "built-in": "the paper's r"}
    pairs = [(rival, score) for rival in rivals for score in ("psnr", "lpips")]

    def mask(trial: pd.Series) -> str:
        radius, steepness = trial["filter.r_thresh"], trial["filter.alpha"]
        return "no filter" if pd.isna(radius) else f"{radius:.3g}, {steepness:.2g}"

    def line(study: str, frame: pd.DataFrame) -> list[object]:
        own = trials.loc[study]
        papers, winner = own[own["reference"] == "built-in"].iloc[0], own.loc[frame["winner"].max()]
        masks = map(mask, (papers, winner))
        found = {
            (c.reference, c.score): Difference(c.score, c.mean, c.low, c.high, c.images)
            for c in frame.itertuples()
            if c.reference != winner["reference"]
        }
        return [heading(short_name(study)), *masks, *(found.get(p, "the same") for p in pairs)]

    heads = [f"{SCORES[score]} against {rivals[rival]}" for rival, score in pairs]
    lines = (line(study, frame) for study, frame in checks.groupby("study", sort=False))
    return table(["", "The paper's r, α", "Ours", *heads], *lines)


def held_out() -> str:
    frame = kept("spectrum_held_out").set_index(["study", "reference", "score"])
    rivals = {"unfiltered": "white noise", "the paper's mask": "the paper's mask"}
    pairs = [(rival, score) for rival in rivals for score in ("psnr", "lpips")]

    def text(study: str, rival: str, score: str) -> Difference:
        line = frame.loc[study, rival, score]
        return Difference(score, *line[["mean", "low", "high", "images"]])

    studies = frame.index.unique("study")
    lines = ([study_title(study), *(text(study, *pair) for pair in pairs)] for study in studies)
    return table(["", *(f"{SCORES[s]} against {rivals[r]}" for r, s in pairs)], *lines)


def page() -> str:
    def rebuilt(mark: re.Match) -> str:
        names = [name for name in mark.groups() if name]
        return f"<!-- {' '.join(names)} -->\n{globals()[names[0]](*names[1:])}<!-- end -->"

    return MARKED.sub(rebuilt, PAGE.read_text("utf-8"))


def plot_calls() -> Figure:
    figure, papers = Figure((7, 2.8), layout="constrained"), kept("table2")
    papers = of_row(papers[papers["column"] == "sr σ_y=0"], PAPERS)
    frame = kept("calls").query("image in @papers.index")
    labels = {"psnr": "PSNR, dB ↑", "lpips": "LPIPS-VGG ↓"}
    for axes, (score, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
        axes.axhline(papers[score].mean(), color=BLUE, ls=":", label="the paper's 50 calls")
        for row, colour in (("fitted", ACCENT), ("plain", GREY)):
            line = of_row(frame, row).groupby("calls")[score].mean()
            axes.plot(line, ".-", color=colour, label=row)
        axes.set(xlabel="calls of the network", ylabel=label, xticks=line.index)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def plot_spectra() -> Figure:
    figure, studies = (
        Figure((9, 3.1), layout="constrained"),
        kept("spectrum").groupby("study", sort=False),
    )
    mask = NFCDS().mask(256, 256)[0]
    for axes, (study, frame) in zip(figure.subplots(1, 3, sharey=True), studies, strict=True):
        if scale := re.search(r"scale=(\d+)", study):
            axes.axvspan(0, 128 / int(scale[1]), color="#eceff2", label="what is measured")
        axes.plot([*range(len(mask)), 181], [*mask, 1], ":", color=INK, label="the paper's mask")
        for part, colour in (("brightness", ACCENT), ("colour", BLUE)):
            gains = frame[frame["of"] == part].pivot(
                index="frequency", columns="call", values="gain"
            )
            axes.plot(gains, color=colour, lw=0.6, alpha=0.4)
            axes.plot(
                (gains**2).mean(axis=1) ** 0.5, color=colour, lw=2, label=f"fitted, in {part}"
            )
        axes.set(title=study_title(study), xlabel="cycles per 256 pixels", xlim=(0, 181))
    figure.axes[0].set(ylabel="gain on the noise", ylim=(0, None))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


if __name__ == "__main__":
    for run in sys.argv[1:]:
        keep(run)
    PAGE.write_text(page(), encoding="utf-8")
    plot_calls().savefig(PAGE.with_name("calls.png"), dpi=130)
    plot_spectra().savefig(PAGE.with_name("spectra.png"), dpi=130)
