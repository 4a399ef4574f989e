"""Reading saved folders, and comparing them."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from nfcds.api.arguments import Where, as_path, flattened
from nfcds.errors import require
from nfcds.execution.place import first_task_only
from nfcds.figures import model
from nfcds.figures.contents import Contents
from nfcds.figures.figure import Figure
from nfcds.reports.explorer.page import is_page, render
from nfcds.reports.files import PAGE, write_figures, write_report, write_tables
from nfcds.reports.latex import ARTICLE, latex
from nfcds.reports.paper import paper_tables
from nfcds.results.albums import albums
from nfcds.results.experiment import Experiment
from nfcds.results.loading import Saved, evaluations_in, load_folder
from nfcds.results.restored import Restored
from nfcds.results.run import Run
from nfcds.results.runs import Runs
from nfcds.results.sweep import Sweep
from nfcds.runs.folder import RunFolder
from nfcds.runs.identity import Identity, discard


@dataclass(frozen=True)
class Report:
    """Attributes:
    path: The HTML file.
    runs: The evaluations that it compares.
    tables: Those that the command prints.
    """

    path: Path
    runs: Runs
    tables: list[pd.DataFrame]
    contents: Contents = field(repr=False)

    def figure(self) -> Figure:
        return self.contents.headline

    def figures(self) -> dict[str, Figure]:
        """Every chart of the page, by the place of its file."""
        return self.contents.figures()

    def latex(self, intervals: bool = False, width: float = ARTICLE) -> str:
        """The paper's table, for a text that is `width` points wide."""
        return latex(paper_tables(self.contents, intervals), width)


def load(folder: str | os.PathLike) -> Saved:
    """Any saved run, multirun, sweep or experiment, whichever release wrote it."""
    return load_folder(Path(folder))


@first_task_only
def report(*folders: Any, out: Where = None, overwrite: bool = False) -> Report:
    """One page on these folders or results. Evaluations are paired by image, against the first."""
    paths = [Path(f if isinstance(f, str | os.PathLike) else f.path) for f in flattened(folders)]
    require(paths, "name the run folders to compare")
    evaluations: dict[str, Run] = {}
    others: list[Saved] = []
    for path in paths:
        saved = load_folder(path, unfinished=True)
        alone = isinstance(saved, Experiment | Run) and len(paths) == 1
        found = {} if isinstance(saved, Sweep | Restored) else evaluations_in(path, unfinished=True)
        evaluations |= {str(folder): run for folder, run in found.items()}
        others += [saved] if alone or not found else []

    runs = Runs(Path(), evaluations)
    parts = others if len(paths) == 1 and others else [*([runs] if runs else []), *others]
    contents = _joined(parts)
    page = _write(contents, parts[0], paths, as_path(out), overwrite)
    tables = [table for part in parts for table in _printed(part) if len(table)]
    return Report(page, runs, tables, contents)


def _joined(parts: list[Saved]) -> Contents:
    """Sweeps and restored photos pair with nothing, so they stand beside the evaluations."""
    if len(parts) == 1:
        return _contents(parts[0])
    groups, told, each = [], [], [*map(_contents, parts)]
    reports = [contents.report for contents in each]
    for part, contents in zip(parts, each, strict=True):
        name = "evaluations" if part.path == Path() else str(part.path)
        told.append((name, contents.answer.headline))
        for group in contents.report.groups:
            groups.append(replace(group, name=": ".join(filter(None, [name, group.name]))))
    answer = model.Answer("", details=pd.DataFrame(told, columns=["folder", "what it found"]))
    scores = max((report.scores for report in reports), key=len)
    progress = "; ".join(report.progress for report in reports if report.progress)
    return Contents(model.Report("Comparison", scores, groups, answer, progress=progress))


def _contents(part: Saved) -> Contents:
    if isinstance(part, Restored):
        return albums(part.path.resolve().name, {"restored": part})
    return part.contents


def _printed(part: Saved) -> list[pd.DataFrame]:
    match part:
        case Experiment():
            return part.printed
        case Sweep():
            return [part.winners, part.contrasts] if part.finished else []
        case Runs() if sum(isinstance(each, Run) for each in part.values()) > 1:
            return [part.table, part.contrasts, part.differences]
    return [part.table]


def _write(
    contents: Contents, first: Saved, paths: list[Path], out: Path | None, overwrite: bool
) -> Path:
    if out and out.suffix.lower() == ".html":
        if out.exists():
            require(is_page(out), f"{out} exists and is no page of ours: move it or change --out")
            require(overwrite, f"{out} exists: add --overwrite")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(
            render(contents, out.parent, paths, figures=False, live=False), encoding="utf-8"
        )
        return out

    fixed = {"the runs": [str(path.resolve()) for path in paths]}
    identity = Identity("report", lambda _: {}, {}, fixed)
    folder = RunFolder(out or identity.default_out())
    inside = (path.resolve() for path in paths)
    require(folder.path.resolve() not in inside, f"{folder.path} is a run to report: change --out")
    with folder.locked():
        record = identity.adopt(folder, overwrite)
        folder.claim([PAGE])
        discard(folder)
        record.save(folder)
        if isinstance(first, Sweep):
            if first.finished and first.findings.winners:
                write_tables(folder, "winners", first.confirmed)
        elif any(one.scores for one in contents.standings):
            write_tables(folder, "table", contents)
        if isinstance(first, Experiment):
            write_figures(folder, {"figure.pdf": contents.headline})
        return write_report(folder, contents, paths)
