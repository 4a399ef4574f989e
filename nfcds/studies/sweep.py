"""`nfcds sweep`: from studies and images to `trials.csv`, `best.yaml` and a report."""

import logging
import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import pandas as pd
import torch

from nfcds.errors import require, suggest
from nfcds.reports.progress import Progress
from nfcds.reports.tracking import Tracker
from nfcds.runs.devices import worker_devices
from nfcds.runs.evaluation import tracker_for
from nfcds.runs.folder import STATE, Identity, RunFolder, digest
from nfcds.runs.images import Inputs
from nfcds.runs.job import check_measurable, identity_of, inputs_for
from nfcds.runs.scores import LPIPS_MIN_SIDE, SCORES, SSIM_WINDOW
from nfcds.studies import findings
from nfcds.studies.choosing import Trial, rule_of
from nfcds.studies.ledger import Ledger
from nfcds.studies.relevance import check_relevance
from nfcds.studies.searching import Worker
from nfcds.studies.space import Study
from nfcds.studies.storage import Journal, Postgres
from nfcds.studies.workers import run_workers

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SweepResult:
    out: Path
    winners: pd.DataFrame
    closing_lines: list[str]
    inputs: Inputs


def run_sweep(
    studies: Sequence[Study], paths: Sequence[str], out: Path | None, overwrite: bool = False
) -> SweepResult:
    settings = studies[0].settings()
    search, chosen_devices = settings.run.sweep, _devices(studies[0])
    database = Postgres.from_text(search.storage) if search.storage else None
    inputs = inputs_for(settings, paths, out)
    _check(studies, inputs)

    identity = _identity(studies, inputs, database)
    folder = RunFolder(out or identity.default_out())
    storage = database or Journal(folder.path / STATE / "journal.log")
    shuffled = sorted(inputs.sources, key=lambda source: digest(source.name))
    searched = len(shuffled) - int(len(shuffled) * search.holdout)
    key = digest(identity.as_dict(), 8)
    worker = Worker(studies, storage, key, shuffled[:searched], shuffled[searched:])

    # A journal serves one command, which keeps the folder. Commands on a database may share it.
    with ExitStack() as attendance, ExitStack() as lock:
        lock.enter_context(folder.locked(wait=bool(database)))
        attendance.enter_context(storage.attending())
        if database and overwrite:
            _delete_studies(worker)
        folder.adopt(identity, overwrite)
        folder.claim(findings.FILES)
        tracker = tracker_for(settings, folder)
        if database:
            lock.close()

        ledgers = worker.ledgers()
        _search(worker, ledgers, chosen_devices, tracker)
        if database:
            lock.enter_context(folder.locked(wait=True))
        winners = findings.write(folder, worker, ledgers)

    dashboard = f"To explore the trials: optuna-dashboard {shlex.quote(storage.public)}"
    return SweepResult(folder.path, winners, [dashboard, tracker.where()], inputs)


def _search(
    worker: Worker, ledgers: list[Ledger], devices: list[torch.device], tracker: Tracker
) -> None:
    def on_trial(event: tuple[int, Trial]) -> None:
        study, trial = worker.studies[event[0]], event[1]
        log.info(findings.trial_line(study, trial))
        _track(tracker, study, trial)

    if left := sum(map(worker.work_left, ledgers)):
        run_workers(worker, devices, Progress("sweep", left), on_trial)
    for ledger in ledgers:  # those that a killed command did not get to log
        for trial in ledger.trials():
            _track(tracker, ledger.study, trial)


def _track(tracker: Tracker, study: Study, trial: Trial) -> None:
    settings = trial.settings(study)
    config = settings.as_dict() | {"study": study.name, "reference": trial.reference}
    values: dict = {score: trial.mean(score) for score in SCORES}
    values |= {"state": trial.state, "number": trial.number, "recipe": settings.recipe.label}
    tracker.values(f"{study.name} #{trial.number}", "trial", config, values, group=study.name)


def _devices(study: Study) -> list[torch.device]:
    run = study.settings().run
    wanted = run.trainer["devices"]
    require(
        not isinstance(wanted, int) or wanted == 1,
        f"a sweep runs one worker per device: use sweep.workers={wanted}, not trainer.devices",
    )
    available = worker_devices(run.trainer | {"devices": "auto" if wanted == 1 else wanted})
    return list(islice(cycle(available), run.sweep.workers))


def _check(studies: Sequence[Study], inputs: Inputs) -> None:
    run = studies[0].settings().run
    search, network = run.sweep, run.metrics.lpips
    needed = {search.objective, rule_of(search)}
    side = min(min(source.size) for source in inputs.sources)
    if needed - {"psnr", "ssim"}:
        require(network != "none", "this search needs LPIPS: set metrics.lpips or sweep.objective")
        least = LPIPS_MIN_SIDE[network]
        require(side >= least, f"LPIPS needs sides of {least} pixels, and an image has {side}")
    require("ssim" not in needed or side >= SSIM_WINDOW, f"SSIM needs {SSIM_WINDOW}-pixel sides")

    for study in studies:
        check_measurable(study.settings(), inputs)
        theirs, known = study.settings().run, study.references
        require(
            (theirs.sweep, theirs.data) == (search, run.data),
            "the studies of a sweep must share their sweep.* and data.* settings",
        )
        require(
            search.baseline in known,
            f"sweep.baseline={search.baseline} is no reference: {suggest(search.baseline, known)}",
        )
        require(search.trials >= len(known), f"sweep.trials must cover the {len(known)} references")
    check_relevance(studies, inputs.sources[0].read().pixels)


def _identity(studies: Sequence[Study], inputs: Inputs, database: Postgres | None) -> Identity:
    search = studies[0].settings().run.sweep
    fixed = {f"sweep.{k}": getattr(search, k) for k in ("objective", "sampler", "holdout", "seeds")}
    settings = {"studies": [study.name for study in studies], **fixed}
    settings["sweep.storage"] = f"the database {database.url.database}" if database else "a journal"
    for i, study in enumerate(studies, 1):
        own = identity_of(study.settings())
        own |= {f"space.{k}": d.model_dump(exclude_defaults=True) for k, d in study.space.items()}
        own["the references"] = {
            n: digest(study.reference(n).identity(), 6) for n in study.references
        }
        settings |= {f"{key} of study {i}": value for key, value in own.items()}
    return Identity("sweep", settings, inputs.digests)


def _delete_studies(worker: Worker) -> None:
    ledgers = worker.ledgers()
    with worker.storage.turn():
        owners = {owner for ledger in ledgers for owner in ledger.owners().values()}
        require(not any(map(worker.storage.alive, owners)), "another command is running this sweep")
        for ledger in ledgers:
            ledger.delete()
