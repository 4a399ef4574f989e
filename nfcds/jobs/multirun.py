"""One job, or a job for each combination of settings."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from nfcds.config.recipe import FIT_WOULD_DO_BETTER
from nfcds.config.spec import Spec
from nfcds.digests import digest
from nfcds.execution.workers import Crew, check_trainer
from nfcds.jobs.completing import complete
from nfcds.jobs.hardware import say_where
from nfcds.jobs.inputs import Paths, shared_inputs
from nfcds.jobs.job import Job
from nfcds.jobs.requeuing import overwriting
from nfcds.reports.files import write_page
from nfcds.reports.tracking import logged_in
from nfcds.results.runs import Runs
from nfcds.runs.folder import RunFolder, folder_names
from nfcds.runs.identity import default_out

log = logging.getLogger(__name__)

MOST_OPEN = 100  # jobs at a time, since each holds a file for its lock


def run_job(job: Job, overwrite: bool, group: str | None = None) -> Any:
    result = _run_together({"": job}, overwrite, group)[""]
    say_where([job.ran_on])
    return result


def run_jobs(
    kind: type[Job],
    specs: Mapping[str, Spec],
    paths: Paths,
    out: Path | None,
    overwrite: bool,
    for_hydra: Sequence[str],
) -> Runs:
    """Each in a subfolder that is named after its label."""
    for spec in specs.values():
        check_trainer(spec.trainer)
    inputs = shared_inputs(list(specs.values()), paths, out)
    jobs = {name: kind(specs[name], found, None) for name, found in zip(specs, inputs, strict=True)}
    places = dict(zip(folder_names([name or "job" for name in jobs]), jobs.values(), strict=True))
    out = out or default_out(
        kind.command,
        digest([job.identity.key() for job in jobs.values()], 8),
        lambda path: all(job.identity.is_in(path / name) for name, job in places.items()),
    )
    for name, job in places.items():
        job.folder = RunFolder(out / name)

    results: dict[str, Any] = {}
    if for_hydra:
        from nfcds.execution.launchers import launch

        tasks = [partial(run_job, job, overwrite, out.name) for job in jobs.values()]
        results |= zip(
            jobs, launch(tasks, for_hydra, RunFolder(out).state / "launcher"), strict=True
        )
    else:
        lots = groupby(enumerate(jobs), lambda e: (e[0] // MOST_OPEN, jobs[e[1]].spec.trainer))
        with logged_in([]):
            for _, lot in lots:
                results |= _run_together({name: jobs[name] for _, name in lot}, overwrite, out.name)
    say_where(job.ran_on for job in jobs.values())
    runs, folder = Runs(out, results), RunFolder(out)
    if kind.command == "evaluate":
        with folder.locked(wait=True):
            write_page(folder, runs.contents)
    return inputs[0].whole(runs)


def _run_together(jobs: Mapping[str, Job], overwrite: bool, group: str | None) -> dict[str, Any]:
    """They have the same `trainer`, and share its workers."""

    def finish(name: str) -> Any:
        job = jobs[name]
        worth_saying = job.command == "evaluate" or FIT_WOULD_DO_BETTER in job.spec.origins
        if job.command != "score" and worth_saying and job.spec.origins:
            log.info("%s: %s.", job.spec.task_label, "; ".join(job.spec.origins))
        return job.finish(group)

    first = next(iter(jobs.values()))
    crew = Crew.gather(first.spec.trainer)
    with ExitStack() as stack:
        for job in jobs.values():
            stack.enter_context(job.folder.locked())
            with overwriting(job.folder, overwrite, job.spec.request.typed) as afresh:
                job.open(afresh)
        stack.enter_context(logged_in(job.spec for job in jobs.values() if job.summary_files))
        return complete(jobs, crew, first.command, finish)
