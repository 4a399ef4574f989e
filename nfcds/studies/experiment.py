"""`nfcds experiment`: each cell is an evaluation in a folder of its own."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch

from nfcds.errors import BusyError, require
from nfcds.reports.progress import Progress
from nfcds.reports.saved import SavedRun
from nfcds.runs.devices import launched_rank, worker_devices
from nfcds.runs.engine import Engine, batch_size, find_prior
from nfcds.runs.evaluation import Evaluation, tracker_for
from nfcds.runs.folder import Identity, RunFolder, folder_names
from nfcds.runs.job import shared_inputs
from nfcds.runs.userfiles import naming
from nfcds.studies.plan import Cell, Plan
from nfcds.studies.results import Results
from nfcds.studies.workers import Emit, run_workers


class Experiment:
    def __init__(self, plan: Plan, paths: Sequence[str], out: Path | None) -> None:
        self.plan, cells = plan, plan.cells
        require(launched_rank() is None, "start an experiment once, with trainer.devices=N")
        self.devices = worker_devices(cells[0].settings.run.trainer)
        inputs = shared_inputs([cell.settings for cell in cells], paths, out)
        self.jobs = [
            Evaluation(c.settings, found, out) for c, found in zip(cells, inputs, strict=True)
        ]

        first = self.jobs[0].identity
        settings = dict(first.settings)
        for cell, job in zip(cells, self.jobs, strict=True):
            own = job.identity.settings.items()
            settings[f"the cell {cell.name}"] = {k: v for k, v in own if first.settings.get(k) != v}
        self.identity = Identity("experiment", settings, first.inputs)
        self.folder = RunFolder(out or self.identity.default_out())

        rows, columns = _folders([c.row for c in cells]), _folders([c.column for c in cells])
        self.places = [
            f"cells/{rows[c.row]}/{columns[c.column]}/seed={c.settings.run.seed}" for c in cells
        ]
        for job, place in zip(self.jobs, self.places, strict=True):
            job.folder = RunFolder(self.folder.path / place)

    def listing(self) -> list[dict[str, Any]]:
        return [
            {
                "cell": cell.name,
                "recipe": cell.settings.recipe.label,
                "images": len(job.inputs.sources),
                "network calls": sum(map(job.tiles, job.inputs.sources))
                * cell.settings.recipe.calls,
            }
            for cell, job in zip(self.plan.cells, self.jobs, strict=True)
        ]

    def estimated_seconds(self) -> float:
        """From timing one batch of each prior here."""
        engine, rates, total = Engine(self.devices[0], lambda _: None), {}, 0.0
        for job in self.jobs:
            tiles = sum(map(job.tiles, job.inputs.sources))
            key = find_prior(job.settings), min(tiles, batch_size(job.settings, engine.device))
            if key not in rates:
                rates[key] = _seconds_per_tile(engine.prior(job.settings), key[1], engine.device)
            total += rates[key] * job.work(job.inputs.sources)
        return total if engine.device.type == "cpu" else total / len(self.devices)

    def run(self, overwrite: bool = False) -> tuple[Results, list[str]]:
        """Does what is missing, writes the results, and returns them with closing lines."""
        cells, jobs, name = self.plan.cells, self.jobs, self.plan.name
        with self.folder.locked():
            self.folder.adopt(self.identity, overwrite, jobs[0].inputs.unreadable)
            self.folder.claim([*self.places, *Results.files(name), "workspace.json"])
            for job in jobs:
                with job.folder.locked():
                    job.open()
            group = f"{name}-{self.folder.recall('run')['id'][:4]}"
            tracker = tracker_for(cells[0].settings, self.folder, group)

            def finish(index: int) -> SavedRun:
                cell, saved = cells[index], jobs[index].finish()
                tracker.evaluation(saved, cell.name, row=cell.row, column=cell.column)
                return saved

            finished = cache(finish)
            left = {i: work for i, job in enumerate(jobs) if (work := job.work(job.pending()))}
            if left:
                largest_first = sorted(left, key=lambda i: -left[i])
                worker = _Worker([(i, cells[i], jobs[i]) for i in largest_first])
                progress = Progress(name, sum(left.values()))
                run_workers(worker, self.devices[: len(left)], progress, lambda e: finished(*e))

            results = Results(self.plan, [finished(i) for i in range(len(jobs))], jobs[0].inputs)
            results.write(self.folder)
            media = {"figure": self.folder.path / f"{name}.png", "results": results.per_cell}
            media |= {"verdicts": results.verdicts} if len(results.verdicts) else {}
            tracker.values(name, "experiment", {"experiment": name}, media)
            if tracker.mode != "disabled":
                self.folder.write("workspace.json", tracker.workspace(self.plan.file.title or name))
        return results, [tracker.where()]


@dataclass(frozen=True)
class _Worker:
    cells: Sequence[tuple[int, Cell, Evaluation]]

    def __call__(self, engine: Engine, emit: Emit) -> None:
        """A cell belongs to the worker that holds its lock."""
        for index, cell, job in self.cells:
            with suppress(BusyError), job.folder.locked(), naming(cell.name):
                pending = job.pending()
                for sources in job.batches(pending, batch_size(job.settings, engine.device)):
                    job.run(engine, job.load(sources))
                if pending:
                    emit((index,))


def _folders(labels: list[str]) -> dict[str, str]:
    distinct = list(dict.fromkeys(labels))
    return dict(zip(distinct, folder_names(distinct), strict=True))


@torch.no_grad()
def _seconds_per_tile(prior: Any, count: int, device: torch.device) -> float:
    x = torch.zeros(count, 3, prior.size, prior.size, device=device)
    for _ in range(2):  # the first call warms up
        start = time.perf_counter()
        prior(x, 100).sum().item()
    return (time.perf_counter() - start) / count
