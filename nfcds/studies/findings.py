"""What a finished sweep found: its table of trials, its preset and its report."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from nfcds.errors import UserError
from nfcds.recipes.recipe import shown_name
from nfcds.reports import sweep_plots
from nfcds.reports.page import Section, render
from nfcds.reports.tables import csv, lpips_title, number
from nfcds.runs.evaluation import dump_yaml
from nfcds.runs.folder import RunFolder
from nfcds.runs.scores import SCORES
from nfcds.studies.choosing import Trial, as_preset, choose, front, rule_text
from nfcds.studies.ledger import Ledger
from nfcds.studies.searching import Worker, held_out_scores
from nfcds.studies.space import Study, values_of
from nfcds.studies.statistics import FEWEST_IMAGES, paired

FILES = ("trials.csv", "confirmation.csv", "best.yaml", "report.html")
CONFIRMATION = ["study", "winner", "reference", "score", "mean", "low", "high", "images", "reading"]


def write(folder: RunFolder, worker: Worker, ledgers: Sequence[Ledger]) -> pd.DataFrame:
    """Writes `FILES`, and returns a row per study for people to read."""
    tables = [_trials_table(ledger) for ledger in ledgers]
    folder.write("trials.csv", csv(pd.concat(tables)))

    winners = []
    for ledger in ledgers:
        trials = ledger.trials()
        if not (winner := choose(ledger.study, trials, ledger.search)):
            raise UserError(f"no trial of {ledger.study.name} finished: {trials[0].note}")
        winners.append((ledger, winner))
    tuned_on = [source.digest for source in worker.searched]
    preset = as_preset([(ledger.study, winner) for ledger, winner in winners], tuned_on)
    rule = rule_text(ledgers[0].search)
    folder.write("best.yaml", f"# For --preset. Chosen as {rule}.\n{dump_yaml(preset)}")

    checks = [_confirmation(ledger, winner) for ledger, winner in winners]
    folder.write("confirmation.csv", csv(pd.concat(checks)[CONFIRMATION]))
    overview = pd.DataFrame(
        _overview_row(ledger, winner, check, bool(worker.held_out))
        for (ledger, winner), check in zip(winners, checks, strict=True)
    )

    settings = ledgers[0].study.settings()
    lead = (
        f"Prior {shown_name('prior', settings.recipe.sections['prior'])}, "
        f"{lpips_title(settings.run.metrics.lpips)}. The search used {len(worker.searched)} images "
        f"and held {len(worker.held_out)} back. The winner has {rule}. Differences are winner "
        "minus reference on the held-out images, with 95% bootstrap intervals; "
        f"under {FEWEST_IMAGES} images they decide nothing."
    )
    sections = [Section("Winners", lead, [overview])]
    sections += [
        _section(*pair, *rest) for pair, *rest in zip(winners, tables, checks, strict=True)
    ]
    folder.write("report.html", render("Sweep", sections))
    return overview


def trial_line(study: Study, trial: Trial) -> str:
    scores = " ".join(f"{score}={number(trial.mean(score), score)}" for score in SCORES)
    outcome = {"COMPLETE": scores, "PRUNED": "pruned"}.get(trial.state, f"failed: {trial.note}")
    return f"{study.name} #{trial.number} {_described(trial)}: {outcome}"


def _described(trial: Trial) -> str:
    return trial.reference or " ".join(f"{key}={value}" for key, value in trial.params.items())


def _trials_table(ledger: Ledger) -> pd.DataFrame:
    study, trials = ledger.study, ledger.trials()
    on_front = {trial.number for trial in front(trials)}

    def row(trial: Trial) -> dict[str, Any]:
        settings = trial.settings(study)
        values = values_of(settings) | trial.params
        return {
            "study": study.name,
            "number": trial.number,
            "state": trial.state,
            **{key: values.get(key) for key in study.space},
            **{score: trial.mean(score) for score in SCORES},
            "images": len(trial.scores.get("psnr", ())),
            "reference": trial.reference,
            "front": trial.number in on_front,
            "recipe": settings.recipe.label,
        }

    return pd.DataFrame(map(row, trials))


def _confirmation(ledger: Ledger, winner: Trial) -> pd.DataFrame:
    rows, ours = [], held_out_scores(ledger, winner)
    for trial in (trial for trial in ledger.trials() if trial.reference):
        theirs = held_out_scores(ledger, trial)
        for score in SCORES if ours and theirs else ():
            assert ours and theirs
            difference = paired(score, ours[score], theirs[score])
            named = {
                "study": ledger.study.name,
                "winner": winner.number,
                "reference": trial.reference,
            }
            rows.append(
                named
                | vars(difference)
                | {"reading": difference.reading(), "text": str(difference)}
            )
    return pd.DataFrame(rows, columns=[*CONFIRMATION, "text"])


def _overview_row(ledger: Ledger, winner: Trial, check: pd.DataFrame, held: bool) -> dict[str, str]:
    settings, baseline = winner.settings(ledger.study), ledger.search.baseline
    lpips = lpips_title(settings.run.metrics.lpips)
    row = {
        "study": ledger.study.name,
        "recipe": settings.recipe.label,
        "winner": _described(winner),
    }
    for score, title in (("psnr", "PSNR"), ("lpips", lpips)):
        row[title] = number(winner.mean(score), score)
    for score, title in (("psnr", "PSNR"), ("lpips", lpips)):
        found = check[(check["reference"] == baseline) & (check["score"] == score)]
        missing = "not confirmed: add sweep.confirm=true" if held else "too few images to tell"
        row[f"held-out {title} against {baseline}"] = next(
            (f"{line.text}: {line.reading}" for line in found.itertuples()), missing
        )
    return row


def _section(ledger: Ledger, winner: Trial, trials: pd.DataFrame, check: pd.DataFrame) -> Section:
    space, lpips = ledger.study.space, lpips_title(winner.settings(ledger.study).run.metrics.lpips)
    titles = {"psnr": "PSNR (dB)", "lpips": lpips}
    axes = {key: dimension.log for key, dimension in space.items() if not dimension.choices}
    importances = {title: ledger.importances(score) for score, title in titles.items()}
    figures = {
        "The PSNR–LPIPS front": sweep_plots.front(trials, winner.number, titles),
        "The landscape": sweep_plots.landscape(trials, winner.number, titles, axes),
        "Importances (PED-ANOVA)": sweep_plots.importances(importances),
    }
    confirmation = check[["reference", "score", "text", "images", "reading"]]
    shown = trials.drop(columns="study").astype(object)
    for score in SCORES:
        shown[score] = [number(value, score) for value in trials[score]]
    return Section(
        ledger.study.name,
        f"The winner is trial {winner.number}: {_described(winner)}."
        + (" Its confirmation on the held-out images:" if len(check) else " It is not confirmed."),
        [confirmation.rename(columns={"text": "winner − reference"})] if len(check) else [],
        {caption: figure for caption, figure in figures.items() if figure},
        details={"All trials": shown.fillna("–")},
    )
