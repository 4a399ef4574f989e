"""Running a sweep: from studies and images to `trials.csv`, `best.yaml` and a report."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from nfcds.config.rows import Row, Signature, distinct, shipped_table
from nfcds.config.spec import Spec
from nfcds.data.datasets import Inputs
from nfcds.digests import digest
from nfcds.errors import require, suggest
from nfcds.execution.progress import Progress
from nfcds.execution.workers import Crew
from nfcds.jobs import hardware
from nfcds.jobs.inputs import Paths, check_measurable, inputs_for
from nfcds.jobs.requeuing import overwriting
from nfcds.metrics.scores import SCORES, number
from nfcds.priors.unet import auto_precision
from nfcds.reports.live import live_page
from nfcds.reports.tracking import Tracker, tracking
from nfcds.results.front import FRONT
from nfcds.results.sweep import Sweep
from nfcds.runs.folder import RunFolder
from nfcds.runs.identity import Identity, discard
from nfcds.runs.record import Record
from nfcds.tuning import advice
from nfcds.tuning.choosing import Trial, rule_of
from nfcds.tuning.descent import check_fittable
from nfcds.tuning.keeping import Keeper
from nfcds.tuning.outputs import FILES, write_outputs
from nfcds.tuning.relevance import check_relevance
from nfcds.tuning.storage import Journal, Postgres, Storage
from nfcds.tuning.study import Study
from nfcds.tuning.trials import TrialLog, delete_studies, open_logs
from nfcds.tuning.worker import Worker

log = logging.getLogger(__name__)

SCORED_IN_A_FIT = 32  # images; scoring all that it descends on could cost as much as the descent


@advice.quietly()
def run_sweep(
    studies: Sequence[Study], paths: Paths, out: Path | None, overwrite: bool, command: str
) -> Sweep:
    """`command` signs the preset's rows."""
    spec = studies[0].base
    crew = _crew(spec)
    database = Postgres.from_text(spec.sweep.storage) if spec.sweep.storage else None
    inputs = inputs_for(spec, paths, out)
    _check(studies, inputs)

    identity = _identity(studies, inputs, database)
    folder = RunFolder(out or identity.default_out())
    storage = database or Journal(folder.state / "journal.log")

    # A journal serves one command, which keeps the folder. Commands on a database may share it.
    with ExitStack() as attendance, ExitStack() as lock:
        lock.enter_context(folder.locked(wait=bool(database)))
        attendance.enter_context(storage.attending())
        with overwriting(folder, overwrite, spec.request.typed) as afresh:
            record = _open(folder, identity, studies, storage, afresh)
        tracker = attendance.enter_context(tracking(spec, folder))

        shuffled = sorted(inputs.sources, key=lambda source: digest(source.name))
        count, names = len(shuffled) - record.layout["held_out"], [s.name for s in shuffled]
        stored = [study.on(record.rows) for study in studies]
        scored = min(count, SCORED_IN_A_FIT) if studies[0].descends else count
        keeper = Keeper(
            folder, record.fixed["studies"], names[:scored], names[count:], bool(database)
        )
        key = record.layout["key"]
        logs = open_logs(storage, stored, key)
        precision = _agreed(logs[0], "auto_precision", auto_precision(crew.device))
        searched, held_out = shuffled[:scored], shuffled[count:]
        worker = Worker(
            stored, storage, key, searched, held_out, keeper, precision, shuffled[:count]
        )
        if any(map(worker.work_left, logs)):
            hardware.settle(record, crew, precision)
        ran_on = hardware.ran_on(record, spec)
        budget = sum(each.budget for each in logs)
        record.layout |= {"budget": budget, "baseline": spec.sweep.baseline}
        record.save(folder)
        if database:
            lock.close()

        def stamp() -> object:
            return [path.stat().st_mtime_ns for path in folder.state.glob("trials/*")]

        with live_page(folder, lambda: Sweep(folder.path, record).contents, stamp, keeper.turn):
            _search(worker, logs, crew, ran_on, tracker)

        if database:
            lock.enter_context(folder.locked(wait=True))
        images = (
            f"{count} of {', '.join(Path(p).name for p in inputs.paths) or 'the bundled photos'}"
        )
        signature = Signature(command=command, prior=spec.prior.label, images=images)
        sweep = write_outputs(folder, record, logs, signature, [s.digest for s in worker.fitted_on])
        for each in logs:  # those that a killed command did not get to log
            for trial in each.trials():
                _track(tracker, each.study, trial)
        tracker.sweep(sweep)
    hardware.say_where([ran_on])
    return inputs.whole(replace(sweep, tracked=tracker.where(), storage=storage.public))


def command_of(studies: Sequence[Study]) -> str:
    return "fit" if studies[0].descends else "sweep"


