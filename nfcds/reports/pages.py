"""What the page of each kind of result shows."""

from collections.abc import Mapping

import pandas as pd
from PIL import Image

from nfcds.metrics.scores import SCORES, number
from nfcds.reports.page import Film, Section, Wipe
from nfcds.results.comparison import PAIRING, differences
from nfcds.results.experiment import Experiment
from nfcds.results.restored import Restored
from nfcds.results.run import Run
from nfcds.results.runs import Runs
from nfcds.results.sweep import Sweep

MOST_WIPES = 60  # on one page, unless there are more runs than that


def of_runs(runs: Runs) -> list[Section]:
    table = runs.table
    table.insert(1, "prior", [run.summary["prior"] for run in runs.values()])
    protocols = " or ".join(runs.protocols)
    tables = [frame for frame in (table, runs.contrasts) if len(frame)]
    sections = [Section("Runs", f"With {protocols}.", tables)]
    if len(runs) > 1:
        text = f"{PAIRING} Images pair up if their names, files, task and scoring are the same."
        sections.append(Section("Paired differences", text, [runs.differences]))
    wipes, films = _sliders(runs)
    text = "The measurement, or else the reference, is on the left."
    sections.append(Section("Before and after", text, wipes=wipes))
    sections += [Section("Over the steps", films=films)] if films else []
    details = {label: _in_words(run.metrics) for label, run in runs.items()}
    return [*sections, Section("Per image", details=details)]


def of_restored(restored: Restored) -> list[Section]:
    pictures = {name: restored.picture(name) for name in list(restored.results)[:MOST_WIPES]}
    films = [Film(name, {"restored": image}) for name, image in pictures.items() if image]
    return [Section(str(restored.path), tables=[restored.table], films=films)]


def of_experiment(experiment: Experiment) -> list[Section]:
    layout, bars = experiment.layout, experiment.layout.figure == "scores"
    caption = "Bars: the standard error of the difference from the first row." if bars else ""
    tables = [table for table in experiment.printed if table is not experiment.verdicts]
    sections = [
        Section("Figure", layout.about, figures={caption: experiment.figure()}),
        Section("Table", " ".join(experiment.notes), tables),
    ]
    if len(experiment.verdicts):
        rule = (
            f"{PAIRING} A claim holds if the whole interval is on its side of the margin, and "
            "fails if the whole interval is on the other."
        )
        sections.append(Section("Verdicts", rule, [experiment.verdicts]))
    for column, rows in experiment.grid.items():
        scored = {row: runs for row, runs in rows.items() if runs[0].scored}
        paired = [differences(scored)] if len(scored) > 1 else []
        firsts = {row: runs[0] for row, runs in rows.items()}
        wipes, films = _sliders(firsts, MOST_WIPES // len(experiment.grid))
        sections.append(
            Section(column, PAIRING if paired else "", paired, wipes=wipes, films=films)
        )
    return sections


def of_sweep(sweep: Sweep) -> list[Section]:
    tables = [table for table in (sweep.winners, sweep.contrasts) if len(table)]
    sections = [Section("Winners", " ".join([sweep.description, *sweep.advice[:-1]]), tables)]
    for study, winner in sweep.findings.winners.items():
        checks = pd.DataFrame(
            [(to, d.score, str(d), d.images, d.reading()) for to, d in sweep.checks(study)],
            columns=["reference", "score", "winner − reference", "images", "reading"],
        )
        text = f"The winner is trial {winner}: {sweep.described(study)}."
        text += " On the held-out images:" if len(checks) else " It is not confirmed."
        trials = _in_words(sweep.trials_of(study).drop(columns="study"))
        tables, figures = [checks] if len(checks) else [], sweep.figures(study)
        sections.append(Section(study, text, tables, figures, details={"All trials": trials}))
    return sections


def _in_words(frame: pd.DataFrame) -> pd.DataFrame:
    shown = {s: [number(value, s) for value in frame[s]] for s in SCORES if s in frame}
    return frame.astype(object).assign(**shown).fillna("–")


def _sliders(runs: Mapping[str, Run], room: int = MOST_WIPES) -> tuple[list[Wipe], list[Film]]:
    """Before and after for the first images of each run, and the steps of its first image."""
    wipes, films = [], []
    for label, run in runs.items():
        for name in run.pictured[: max(1, min(4, room // len(runs)))] if run.scored else ():
            before = run.picture("degraded", name) or run.picture("reference", name)
            if before and (after := run.picture("images", name)):
                wipes.append(Wipe(f"{label}: {name}", before, after))
        for name, trace in list(run.traces.items())[:1]:
            frames = zip(trace["calls"], trace["estimates"], strict=True)
            if len(trace["calls"]) > 1:
                pictures = {f"call {call}": Image.fromarray(levels) for call, levels in frames}
                films.append(Film(f"{label}: {name}", pictures))
    return wipes, films
