"""A finished sweep: its trials, its winners, and whether they held."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from pydantic import BaseModel

from nfcds.errors import require, suggest
from nfcds.metrics.scores import number, titles
from nfcds.metrics.statistics import FEWEST_IMAGES, Difference
from nfcds.results import sweep_plots
from nfcds.results.contrast import value_text
from nfcds.results.run import protocol_text, read_csv
from nfcds.runs.record import Record

FRONT = ("psnr", "lpips")


class Findings(BaseModel):
    """What a sweep stores beside its tables. All but the first four are by study.

    Attributes:
        key: Sets its Optuna studies apart from others in the same storage.
        held_out: How many images were kept for confirmation.
        winners: The number of the trial.
        misses: Why the rule could not be met, where it could not.
        contrasts: What sets the winner and each reference apart.
    """

    key: str
    held_out: int
    rule: str = ""
    baseline: str = "unfiltered"
    winners: dict[str, int] = {}
    misses: dict[str, str] = {}
    contrasts: dict[str, dict[str, str]] = {}
    importances: dict[str, dict[str, dict[str, float]]] = {}


@dataclass(frozen=True)
class Sweep:
    path: Path
    record: Record
    tracked: str = ""
    """Where W&B has it, if it has just been run."""
    storage: str = ""
    """The address for optuna-dashboard, likewise."""

    def __repr__(self) -> str:
        return f"Sweep({str(self.path)!r})"

    @property
    def preset(self) -> Path:
        return self.path / "best.yaml"

    @cached_property
    def findings(self) -> Findings:
        return Findings(**self.record.layout)

    @property
    def studies(self) -> list[str]:
        return self.record.fixed["studies"]

    def space(self, study: str) -> dict[str, dict[str, Any]]:
        return self.record.fixed[f"the space of {study}"]

    @cached_property
    def titles(self) -> dict[str, str]:
        return titles(self.record.specs[self.studies[0]].settings["metrics.lpips"])

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row per trial. A setting that a trial did not use is empty."""
        return read_csv(self.path / "trials.csv", text=("study", "reference", "recipe"))

    @cached_property
    def confirmation(self) -> pd.DataFrame:
        """The winner minus each reference, on the held-out images."""
        return read_csv(self.path / "confirmation.csv", text=("study", "reference"))

    @cached_property
    def winners(self) -> pd.DataFrame:
        """A row per study, for people to read."""
        return pd.DataFrame(map(self._winner, self.findings.winners))

    @property
    def contrasts(self) -> pd.DataFrame:
        found = self.findings.contrasts
        lines = [(s, row, text) for s in found for row, text in found[s].items() if text]
        return pd.DataFrame(lines, columns=["study", "row", "what differs"])

    @property
    def description(self) -> str:
        findings, settings = self.findings, self.record.specs[self.studies[0]].settings
        return (
            f"Prior {settings.get('prior.source', settings['prior'])}, {self.titles['lpips']}, "
            f"{protocol_text(settings)}. "
            f"The search used {len(self.record.inputs) - findings.held_out} images "
            f"and held {findings.held_out} back. The winner has {findings.rule}. Differences are "
            "winner minus reference on the held-out images, with 95% bootstrap intervals; "
            f"under {FEWEST_IMAGES} images they decide nothing."
        )

    @property
    def advice(self) -> list[str]:
        """Whether to use the preset."""
        findings, checks = self.findings, self.confirmation
        doubts = [f"In {study}, {miss}." for study, miss in findings.misses.items()]
        against_baseline = (checks["reference"] == findings.baseline) & checks["score"].isin(FRONT)
        worse = checks[checks["reading"] == "worse"]
        for line in worse[against_baseline[worse.index] | self._loses(worse)].itertuples():
            doubts.append(
                f"In {line.study}, the winner was worse than {line.reference} in "
                f"{self.titles[str(line.score)]} on the held-out images."
            )
        for study in findings.winners:
            if self.winner(study)["reference"] == "unfiltered":
                doubts.append(f"In {study}, no trial beat the unfiltered reference.")
        if doubts:
            return [*doubts, f"The choices are recorded in {self.preset}"]
        return [f"Use the winners with --preset {self.preset}"]

    def winner(self, study: str) -> pd.Series:
        """Its row of `trials`."""
        trials = self.trials_of(study)
        return trials[trials["number"] == self.findings.winners[study]].iloc[0]

    def trials_of(self, study: str) -> pd.DataFrame:
        require(study in self.studies, f"no study {study}: {suggest(study, self.studies)}")
        return self.trials[self.trials["study"] == study]

    def described(self, study: str) -> str:
        """The winner, by the searched settings that it used."""
        winner = self.winner(study)
        used = (f"{k}={value_text(winner[k])}" for k in self.space(study) if pd.notna(winner[k]))
        return winner["reference"] or " ".join(used)

    def figures(self, study: str | None = None) -> dict[str, Figure]:
        """By caption, for one study: by default the first."""
        study = study or self.studies[0]
        trials, winner = self.trials_of(study), self.findings.winners.get(study, -1)
        shown = {"psnr": "PSNR (dB)", "lpips": self.titles["lpips"]}
        axes = {k: d.get("log", False) for k, d in self.space(study).items() if "choices" not in d}
        importances = self.findings.importances.get(study, {})
        figures = {
            "The PSNR–LPIPS front": sweep_plots.front(trials, winner, shown),
            "The landscape": sweep_plots.landscape(trials, winner, shown, axes),
            "Importances (PED-ANOVA)": sweep_plots.importances(
                {self.titles[score]: found for score, found in importances.items()}
            ),
        }
        return {caption: figure for caption, figure in figures.items() if figure}

    def figure(self, study: str | None = None) -> Figure | None:
        """The front, or without LPIPS the landscape."""
        return next(iter(self.figures(study).values()), None)

    def checks(self, study: str) -> list[tuple[str, Difference]]:
        """The winner minus each reference, by score."""
        lines = self.confirmation[self.confirmation["study"] == study].to_dict("records")
        keys = ("score", "mean", "low", "high", "images")
        return [(line["reference"], Difference(*(line[key] for key in keys))) for line in lines]

    def _loses(self, worse: pd.DataFrame) -> pd.Series:
        """Against the values that a user would have anyway, in the score that chose the winner."""
        decided = [s for s, title in titles("").items() if title in self.findings.rule][:1]
        return (worse["reference"] == "built-in") & worse["score"].isin(decided)

    def _winner(self, study: str) -> dict[str, str]:
        winner, baseline = self.winner(study), self.findings.baseline
        row = {"study": study, "recipe": winner["recipe"], "winner": self.described(study)}
        row |= {self.titles[score]: number(winner[score], score) for score in FRONT}
        found = {d.score: f"{d}: {d.reading()}" for to, d in self.checks(study) if to == baseline}
        held = self.findings.held_out
        missing = "not confirmed: add sweep.confirm=true" if held else "too few images to tell"
        return row | {
            f"held-out {self.titles[s]} against {baseline}": found.get(s, missing) for s in FRONT
        }
