"""A sweep as reports: its trials for the page, and its winners for the paper's table."""

import math
import re
import shlex
from collections import Counter
from dataclasses import replace

import pandas as pd

from nfcds.figures.model import (
    Answer,
    Group,
    Link,
    Metric,
    Range,
    Report,
    Row,
    Search,
    Take,
    metrics,
    value_text,
)
from nfcds.figures.standings import listed
from nfcds.metrics.scores import SCORES
from nfcds.results.experiment import short_name
from nfcds.results.front import FRONT, on_front
from nfcds.results.run import made_by, pictures_in, spectra_of
from nfcds.results.sweep import Sweep
from nfcds.runs.findings import KeptTrial, trial_key
from nfcds.runs.folder import RunFolder

STATES = {"COMPLETE": "", "PRUNED": "pruned", "FAIL": "failed"}
HELD = (
    "A winner held if what the rule asks of it is borne out on the held-out images, by the whole "
    "interval. “To decide” is how many held-out images would settle it four times in five."
)
OUTCOMES = {
    "held": "It held on the held-out images.",
    "did not hold": "It did not hold on the held-out images.",
    "undecided": "The held-out images do not decide whether it holds.",
    "not confirmed": "It is not confirmed on held-out images.",
    "no gain": "No trial beat it.",
}


def trials_report(sweep: Sweep) -> Report:
    groups = [_study(sweep, study) for study in sweep.studies]
    report = Report(
        sweep.record.command.capitalize(), _scores(sweep), groups, commands=made_by(sweep.record)
    )
    if not sweep.finished:
        done = sum(len(group.rows) for group in groups)
        budget = f" of {sweep.findings.budget:,}" * bool(sweep.findings.budget)
        answer = Answer("There is no winner until the sweep ends. The best so far is in bold.")
        return replace(report, answer=answer, progress=f"{done:,}{budget} trials are done")
    commands = {**report.commands, **_uses(sweep)}
    return replace(report, answer=_answer(sweep, groups), commands=commands)


def winners_report(sweep: Sweep) -> Report:
    groups = [_finalists(sweep, study) for study in sweep.findings.winners]
    searched = dict.fromkeys(key for study in sweep.studies for key in sweep.space(study))
    notes = [f"The winner has {sweep.findings.rule}.", *(doubt for _, doubt in sweep.doubts)]
    return Report(
        "Winners", _scores(sweep), groups, notes=notes + _apart(sweep), shown=list(searched)
    )


def _finalists(sweep: Sweep, study: str) -> Group:
    """On the held-out images, or if the winner has not been confirmed, on the searched ones."""
    trials, group = _trials(sweep, study), sweep.contents.report.groups[sweep.studies.index(study)]
    places = {trial.reference: i for i, trial in enumerate(trials) if trial.reference}
    places["winner"] = [trial.number for trial in trials].index(sweep.findings.winners[study])
    held, rows = bool(trials[places["winner"]].held_out), []
    for label, i in places.items():
        row = group.rows[i]
        facts = {key: value_text(value) for key, value in row.settings.items()}
        row = replace(row, label=label, settings={}, facts=facts)
        rows.append(
            replace(row, scores=pd.DataFrame(trials[i].held_out), means={}) if held else row
        )
    protocol = (
        f"{sweep.protocol} These scores are on the {'held-out' if held else 'searched'} images."
    )
    baseline = next((i for i, label in enumerate(places) if label == sweep.findings.baseline), 0)
    return Group(short_name(study), rows, protocol, baseline)


def _apart(sweep: Sweep) -> list[str]:
    return [
        f"What differs in {short_name(study)}. "
        + " ".join(f"{row}: {text}." for row, text in rows.items())
        for study, rows in sweep.findings.contrasts.items()
        if any(rows.values())
    ]


def _scores(sweep: Sweep) -> list[Metric]:
    return metrics(sweep.record.specs[sweep.studies[0]].settings["metrics.lpips"])


def _trials(sweep: Sweep, study: str) -> list[KeptTrial]:
    """Those that the folder has kept, and any that only `trials.csv` has."""
    folder, index = RunFolder(sweep.path), sweep.studies.index(study)
    files = (folder.state / trial_key(index, 0)).parent.glob("trial=*.json")
    numbers = (int(file.stem.partition("=")[2]) for file in files)
    found = {n: KeptTrial(**kept) for n in numbers if (kept := folder.recall(trial_key(index, n)))}
    for line in _lines(sweep, study).values():
        used = {key: line[key] for key in sweep.space(study) if pd.notna(line[key])}
        named = {key: line[key] for key in ("number", "state", "reference")}
        calls = next(iter(re.findall(r"calls=(\d+)", line["recipe"])), None)
        found.setdefault(line["number"], KeptTrial(**named, used=used, calls=calls))
    return [found[number] for number in sorted(found)]


def _lines(sweep: Sweep, study: str) -> dict[int, dict]:
    lines = (
        sweep.trials_of(study).to_dict("records") if (sweep.path / "trials.csv").exists() else []
    )
    return {line["number"]: line for line in lines}


