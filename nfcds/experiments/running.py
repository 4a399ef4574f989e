"""Running an experiment: each cell is an evaluation in a folder of its own."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor

from nfcds.config.spec import Spec
from nfcds.digests import digest
from nfcds.execution.engine import Engine
from nfcds.execution.workers import Crew
from nfcds.experiments.plan import Plan, unseeded
from nfcds.jobs import hardware
from nfcds.jobs.completing import complete
from nfcds.jobs.evaluation import Evaluation
from nfcds.jobs.inputs import Paths, shared_inputs
from nfcds.jobs.requeuing import overwriting
from nfcds.priors.base import Prior
from nfcds.priors.unet import auto_precision
from nfcds.reports.files import experiment_files, write_experiment
from nfcds.reports.live import live_page
from nfcds.reports.tracking import Tracker, tracking
from nfcds.results.experiment import Experiment, Layout, Place, Presentation
from nfcds.results.run import problem_of
from nfcds.runs.folder import RunFolder, folder_names
from nfcds.runs.identity import Identity, discard
from nfcds.runs.record import Record, read_record


@dataclass(frozen=True)
class Estimate:
    """What an experiment would take: a row per cell, and the time here."""

    cells: pd.DataFrame
    seconds: float

    @property
    def duration(self) -> timedelta:
        return timedelta(seconds=round(self.seconds))


class ExperimentRunner:
    def __init__(self, plan: Plan, paths: Paths, out: Path | None) -> None:
        self.plan, self.out, specs = plan, out, [cell.spec for cell in plan.cells]
        self.crew = Crew.gather(specs[0].trainer)
        inputs = shared_inputs(specs, paths, out)
        self.jobs = [Evaluation(*pair, None) for pair in zip(specs, inputs, strict=True)]
        # Rows may differ in data.limit, and each cell guards its own images.
        self.inputs = inputs[0]

    def estimate(self) -> Estimate:
        """From timing one batch of each prior."""
        engine, rates, seconds, rows = Engine(self.crew.device), {}, 0.0, []
        for cell, job in zip(self.plan.cells, self.jobs, strict=True):
            workload, sources = job.workload, job.inputs.sources
            tiles = workload.tiles(sources)
            count, guided = (
                min(tiles, workload.room(engine.device)),
                job.spec.sampler.method.needs_gradient,
            )
            if (key := (workload.prior, count, guided)) not in rates:
                x = torch.zeros(count, 3, *[workload.prior.size] * 2, device=engine.device)
                rates[key] = _seconds_per_tile(engine.prior(job.spec), x.requires_grad_(guided))
            seconds += rates[key] * workload.work(sources)
            rows.append((cell.name, job.spec.label, len(sources), tiles * workload.calls))
        cells = pd.DataFrame(rows, columns=["cell", "recipe", "images", "network calls"])
        return Estimate(cells, seconds / (1 if engine.device.type == "cpu" else len(self.crew)))

    def run(self, overwrite: bool = False) -> Experiment:
        """Does what is missing, and writes the results."""
        identity, name = Identity("experiment", self._specs_on, self.inputs.digests), self.plan.name
        folder = RunFolder(self.out or identity.default_out())
        with folder.locked():
            with overwriting(folder, overwrite, self.jobs[0].spec.request.typed) as afresh:
                record = self._open(folder, identity, afresh)
            with tracking(self.jobs[0].spec, folder, f"{name}-{record.id[:4]}") as tracker:
                with live_page(
                    folder, lambda: Experiment(folder.path, record).contents, self._stamp
                ):
                    self._complete(tracker)
                experiment = Experiment(folder.path, record)
                write_experiment(experiment)
                tracker.experiment(experiment)
        hardware.say_where(job.ran_on for job in self.jobs)
        return replace(experiment, tracked=tracker.where())

    def _stamp(self) -> list[int]:
        """It changes whenever an image or a cell is done."""
        places = (p for job in self.jobs for p in (job.folder.state / "results", job.folder.path))
        return [place.stat().st_mtime_ns for place in places if place.exists()]

    def _specs_on(self, record: Record) -> dict[str, Spec]:
        """A new seed gets the values of its cell's others, and a new row or column today's."""
        rows = {unseeded(name): [old.row] for name, old in record.specs.items() if old.row}
        return {c.name: c.spec.on(rows.get(unseeded(c.name), ())) for c in self.plan.cells}

    def _open(self, folder: RunFolder, identity: Identity, overwrite: bool) -> Record:
        record = identity.adopt(folder, overwrite)
        layout = self._layout([Place(**cell) for cell in record.layout.get("cells", ())])
        record.layout = layout.model_dump()
        specs = self._specs_on(record).values()
        folder.claim(experiment_files(layout.name))
        fresh = overwrite or not read_record(folder)
        for job, spec, cell in zip(self.jobs, specs, layout.cells, strict=True):
            job.spec, job.folder = spec, RunFolder(folder.path / cell.place)
        if fresh:
            discard(folder)
        record.auto_precision = record.auto_precision or auto_precision(self.crew.device)
        record.save(folder)
        problems = set()
        for job in self.jobs:
            problem = digest([problem_of(job.spec.values), job.spec.seed, job.inputs.digests])
            job.keeps_given, job.auto_precision = problem not in problems, record.auto_precision
            problems.add(problem)
            with job.folder.locked():
                job.open()
        return record

    def _layout(self, stored: Sequence[Place]) -> Layout:
        """Rows and columns keep the folders that they have."""
        plan, sources = self.plan, self.inputs.sources
        rows = _folders([c.row for c in plan.cells]) | {
            c.row: c.place.split("/")[1] for c in stored
        }
        columns = _folders([c.column for c in plan.cells])
        columns |= {cell.column: cell.place.split("/")[2] for cell in stored}
        cells = [
            Place(
                row=cell.row,
                column=cell.column,
                place=f"cells/{rows[cell.row]}/{columns[cell.column]}/seed={cell.spec.seed}",
                published=plan.published.figures(cell) if plan.published else {},
            )
            for cell in plan.cells
        ]
        sizes = {f"{w} × {h} pixels" for h, w in (source.size for source in sources)}
        tuned_on = set(plan.cells[0].spec.request.preset.tuned_on)
        return Layout(
            **plan.file.model_dump(include=set(Presentation.model_fields)),
            name=plan.name,
            cells=cells,
            size=sizes.pop() if len(sizes) == 1 else "mixed sizes",
            published=plan.published.protocol if plan.published else "",
            flattered=sum(source.digest in tuned_on for source in sources),
        )

    def _complete(self, tracker: Tracker) -> None:
        cells = {cell.name: cell for cell in self.plan.cells}
        pairs = zip(cells, self.jobs, strict=True)
        jobs = dict(sorted(pairs, key=lambda e: -e[1].workload.work(e[1].inputs.sources)))

        def finish(name: str) -> None:
            run = jobs[name].summarise()
            tracker.evaluation(run, name, row=cells[name].row, column=cells[name].column)

        complete(jobs, self.crew, self.plan.name, finish)


def _folders(labels: list[str]) -> dict[str, str]:
    distinct = list(dict.fromkeys(labels))
    return dict(zip(distinct, folder_names(distinct), strict=True))


def _seconds_per_tile(prior: Prior, x: Tensor) -> float:
    """With the gradient, if the tiles ask for one."""
    for _ in range(2):  # the first call warms up
        start = time.perf_counter()
        total = prior(x, 100).sum()
        (torch.autograd.grad(total, x)[0].sum() if x.requires_grad else total).item()
    return (time.perf_counter() - start) / len(x)
