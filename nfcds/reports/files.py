"""The files that show a result: its page, its figures and its tables."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from nfcds.digests import digest
from nfcds.figures.contents import Contents
from nfcds.figures.figure import Figure
from nfcds.reports import tables
from nfcds.reports.explorer.page import render
from nfcds.reports.latex import latex
from nfcds.reports.paper import paper_tables
from nfcds.results.experiment import Experiment
from nfcds.runs.folder import RunFolder

log = logging.getLogger(__name__)

PAGE = "report.html"
SHARED = ("results.csv", "verdicts.csv", PAGE, "workspace.json")


def experiment_files(name: str) -> list[str]:
    return [*SHARED, *(f"{name}.{kind}" for kind in ("png", "pdf", "csv", "md", "tex"))]


def write_experiment(experiment: Experiment) -> None:
    folder, name, contents = RunFolder(experiment.path), experiment.layout.name, experiment.contents
    folder.write("results.csv", tables.csv(experiment.results))
    folder.write("verdicts.csv", tables.csv(experiment.verdicts))
    folder.write(f"{name}.csv", tables.csv(experiment.table))
    write_tables(folder, name, contents, [experiment.verdicts])
    write_figures(folder, {f"{name}.{kind}": contents.headline for kind in ("png", "pdf")})
    write_report(folder, contents)


def write_tables(
    folder: RunFolder, name: str, contents: Contents, more: Sequence[pd.DataFrame] = ()
) -> None:
    """The paper's table in LaTeX, with intervals and without, and in Markdown above `more`."""
    plain, full = (paper_tables(contents, intervals) for intervals in (False, True))
    _write(folder, f"{name}.tex", latex(plain))
    _write(folder, f"{name}_intervals.tex", latex(full))
    parts = [
        *map(tables.wide_markdown, plain),
        *(tables.markdown(frame) for frame in more if len(frame)),
    ]
    _write(folder, f"{name}.md", "\n".join(parts))


def write_report(folder: RunFolder, contents: Contents, sources: Sequence[Path] = ()) -> Path:
    """The page, and a vector file of each of its charts."""
    write_figures(folder, contents.figures())
    return write_page(folder, contents, sources, figures=True)


def write_figures(folder: RunFolder, figures: dict[str, Figure]) -> None:
    """Drawing is slow, so a file that is already of the same chart is left."""
    drawn = folder.recall("figures") or {}
    for name, figure in figures.items():
        key = digest(figure.vega_lite(captioned=True))
        if drawn.get(name) != key or not folder.has(name):
            _write(folder, name, figure.encoded(name.rpartition(".")[2]))
            drawn[name] = key
    folder.remember("figures", drawn)


def write_page(
    folder: RunFolder,
    contents: Contents,
    sources: Sequence[Path] = (),
    figures: bool = False,
    live: bool = False,
) -> Path:
    """It offers the files of its own folder, and those of `sources`."""
    _write(folder, PAGE, render(contents, folder.path, [folder.path, *sources], figures, live))
    return folder.path / PAGE


def _write(folder: RunFolder, name: str, content: bytes | str) -> None:
    if folder.is_foreign(name):
        log.warning("Left %s alone, since nfcds did not write it as it is.", folder.path / name)
    else:
        folder.write(name, content)
