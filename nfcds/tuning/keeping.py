"""What a sweep's folder keeps of each trial for its page: scores per image, and pictures."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from nfcds.config.spec import Spec
from nfcds.data.datasets import Source
from nfcds.data.pictures import png
from nfcds.digests import digest
from nfcds.execution.protocol import Outcome
from nfcds.metrics.spectra import error_spectrum
from nfcds.results.run import problem_of
from nfcds.runs.findings import KeptTrial, trial_key
from nfcds.runs.folder import RunFolder
from nfcds.tuning.choosing import Scores, Trial
from nfcds.tuning.trials import TrialLog

PICTURED = 4  # of the searched images, in every trial; a confirmation keeps all of its own


@dataclass(frozen=True)
class Keeper:
    """`shared` is whether other commands may be writing in the folder, as with a database."""

    folder: RunFolder
    studies: Sequence[str]
    searched: Sequence[str]
    held_out: Sequence[str]
    shared: bool

    def turn(self) -> AbstractContextManager[None]:
        return self.folder.locked(wait=True) if self.shared else nullcontext()

    def camera(
        self, log: TrialLog, trial: Trial, found: dict[str, Any]
    ) -> Callable[[Source, Outcome], None]:
        """Saves the pictures that it is given, and puts their scores in `found`."""
        wanted, key = {*self.searched[:PICTURED], *self.held_out}, self._key(log, trial)
        degraded = f"trials/degraded/{_problem(trial.spec(log.study))}"

        def save(source: Source, outcome: Outcome) -> None:
            if source.name in wanted:
                given = {"trials/reference": outcome.reference, degraded: outcome.degraded}
                self._write(source.name, given | {key: outcome.restored})
                spectrum = error_spectrum(outcome.restored, outcome.reference)
                found[source.name] = outcome.row | {"spectrum": spectrum}

        return save

    def keep(self, log: TrialLog, trial: Trial, pictures: Mapping[str, Any]) -> None:
        """With the pictures that it already has."""
        key, spec = self._key(log, trial), trial.spec(log.study)
        kept = KeptTrial(
            number=trial.number,
            state=trial.state,
            reference=trial.reference,
            note=trial.note,
            used=trial.used(log.study),
            calls=spec.calls,
            scores=_by_name(trial.scores, self.searched),
            held_out=_by_name(log.held_out(trial), self.held_out),
            problem=_problem(spec),
        )
        with self.turn():
            kept.pictures = (self.folder.recall(key) or {}).get("pictures", {}) | dict(pictures)
            self.folder.remember(key, kept.model_dump())

    def catch_up(self, log: TrialLog) -> None:
        """Keeps the trials that were run from another folder, or by a command that was killed."""
        for trial in (trial for trial in log.trials() if trial.state != "RUNNING"):
            stored = self.folder.recall(self._key(log, trial))
            if not stored or bool(stored["held_out"]) != bool(log.held_out(trial)):
                self.keep(log, trial, {})

    def _key(self, log: TrialLog, trial: Trial) -> str:
        return trial_key(self.studies.index(log.study.name), trial.number)

    def _write(self, image: str, pictures: Mapping[str, Tensor]) -> None:
        with self.turn():
            for name, picture in ((f"{k}/{image}.png", v) for k, v in pictures.items()):
                if not self.folder.has(name):
                    self.folder.write(name, png(picture))


def _problem(spec: Spec) -> str:
    return digest(problem_of(spec.values), 6)


def _by_name(scores: Scores, names: Sequence[str]) -> dict[str, dict[str, float]]:
    return {score: dict(zip(names, values, strict=False)) for score, values in scores.items()}