def _study(sweep: Sweep, study: str) -> Group:
    trials, lines, findings = _trials(sweep, study), _lines(sweep, study), sweep.findings
    index, apart = sweep.studies.index(study), findings.contrasts.get(study, {})

    def row(trial: KeptTrial) -> Row:
        scores = pd.DataFrame(trial.scores, dtype=float).reindex(columns=list(SCORES))
        means = lines.get(trial.number) or scores.mean().to_dict()
        problem = (trial if trial.reference else trials[0]).problem  # a task may be searched
        return Row(
            trial.reference or ("fitted" if sweep.record.command == "fit" else f"#{trial.number}"),
            scores,
            [_take(sweep, index, trial)] if trial.pictures else [],
            trial.used,
            calls=trial.calls,
            state=STATES.get(trial.state, trial.state.lower()),
            note=trial.note or apart.get(trial.reference, ""),
            protocols={score: {"the task": problem} for score in SCORES if problem},
            means={score: means.get(score, math.nan) for score in SCORES},
        )

    rows = [row(trial) for trial in trials]
    complete = [i for i, each in enumerate(rows) if not each.state]
    front = on_front([[rows[i].means[score] for score in FRONT] for i in complete])
    places = {trial.number: i for i, trial in enumerate(trials)}
    search = Search(
        {key: _range(**dimension) for key, dimension in sweep.space(study).items()},
        places.get(findings.winners.get(study, -1)) if sweep.finished else None,
        [i for i, trial in enumerate(trials) if trial.reference],
        [complete[i] for i in front],
        findings.importances.get(study, {}),
        list({name: None for trial in trials for each in trial.held_out.values() for name in each}),
        findings.spectra.get(study, ()),
        findings.marks.get(study, {}),
        findings.descents.get(study, ()),
    )
    baseline = next((i for i, t in enumerate(trials) if t.reference == findings.baseline), 0)
    return Group(study, rows, sweep.protocol, baseline, search=search)


def _range(low: float = 0, high: float = 0, log: bool = False, **more: object) -> Range | None:
    return None if "choices" in more else Range(low, high, log)


def _take(sweep: Sweep, study: int, trial: KeptTrial) -> Take:
    places = {
        "reference": "trials/reference",
        "measurement": f"trials/degraded/{trial.problem}",
        "result": trial_key(study, trial.number),
    }
    pictures = {
        kind: pictures_in(sweep.path / place, trial.pictures) for kind, place in places.items()
    }
    scores = pd.DataFrame.from_dict(trial.pictures, "index").reindex(columns=list(SCORES))
    return Take(None, scores.astype(float), pictures, {}, spectra_of(trial.pictures), trial.problem)


def _answer(sweep: Sweep, groups: list[Group]) -> Answer:
    if not len(winners := sweep.winners):
        return Answer("The folder does not say which trials won. Run its command again.")
    if len(winners) == 1:
        headline = f"The winner is {winners['winner'][0]}. {OUTCOMES[winners['verdict'][0]]}"
    else:
        told = listed(
            [f"{count} {verdict}" for verdict, count in Counter(winners["verdict"]).items()]
        )
        headline = f"The winners of {len(winners)} studies, on the held-out images: {told}."
    links = [
        Link(g.name, g.rows[g.search.winner].label, g.rows[g.baseline].label)
        for g in groups
        if g.search and g.search.winner is not None
    ]
    checks: dict[tuple[str, str], dict[str, object]] = {}
    for study in sweep.findings.winners:
        for reference, found in (check for check in sweep.checks(study) if check[1].images):
            line = checks.setdefault(
                (study, reference), {"study": study, "winner minus": reference}
            )
            line["held-out images"] = found.images
            line[sweep.titles[found.score]] = f"{found}: {found.reading()}"
    searched = {sweep.titles[score]: f"searched {sweep.titles[score]}" for score in FRONT}
    table = winners[["verdict", "study", "winner", *searched, "to decide", "recipe"]]
    table = table.loc[:, (~table.isin(["", "–"])).any()].rename(columns=searched)
    details, doubts = pd.DataFrame(checks.values()).fillna("–"), [d for _, d in sweep.doubts]
    return Answer(headline, table, links, f"{sweep.rule} {HELD}", details, doubts)


def _uses(sweep: Sweep) -> dict[str, str]:
    """For each winner that there is no reason to doubt."""
    commands = {}
    for study in sweep.findings.winners:
        if sweep.verdict(study)[0] not in ("did not hold", "no gain") and study not in dict(
            sweep.doubts
        ):
            spec = sweep.record.specs[study]
            asked = [k for k in spec.given if k.startswith("prior") and k in spec.settings] or [
                "prior"
            ]
            prior = [f"{key}={value_text(spec.settings[key])}" for key in asked]
            words = ["--preset", str(sweep.preset), *re.split(r",(?=[\w.]+=)", study), *prior]
            commands[f"To use the winner of {study}"] = f"nfcds restore PHOTOS {shlex.join(words)}"
    return commands
