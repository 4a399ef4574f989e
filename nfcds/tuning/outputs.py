"""The files that a finished sweep leaves: its trials, its confirmation, its preset and its page."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from nfcds.config.rows import Signature
from nfcds.config.yaml_files import dump_yaml
from nfcds.errors import UserError
from nfcds.metrics.scores import SCORES
from nfcds.metrics.statistics import paired
from nfcds.reports.files import write_report, write_tables
from nfcds.reports.tables import csv
from nfcds.results.contrast import contrasts
from nfcds.results.front import FRONT
from nfcds.results.sweep import Sweep
from nfcds.runs.findings import Findings
from nfcds.runs.folder import RunFolder
from nfcds.runs.migrations import FORMAT_VERSION
from nfcds.runs.record import Record
from nfcds.tuning import advice
from nfcds.tuning.choosing import Trial, choose, margins, miss, rule_text
from nfcds.tuning.preset import Outcome, as_preset
from nfcds.tuning.spectra import injected_spectra, marks
from nfcds.tuning.study import BUILT_IN, UNFILTERED
from nfcds.tuning.trials import TrialLog

FILES = ("trials.csv", "confirmation.csv", "best.yaml", "report.html")
CONFIRMATION = ["study", "winner", "reference", "score", "mean", "low", "high", "images", "reading"]


def write_outputs(
    folder: RunFolder,
    record: Record,
    logs: Sequence[TrialLog],
    signature: Signature,
    tuned_on: list[str],
) -> Sweep:
    search = logs[0].search
    findings = Findings(**record.layout)
    findings.rule, findings.baseline, findings.misses = rule_text(search), search.baseline, {}
    findings.margins = margins(search)
    outcomes, checks = [], []
    for log in logs:
        study, trials = log.study, log.trials()
        if not (winner := choose(trials, search)):
            raise UserError(f"no trial of {study.name} finished: {trials[0].note}")
        lost = winner.reference == UNFILTERED and BUILT_IN in study.references
        filtered = choose(trials, search, [BUILT_IN]) if lost else None
        outcomes.append(
            Outcome(
                study, winner.spec(study), filtered.spec(study) if filtered else None, winner.params
            )
        )
        checks += _confirmation(log, winner)

        rivals = {name: study.reference(name).values for name in study.references}
        if study.descends and trials[-1].state == "COMPLETE":
            findings.spectra[study.name] = injected_spectra(trials[-1].spec(study))
            findings.marks[study.name] = marks(study.base)
            findings.descents[study.name] = log.recall("descent")["history"]
        findings.winners[study.name] = winner.number
        findings.contrasts[study.name] = contrasts({"winner": winner.spec(study).values} | rivals)
        findings.importances[study.name] = {s: advice.importances(study, trials, s) for s in FRONT}
        findings.misses |= {study.name: why} if (why := miss(winner, trials, search)) else {}

    preset = as_preset(outcomes, signature, tuned_on).model_dump(exclude_defaults=True)
    content = dump_yaml({"format_version": FORMAT_VERSION} | preset)
    folder.write("best.yaml", f"# For --preset. Chosen as {findings.rule}.\n{content}")
    folder.write("confirmation.csv", csv(pd.DataFrame(checks, columns=CONFIRMATION)))
    record.layout = findings.model_dump()
    record.save(folder)
    folder.write("trials.csv", csv(pd.DataFrame(row for log in logs for row in _rows(log))))
    sweep = Sweep(folder.path, record)
    write_tables(folder, "winners", sweep.confirmed)
    write_report(folder, sweep.contents)
    return sweep


def _rows(log: TrialLog) -> list[dict[str, Any]]:
    study, trials = log.study, log.trials()
    on_front = {trial.number for trial in advice.front(trials)}
    return [
        {
            "study": study.name,
            "number": trial.number,
            "state": trial.state,
            **dict.fromkeys(study.space) | trial.used(study),
            **{score: trial.mean(score) for score in SCORES},
            "images": len(trial.scores.get("psnr", ())),
            "reference": trial.reference,
            "front": trial.number in on_front,
            "recipe": trial.spec(study).label,
        }
        for trial in trials
    ]


def _confirmation(log: TrialLog, winner: Trial) -> list[dict[str, Any]]:
    rows, ours = [], log.held_out(winner)
    for trial in (trial for trial in log.trials() if trial.reference):
        theirs = log.held_out(trial)
        for score in (score for score in SCORES if score in ours and score in theirs):
            found = paired(score, ours[score], theirs[score])
            named = {"study": log.study.name, "winner": winner.number, "reference": trial.reference}
            rows.append(named | vars(found) | {"reading": found.reading()})
    return rows
