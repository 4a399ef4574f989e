"""What a sweep's worker does: trials first, then each study's confirmation."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nfcds.config.spec import Spec
from nfcds.data.datasets import Source
from nfcds.errors import DivergedError
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.processes import Line
from nfcds.execution.protocol import mean_scores
from nfcds.metrics.scores import SCORES
from nfcds.tuning import advice
from nfcds.tuning.choosing import Scores, Trial, choose
from nfcds.tuning.descent import Descent, descent_work
from nfcds.tuning.keeping import Keeper
from nfcds.tuning.storage import Storage
from nfcds.tuning.study import Study
from nfcds.tuning.trials import TrialLog, open_logs

FIRST_LOOK = 4  # the fewest images on which Wilcoxon's test can reach p < 0.1


@dataclass(frozen=True)
class Worker:
    studies: Sequence[Study]
    storage: Storage
    key: str
    searched: Sequence[Source]
    held_out: Sequence[Source]
    keeper: Keeper
    auto_precision: str
    fitted_on: Sequence[Source]
    """A descent draws on these. Its trials are scored on the first few, which are `searched`."""

    def __call__(self, engine: Engine, line: Line) -> Iterator[None]:
        engine.auto_precision = self.auto_precision
        with advice.quietly():
            yield from self._work(engine, line)

    def _work(self, engine: Engine, line: Line) -> Iterator[None]:
        """Tells (study index, trial) as trials finish.

        A worker with nothing to take waits for the others, so as to take over from any that dies.
        """
        logs = open_logs(self.storage, self.studies, self.key)
        while True:
            for index, log in enumerate(logs):
                while trial := self._take_trial(log):
                    pictures: dict[str, Any] = {}
                    self._run_trial(engine, log, trial, pictures)
                    self.keeper.keep(log, log.trials()[trial.number], pictures)
                    line.tell((index, log.trials()[trial.number]))
                    yield
                while trial := self._take_confirmation(log):
                    self._confirm(engine, log, trial)
                    yield
            if not any(map(self.work_left, logs)):
                return
            time.sleep(0.5)

    def work_left(self, log: TrialLog) -> int:
        """Roughly, in calls of the network on one tile."""
        study, trials = log.study, log.trials()
        left = max(0, log.budget - len(trials)) + len(log.owners())
        checks = len(study.references) + 1 if left else len(self._unconfirmed(log))
        checks *= log.search.confirm is not False
        spec = study.base
        done = len((log.recall("descent") or {}).get("history", ()))
        descent = descent_work(spec, self.fitted_on, done) if study.descends and left else 0
        return descent + left * _work(spec, self.searched) + checks * _work(spec, self.held_out)

    def _take_trial(self, log: TrialLog) -> Trial | None:
        with self.storage.turn():
            return log.take(self.storage)

    def _run_trial(
        self, engine: Engine, log: TrialLog, trial: Trial, pictures: dict[str, Any]
    ) -> None:
        score, count = log.search.objective, len(self.searched)
        prunable = score != "front" and not trial.reference and not log.study.descends
        looks = range(0, count, max(FIRST_LOOK, count // 8) if prunable else count)
        scores: Scores = {name: [] for name in SCORES}
        try:
            if log.study.descends and not trial.reference:
                descent = Descent(engine, log.study.base, self.fitted_on)
                save = partial(log.remember, "descent")
                trial = log.fitted(trial, descent.run(log.recall("descent"), save))
            spec, camera = trial.spec(log.study), self.keeper.camera(log, trial, pictures)
            for first in looks:
                if first and advice.hopeless(scores[score], score, log.trials()):
                    engine.on_tiles(_work(spec, self.searched[first:]))  # for the time left
                    return log.finish(trial, "PRUNED", scores)
                part = mean_scores(engine, spec, self.searched[first : first + looks.step], camera)
                scores = {name: scores[name] + part[name] for name in SCORES}
                if score != "front":
                    log.report(trial, scores[score])
        except DivergedError as error:
            return log.finish(trial, "FAIL", {}, str(error))
        log.finish(trial, "COMPLETE", scores)

    def _unconfirmed(self, log: TrialLog) -> list[Trial]:
        """The winner and the references, where they have no held-out scores yet.

        Choosing again from the same trials samples nothing, unless `sweep.confirm=true`.
        """
        trials, confirm = log.trials(), log.search.confirm
        if not (confirm and self.held_out) or log.owners() or len(trials) < log.budget:
            return []
        plan = log.recall("confirmation")
        if confirm is True or not plan or plan["trials"] != len(trials):
            winner = choose(trials, log.search)
            wanted = [t for t in trials if t is winner or (t.reference and t.state == "COMPLETE")]
            plan = {"trials": len(trials), "numbers": [trial.number for trial in wanted]}
            if plan != log.recall("confirmation"):
                log.remember("confirmation", plan)
        return [trials[n] for n in plan["numbers"] if not log.held_out(trials[n])]

    def _take_confirmation(self, log: TrialLog) -> Trial | None:
        with self.storage.turn():
            for trial in self._unconfirmed(log):
                owner = log.recall(f"confirming/{trial.number}")
                if owner is None or not self.storage.alive(owner):
                    log.remember(f"confirming/{trial.number}", self.storage.token)
                    return trial
        return None

    def _confirm(self, engine: Engine, log: TrialLog, trial: Trial) -> None:
        pictures: dict[str, Any] = {}
        try:
            camera = self.keeper.camera(log, trial, pictures)
            scores = mean_scores(engine, trial.spec(log.study), self.held_out, camera)
        except DivergedError:
            scores = {name: [np.nan] * len(self.held_out) for name in SCORES}
        log.remember(f"held_out/{trial.number}", scores)
        self.keeper.keep(log, trial, pictures)


def _work(spec: Spec, sources: Sequence[Source]) -> int:
    return Workload.of(spec).work(sources) * spec.sweep.seeds
