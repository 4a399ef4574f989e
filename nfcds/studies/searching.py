"""What a sweep's worker does: trials first, then each study's confirmation."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nfcds.errors import DivergedError
from nfcds.runs.engine import Engine, batches, tiles
from nfcds.runs.images import Source
from nfcds.runs.protocol import evaluate_batch
from nfcds.runs.scores import SCORES
from nfcds.runs.settings import Settings
from nfcds.studies.choosing import Scores, Trial, choose
from nfcds.studies.ledger import Ledger, connect
from nfcds.studies.space import Study
from nfcds.studies.statistics import clearly_worse
from nfcds.studies.storage import Storage
from nfcds.studies.workers import Emit

FIRST_LOOK = 4  # the fewest images on which Wilcoxon's test can reach p < 0.1


@dataclass(frozen=True)
class Worker:
    studies: Sequence[Study]
    storage: Storage
    key: str
    searched: Sequence[Source]
    held_out: Sequence[Source]

    def ledgers(self) -> list[Ledger]:
        with self.storage.turn():
            backend = connect(self.storage)
            return [Ledger(backend, study, self.key) for study in self.studies]

    def __call__(self, engine: Engine, emit: Emit) -> None:
        """Emits (study index, trial) as trials finish.

        A worker with nothing to take waits for the others, so as to take over from any that dies.
        """
        ledgers = self.ledgers()
        while True:
            for index, ledger in enumerate(ledgers):
                while trial := self._take_trial(ledger):
                    self._run_trial(engine, ledger, trial)
                    emit((index, ledger.trials()[trial.number]))
                while trial := self._take_confirmation(ledger):
                    self._confirm(engine, ledger, trial)
            if not any(map(self.work_left, ledgers)):
                return
            time.sleep(0.5)

    def work_left(self, ledger: Ledger) -> int:
        """Roughly, in calls of the network on one tile."""
        study, trials = ledger.study, ledger.trials()
        left = max(0, ledger.budget - len(trials)) + len(ledger.owners())
        checks = len(study.references) + 1 if left else len(self._unconfirmed(ledger))
        checks *= ledger.search.confirm is not False
        settings = study.settings()
        return left * _work(settings, self.searched) + checks * _work(settings, self.held_out)

    def _take_trial(self, ledger: Ledger) -> Trial | None:
        with self.storage.turn():
            return ledger.take(self.storage)

    def _run_trial(self, engine: Engine, ledger: Ledger, trial: Trial) -> None:
        score, count = ledger.search.objective, len(self.searched)
        prunable = score != "front" and not trial.reference
        looks = range(0, count, max(FIRST_LOOK, count // 8) if prunable else count)
        scores: Scores = {name: [] for name in SCORES}
        try:
            settings = trial.settings(ledger.study)
            for first in looks:
                if first and _hopeless(scores[score], score, ledger.trials()):
                    engine.on_tiles(_work(settings, self.searched[first:]))  # for the time left
                    return ledger.finish(trial, "PRUNED", scores)
                part = score_images(engine, settings, self.searched[first : first + looks.step])
                scores = {name: scores[name] + part[name] for name in SCORES}
        except DivergedError as error:
            return ledger.finish(trial, "FAIL", {}, str(error))
        ledger.finish(trial, "COMPLETE", scores)

    def _unconfirmed(self, ledger: Ledger) -> list[Trial]:
        """The winner and the references, where they have no held-out scores yet.

        Choosing again from the same trials samples nothing, unless `sweep.confirm=true`.
        """
        trials, confirm = ledger.trials(), ledger.search.confirm
        if not (confirm and self.held_out) or ledger.owners() or len(trials) < ledger.budget:
            return []
        plan = ledger.recall("confirmation")
        if confirm is True or not plan or plan["trials"] != len(trials):
            winner = choose(ledger.study, trials, ledger.search)
            wanted = [t for t in trials if t is winner or (t.reference and t.state == "COMPLETE")]
            plan = {"trials": len(trials), "numbers": [trial.number for trial in wanted]}
            if plan != ledger.recall("confirmation"):
                ledger.remember("confirmation", plan)
        return [trials[n] for n in plan["numbers"] if held_out_scores(ledger, trials[n]) is None]

    def _take_confirmation(self, ledger: Ledger) -> Trial | None:
        with self.storage.turn():
            for trial in self._unconfirmed(ledger):
                owner = ledger.recall(f"confirming/{trial.number}")
                if owner is None or not self.storage.alive(owner):
                    ledger.remember(f"confirming/{trial.number}", self.storage.token)
                    return trial
        return None

    def _confirm(self, engine: Engine, ledger: Ledger, trial: Trial) -> None:
        try:
            scores = score_images(engine, trial.settings(ledger.study), self.held_out)
        except DivergedError:
            scores = {name: [np.nan] * len(self.held_out) for name in SCORES}
        ledger.remember(f"held_out/{trial.number}", scores)


def held_out_scores(ledger: Ledger, trial: Trial) -> Scores | None:
    return ledger.recall(f"held_out/{trial.number}")


def score_images(engine: Engine, settings: Settings, sources: Sequence[Source]) -> Scores:
    """Each image's scores, averaged over `sweep.seeds` seeds."""

    def rows(seeded: Settings) -> Iterator[tuple[str, list[float]]]:
        room = engine.prior(seeded).batch_size
        for planned in batches(sources, room, lambda source: tiles(seeded, source)):
            batch = [(source, source.read()) for source in planned]
            outcomes = engine.within_memory(
                lambda part: evaluate_batch(engine, seeded, part), batch
            )
            for source, outcome in zip(planned, outcomes, strict=True):
                yield source.name, [outcome.row[name] for name in SCORES]

    seeds = range(settings.run.seed, settings.run.seed + settings.run.sweep.seeds)
    by_seed = [dict(rows(settings.with_seed(seed))) for seed in seeds]
    means = np.mean([[found[source.name] for source in sources] for found in by_seed], axis=0)
    return dict(zip(SCORES, means.T.tolist(), strict=True))


def _work(settings: Settings, sources: Sequence[Source]) -> int:
    per_call = sum(tiles(settings, source) for source in sources)
    return per_call * max(1, settings.recipe.calls) * settings.run.sweep.seeds


def _hopeless(so_far: list[float], score: str, trials: Sequence[Trial]) -> bool:
    complete = [trial for trial in trials if trial.state == "COMPLETE"]
    best = max(complete, key=lambda trial: trial.merit(score), default=None)
    return best is not None and clearly_worse(score, so_far, best.scores[score][: len(so_far)])