def _open(
    folder: RunFolder,
    identity: Identity,
    studies: Sequence[Study],
    storage: Storage,
    overwrite: bool,
) -> Record:
    record = identity.adopt(folder, overwrite)
    folder.claim(FILES)
    if not record.layout:
        key = identity.key()
        table = [*shipped_table(), *distinct(row for s in studies for row in s.safe_rows())]
        if isinstance(storage, Postgres):
            if overwrite:
                delete_studies(storage, studies, key)
            rows = [row.model_dump(mode="json", exclude_defaults=True) for row in table]
            first = open_logs(storage, studies, key)[0]
            table = [Row(**row) for row in _agreed(first, "table", rows)]
        discard(folder)
        agreed = Record(command=identity.command, table=table)
        record = replace(identity, specs_on=lambda _: identity.specs_on(agreed)).adopt(folder, True)
        held_out = int(len(record.inputs) * studies[0].base.sweep.holdout)
        record.table, record.layout = table, {"key": key, "held_out": held_out}
    record.save(folder)
    return record


def _agreed(first: TrialLog, key: str, value: Any) -> Any:
    """All commands on a storage go by the value of the one that began."""
    if first.recall(key) is None:
        first.remember(key, value)
    return first.recall(key)


def _search(
    worker: Worker, logs: list[TrialLog], crew: Crew, ran_on: dict[str, str], tracker: Tracker
) -> None:
    def on_trial(event: tuple[int, Trial]) -> None:
        study, trial = worker.studies[event[0]], event[1]
        log.info(_trial_line(study, trial))
        _track(tracker, study, trial)

    for each in logs:
        worker.keeper.catch_up(each)
    if left := sum(map(worker.work_left, logs)):
        title = f"{command_of(worker.studies)} on {crew.label}, in {ran_on['precision']}"
        crew.run(worker, Progress(title, left), on_trial)
        worker.keeper.folder.refresh()
    for each in logs:
        worker.keeper.catch_up(each)


def _trial_line(study: Study, trial: Trial) -> str:
    point = trial.reference or " ".join(f"{k}={v}" for k, v in trial.used(study).items())
    scores = " ".join(f"{score}={number(trial.mean(score), score)}" for score in SCORES)
    outcome = {"COMPLETE": scores, "PRUNED": "pruned"}.get(trial.state, f"failed: {trial.note}")
    return f"{study.name} #{trial.number} {point or 'fitted'}: {outcome}"


def _track(tracker: Tracker, study: Study, trial: Trial) -> None:
    spec = trial.spec(study)
    config = spec.as_dict() | {"study": study.name, "reference": trial.reference}
    values: dict = {score: trial.mean(score) for score in SCORES}
    values |= {"state": trial.state, "number": trial.number, "recipe": spec.label}
    tracker.values(f"{study.name} #{trial.number}", "trial", config, values, group=study.name)


def _crew(spec: Spec) -> Crew:
    wanted = spec.trainer["devices"]
    require(
        not isinstance(wanted, int) or wanted == 1,
        f"a sweep runs one worker per device: use sweep.workers={wanted}, not trainer.devices",
    )
    return Crew.gather(spec.trainer, spec.sweep.workers)


def _check(studies: Sequence[Study], inputs: Inputs) -> None:
    first = studies[0].base
    search, network = first.sweep, first.metrics.lpips
    rule, side = rule_of(search), min(min(source.size) for source in inputs.sources)
    needed = {
        *advice.objectives(search),
        *(FRONT if rule in ("psnr_within", "balance") else [rule]),
    }
    require(
        "lpips" not in needed or network != "none",
        "this search needs LPIPS: set metrics.lpips or sweep.objective",
    )
    for score in (score for name, score in SCORES.items() if name in needed):
        least = score.least_side(network)
        require(
            side >= least, f"{score.title} needs sides of {least} pixels, and an image has {side}"
        )

    for study in studies:
        check_measurable(study.base, inputs)
        known = study.references
        require(
            (study.base.sweep, study.base.data) == (search, first.data),
            "the studies of a sweep must share their sweep.* and data.* settings",
        )
        require(
            search.baseline in known,
            f"sweep.baseline={search.baseline} is no reference: {suggest(search.baseline, known)}",
        )
        require(search.trials >= len(known), f"sweep.trials must cover the {len(known)} references")
        if study.descends:
            check_fittable(study.base, inputs.sources)
            require(search.trials > len(known), "sweep.trials leaves no room for the fit")
    if not studies[0].descends:
        check_relevance(studies, inputs.sources[0].read().pixels)


def _identity(studies: Sequence[Study], inputs: Inputs, database: Postgres | None) -> Identity:
    def specs_on(record: Record) -> dict[str, Spec]:
        stored = [study.on(record.rows) for study in studies]
        references = {f"{s.name}, {n}": s.reference(n) for s in stored for n in s.references}
        return {study.name: study.base for study in stored} | references

    search = studies[0].base.sweep
    fixed = {f"sweep.{k}": getattr(search, k) for k in ("objective", "sampler", "holdout", "seeds")}
    fixed["sweep.storage"] = f"the database {database.url.database}" if database else "a journal"
    fixed["studies"] = [study.name for study in studies]
    for study in studies:
        space = {key: each.model_dump(exclude_defaults=True) for key, each in study.space.items()}
        fixed |= {f"fit.{k} of {study.name}": v for k, v in study.base.fit if study.descends}
        fixed[f"the space of {study.name}"] = space
        fixed[f"the references of {study.name}"] = study.references
    return Identity(command_of(studies), specs_on, inputs.digests, fixed, grows=False)
