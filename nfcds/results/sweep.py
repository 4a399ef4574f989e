"""A sweep: its trials, its winners, and whether they held."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from nfcds.errors import require, suggest
from nfcds.figures.contents import Contents
from nfcds.figures.figure import Figure
from nfcds.figures.model import overrides_text
from nfcds.metrics.scores import number, titles
from nfcds.metrics.statistics import FEWEST_IMAGES, Difference
from nfcds.results.front import FRONT
from nfcds.results.run import protocol_text, read_csv
from nfcds.runs.findings import Findings
from nfcds.runs.record import Record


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

    @property
    def finished(self) -> bool:
        """One that was given further trials is not, until it has done them."""
        return (self.path / "trials.csv").exists() and len(self.trials) >= self.findings.budget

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
    def protocol(self) -> str:
        held_out, settings = self.findings.held_out, self.record.specs[self.studies[0]].settings
        return (
            f"Prior {settings.get('prior.source', settings['prior'])}, {self.titles['lpips']}, "
            f"{protocol_text(settings)}. "
            f"The search used {len(self.record.inputs) - held_out} images and held {held_out} back."
        )

    @property
    def description(self) -> str:
        return f"{self.protocol} {self.rule}"

    @property
    def rule(self) -> str:
        return (
            f"The winner has {self.findings.rule}. Differences are "
            "winner minus reference on the held-out images, with 95% bootstrap intervals; "
            f"under {FEWEST_IMAGES} images they decide nothing."
        )

    @property
    def advice(self) -> list[str]:
        """Whether to use the preset."""
        if doubts := [doubt for _, doubt in self.doubts]:
            return [*doubts, f"The choices are recorded in {self.preset}"]
        return [f"Use the winners with --preset {self.preset}"]

    @cached_property
    def doubts(self) -> list[tuple[str, str]]:
        """Each reason not to use a winner, after its study."""
        findings, checks = self.findings, self.confirmation
        doubts = list(findings.misses.items())
        against_baseline = (checks["reference"] == findings.baseline) & checks["score"].isin(FRONT)
        worse = checks[checks["reading"] == "worse"]
        for line in worse[against_baseline[worse.index] | self._loses(worse)].itertuples():
            lost = f"worse than {line.reference} in {self.titles[str(line.score)]}"
            doubts.append((str(line.study), f"the winner was {lost} on the held-out images"))
        for study in findings.winners:
            if self.winner(study)["reference"] == "unfiltered":
                doubts.append((study, "no trial beat the unfiltered reference"))
        return [(study, f"In {study}, {doubt}.") for study, doubt in doubts]

    def verdict(self, study: str) -> tuple[str, str]:
        """Whether the winner held on the held-out images, and if undecided, how many it takes."""
        findings = self.findings
        checks = {d.score: d for to, d in self.checks(study) if to == findings.baseline}
        if self.winner(study)["reference"] == findings.baseline:
            return "no gain", ""
        if not checks:
            return "not confirmed", ""
        claims = [(checks[s], margin) for s, margin in findings.margins.items() if s in checks]
        verdicts = {difference.verdict(margin) for difference, margin in claims}
        if "fails" in verdicts or study in dict(self.doubts):
            return "did not hold", ""
        if verdicts == {"holds"}:
            return "held", ""
        undecided = [claim for claim in claims if claim[0].verdict(claim[1]) == "undecided"]
        hardest = sorted(undecided, key=lambda claim: claim[0].images_needed(claim[1]))[-1:]
        return "undecided", "".join(difference.to_decide(margin) for difference, margin in hardest)

    def winner(self, study: str) -> pd.Series:
        """Its row of `trials`."""
        trials = self.trials_of(study)
        return trials[trials["number"] == self.findings.winners[study]].iloc[0]

    def trials_of(self, study: str) -> pd.DataFrame:
        return self.trials[self.trials["study"] == self._known(study)]

    def described(self, study: str) -> str:
        """The winner, by the searched settings that it used."""
        winner = self.winner(study)
        used = {key: winner[key] for key in self.space(study) if pd.notna(winner[key])}
        return winner["reference"] or overrides_text(used) or "the fit"

    @cached_property
    def contents(self) -> Contents:
        """What its page shows."""
        from nfcds.results.sweep_report import trials_report

        return Contents(trials_report(self))

    @cached_property
    def confirmed(self) -> Contents:
        """The winners beside their references, for the paper's table."""
        from nfcds.results.sweep_report import winners_report

        return Contents(winners_report(self))

    def figures(self, study: str | None = None) -> dict[str, Figure]:
        """By name, for one study: by default the first."""
        place = self.studies.index(self._known(study)) if study else 0
        return {figure.name: figure for figure in self.contents.charts[place]}

    def figure(self, study: str | None = None) -> Figure | None:
        """The PSNR–LPIPS plane, with the front and the winner."""
        return next(iter(self.figures(study).values()), None)

    def checks(self, study: str) -> list[tuple[str, Difference]]:
        """The winner minus each reference, by score."""
        lines = self.confirmation[self.confirmation["study"] == study].to_dict("records")
        keys = ("score", "mean", "low", "high", "images")
        return [(line["reference"], Difference(*(line[key] for key in keys))) for line in lines]

    def _known(self, study: str) -> str:
        require(study in self.studies, f"no study {study}: {suggest(study, self.studies)}")
        return study

    def _loses(self, worse: pd.DataFrame) -> pd.Series:
        """Against the values that a user would have anyway, in the score that chose the winner."""
        deciding = list(self.findings.margins)[:1]
        return (worse["reference"] == "built-in") & worse["score"].isin(deciding)

    def _winner(self, study: str) -> dict[str, str]:
        winner, baseline = self.winner(study), self.findings.baseline
        row = {"study": study, "recipe": winner["recipe"], "winner": self.described(study)}
        row |= {self.titles[score]: number(winner[score], score) for score in FRONT}
        found = {d.score: f"{d}: {d.reading()}" for to, d in self.checks(study) if to == baseline}
        held = self.findings.held_out
        missing = "not confirmed: add sweep.confirm=true" if held else "too few images to tell"
        row |= {
            f"held-out {self.titles[s]} against {baseline}": found.get(s, missing) for s in FRONT
        }
        return row | dict(zip(("verdict", "to decide"), self.verdict(study), strict=True))
