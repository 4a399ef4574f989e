"""Reading saved folders, and comparing them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from nfcds.api.arguments import Where, as_path
from nfcds.errors import require
from nfcds.reports import pages
from nfcds.reports.page import Section, is_page, render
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

    def figure(self) -> Figure:
        return self.runs.figure()


def load(folder: str | os.PathLike) -> Saved:
    """Any saved run, multirun, sweep or experiment, whichever release wrote it."""
    return load_folder(Path(folder))


def report(*folders: Any, out: Where = None, overwrite: bool = False) -> Report:
    """One page on these folders or results. Evaluations are paired by image, against the first."""
    given = [each for f in folders for each in (f if isinstance(f, list | tuple) else [f])]
    paths = [Path(each if isinstance(each, str | os.PathLike) else each.path) for each in given]
    require(paths, "name the run folders to compare")
    evaluations: dict[str, Run] = {}
    sections: list[Section] = []
    for path in paths:
        match saved := load_folder(path):
            case Sweep():
                sections += pages.of_sweep(saved)
            case Restored():
                sections += pages.of_restored(saved)
            case Experiment() if len(paths) == 1:
                sections += pages.of_experiment(saved)
            case _:
                evaluations |= {str(folder): run for folder, run in evaluations_in(path).items()}
                for each in saved.values() if isinstance(saved, Runs) else ():
                    sections += pages.of_restored(each) if isinstance(each, Restored) else []

    runs = Runs(Path(), evaluations)
    sections = (pages.of_runs(runs) if runs else []) + sections
    page = _write(render("Comparison", sections), paths, as_path(out), overwrite)
    return Report(page, runs, [table for section in sections for table in section.tables])


def _write(page: str, paths: list[Path], out: Path | None, overwrite: bool) -> Path:
    if out and out.suffix.lower() == ".html":
        if out.exists():
            require(is_page(out), f"{out} exists and is no page of ours: move it or change --out")
            require(overwrite, f"{out} exists: add --overwrite")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(page, encoding="utf-8")
        return out

    fixed = {"the runs": [str(path.resolve()) for path in paths]}
    identity = Identity("report", lambda _: {}, {}, fixed)
    folder = RunFolder(out or identity.default_out())
    inside = (path.resolve() for path in paths)
    require(folder.path.resolve() not in inside, f"{folder.path} is a run to report: change --out")
    with folder.locked():
        record = identity.adopt(folder, overwrite)
        folder.claim(["report.html"])
        discard(folder)
        record.save(folder)
        return folder.write("report.html", page)
