"""One job, or a job for each combination of settings."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from nfcds.config.spec import Spec
from nfcds.digests import digest
from nfcds.execution.devices import devices, launched_rank
from nfcds.jobs.inputs import Paths, shared_inputs
from nfcds.jobs.job import Job
from nfcds.reports.files import write_page
from nfcds.results.runs import Runs
from nfcds.runs.folder import RunFolder, folder_names
from nfcds.runs.identity import default_out

log = logging.getLogger(__name__)


def run_job(job: Job, overwrite: bool, group: str | None = None) -> Any:
    """Its result, or None in the further ranks under torchrun or SLURM."""
    devices(job.spec.trainer)
    from nfcds.jobs.predict_loop import completed  # slow to import, so after the checks

    with completed(job, overwrite) as reporting:
        if not reporting:
            return None
        if job.command == "evaluate" and job.spec.origins:
            log.info("%s: %s.", job.spec.task_label, "; ".join(job.spec.origins))
        return job.finish(group)


def run_jobs(
    kind: type[Job],
    specs: Mapping[str, Spec],
    paths: Paths,
    out: Path | None,
    overwrite: bool,
    for_hydra: Sequence[str],
) -> Runs | None:
    """Each in a subfolder that is named after its label."""
    for spec in specs.values():
        devices(spec.trainer)
    inputs = shared_inputs(list(specs.values()), paths, out)
    jobs = [kind(spec, found, None) for spec, found in zip(specs.values(), inputs, strict=True)]
    places = dict(zip(folder_names([label or "job" for label in specs]), jobs, strict=True))
    out = out or default_out(
        kind.command,
        digest([job.identity.key() for job in jobs], 8),
        lambda path: all(job.identity.is_in(path / name) for name, job in places.items()),
    )
    for name, job in places.items():
        job.folder = RunFolder(out / name)

    tasks = [partial(run_job, job, overwrite, out.name) for job in jobs]
    if for_hydra:
        from nfcds.execution.launchers import launch

        results = launch(tasks, for_hydra, RunFolder(out).state / "launcher")
    else:
        results = [task() for task in tasks]
    if launched_rank():
        return None
    runs, folder = Runs(out, dict(zip(specs, results, strict=True))), RunFolder(out)
    if kind.command == "evaluate":
        with folder.locked(wait=True):
            write_page(folder, runs.contents)
    return inputs[0].whole(runs)
