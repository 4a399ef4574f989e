"""Finding out what a folder holds."""

from pathlib import Path

from nfcds.errors import require
from nfcds.results.experiment import Experiment
from nfcds.results.restored import Restored
from nfcds.results.run import Run, is_summarised
from nfcds.results.runs import Runs
from nfcds.results.sweep import Sweep
from nfcds.runs.folder import STATE, RunFolder
from nfcds.runs.record import read_record

Saved = Run | Runs | Restored | Sweep | Experiment


def load_folder(path: Path, unfinished: bool = False) -> Saved:
    """A folder that only holds others, as a multirun's does, stands for the runs in it.

    With `unfinished`, one whose command has not ended is read as far as it has got.
    """
    require(path.is_dir(), f"no such run folder: {path}")
    record = read_record(RunFolder(path))
    if record and record.command == "restore":
        return Restored(path, list(record.inputs))
    if record and record.command in ("sweep", "fit", "experiment"):
        last = "trials.csv" if record.command != "experiment" else "results.csv"
        require(
            unfinished or (path / last).exists(), f"{path} is not finished: run its command again"
        )
        return Sweep(path, record) if record.command != "experiment" else Experiment(path, record)
    if _is_evaluation(path, unfinished):
        return Run(path)

    found: dict[Path, Saved] = dict(evaluations_in(path, unfinished))
    for state in sorted(path.glob(f"*/{STATE}")) if not found else ():
        if (inner := read_record(RunFolder(state.parent))) and inner.command == "restore":
            found[state.parent] = load_folder(state.parent)
    require(found, f"{path} holds no finished evaluation: it has no summary.json")
    return Runs(path, {folder.relative_to(path).as_posix(): run for folder, run in found.items()})


def evaluations_in(path: Path, unfinished: bool = False) -> dict[Path, Run]:
    folders = sorted(file.parent for file in path.rglob("config.yaml"))
    return {folder: Run(folder) for folder in folders if _is_evaluation(folder, unfinished)}


def _is_evaluation(path: Path, unfinished: bool) -> bool:
    begun = unfinished and (path / "config.yaml").exists() and (path / STATE / "run.json").exists()
    return begun or is_summarised(path)
