"""A study's trials in Optuna's storage, and Optuna's advice on the next one."""

import logging
import math
import random
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import optuna
from filelock import FileLock
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.storages.journal import JournalFileBackend
from optuna.trial import TrialState

from nfcds.runs.overrides import Layer
from nfcds.studies.choosing import Scores, Trial
from nfcds.studies.space import BUILT_IN, Dimension, Study, values_of
from nfcds.studies.statistics import HIGHER_IS_BETTER
from nfcds.studies.storage import Journal, Postgres, Storage

optuna.logging.set_verbosity(logging.ERROR)
warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)

ADVICE_ATTEMPTS = 3  # before a random point takes the place of one that has been tried


def connect(storage: Storage) -> optuna.storages.BaseStorage:
    """Call it during a turn: two first connections would both create the tables."""
    if isinstance(storage, Journal):
        lock: Any = FileLock(storage.path.with_suffix(".write"))  # Optuna's outlives a kill by 30 s
        return optuna.storages.JournalStorage(JournalFileBackend(str(storage.path), lock))
    assert isinstance(storage, Postgres)
    return optuna.storages.RDBStorage(
        storage.url.render_as_string(hide_password=False), engine_kwargs={"pool_pre_ping": True}
    )


class Ledger:
    """Each trial is stored whole when it is taken on, with the token of the command that runs it.

    A running trial whose command has died is taken over under the same number, so none is lost,
    repeated or left running.
    """

    def __init__(self, backend: optuna.storages.BaseStorage, study: Study, key: str) -> None:
        self.study, self._backend = study, backend
        self.search = study.settings().run.sweep
        front = self.search.objective == "front"
        self._objectives: list[str] = ["psnr", "lpips"] if front else [self.search.objective]
        self._directions: Any = [
            "maximize" if HIGHER_IS_BETTER[s] else "minimize" for s in self._objectives
        ]
        self._space = {key: _distribution(dimension) for key, dimension in study.space.items()}
        self._stored = optuna.create_study(
            storage=backend,
            study_name=f"{study.name} [{key}]",
            directions=self._directions,
            load_if_exists=True,
        )
        if self._stored.metric_names is None:
            self._stored.set_metric_names(self._objectives)
        self._id = backend.get_study_id_from_name(self._stored.study_name)

    @property
    def budget(self) -> int:
        """`sweep.trials`, unless the space has fewer points."""
        points = math.prod(dimension.size for dimension in self.study.space.values())
        others = len(self.study.references) - bool(self._built_in_point())
        return int(min(self.search.trials, points + others))

    def trials(self) -> list[Trial]:
        return [
            Trial(t.number, t.state.name, t.params, *self._attributes(t.user_attrs))
            for t in self._stored.get_trials(deepcopy=False)
        ]

    def owners(self) -> dict[int, int]:
        """The token of each running trial."""
        running = self._stored.get_trials(deepcopy=False, states=[TrialState.RUNNING])
        return {trial.number: trial.user_attrs["owner"] for trial in running}

    def take(self, storage: Storage) -> Trial | None:
        """A trial for the caller to run, if any is left. Call it during a turn."""
        trials = self.trials()
        for number, owner in self.owners().items():
            if not storage.alive(owner):
                self._annotate(number, owner=storage.token)
                return trials[number]
        if len(trials) >= self.budget:
            return None

        reference = "".join(self.study.references[len(trials) : len(trials) + 1])
        if reference:
            point = self._built_in_point() if len(trials) == 0 else {}
        else:
            point = self._advice(trials)
        attributes = {"owner": storage.token, "reference": reference}
        self._stored.add_trial(self._frozen(TrialState.RUNNING, point, user_attrs=attributes))
        return Trial(len(trials), "RUNNING", point, reference)

    def finish(self, trial: Trial, state: str, scores: Scores, note: str = "") -> None:
        self._annotate(trial.number, scores=scores, note=note)
        values = (
            [float(np.mean(scores[s])) for s in self._objectives] if state == "COMPLETE" else None
        )
        self._stored.tell(trial.number, values, TrialState[state], skip_if_finished=True)

    def recall(self, key: str) -> Any:
        return self._stored.user_attrs.get(key)

    def remember(self, key: str, value: Any) -> None:
        self._stored.set_user_attr(key, value)

    def delete(self) -> None:
        self._backend.delete_study(self._id)

    def importances(self, score: str) -> dict[str, float]:
        """How much each setting decides whether a trial is among the best in `score`."""
        trials = [t for t in self.trials() if t.state == "COMPLETE" and t.params]
        trials = [trial for trial in trials if math.isfinite(trial.merit(score))]
        if len(trials) < 3:
            return {}
        scratch = optuna.create_study(direction="maximize")
        for trial in trials:
            scratch.add_trial(
                self._frozen(TrialState.COMPLETE, trial.params, value=trial.merit(score))
            )
        best_share = float(np.clip(6 / len(trials), 0.1, 0.5))  # one or two trials would be chance
        with warnings.catch_warnings(action="ignore"):
            evaluator = optuna.importance.PedAnovaImportanceEvaluator(target_quantile=best_share)
            return optuna.importance.get_param_importances(scratch, evaluator=evaluator)

    def _advice(self, trials: Sequence[Trial]) -> Layer:
        """A new point. It is asked of a copy of the study, where a repeat can be turned down."""
        tried = [trial.params for trial in trials]
        seeds = random.Random(f"{self.search.sampler_seed} {self.study.name} {len(trials)}")
        kind = (
            optuna.samplers.GPSampler if self.search.sampler == "gp" else optuna.samplers.TPESampler
        )
        sampler = kind(seed=seeds.getrandbits(32), n_startup_trials=len(self._space) + 3)
        scratch = optuna.create_study(directions=self._directions, sampler=sampler)
        for trial in (trial for trial in trials if trial.params and trial.state != "FAIL"):
            values = self._estimates(trial, trials) if trial.state != "RUNNING" else None
            state = TrialState.COMPLETE if values else TrialState.RUNNING
            scratch.add_trial(self._frozen(state, trial.params, values=values))

        attempts = 0
        while True:
            with warnings.catch_warnings(action="ignore"):
                asked = scratch.ask(self._space).params
            point = {key: _tidy(value, self.study.space[key]) for key, value in asked.items()}
            if point not in tried:
                return point
            if (attempts := attempts + 1) == ADVICE_ATTEMPTS:
                scratch.sampler = optuna.samplers.RandomSampler(seeds.getrandbits(32))

    def _estimates(self, trial: Trial, trials: Sequence[Trial]) -> list[float]:
        """The objectives. A pruned trial's are carried to all images by pairing with the best."""
        if trial.state == "COMPLETE":
            return [trial.mean(score) for score in self._objectives]
        (score,) = self._objectives
        best = max((t for t in trials if t.state == "COMPLETE"), key=lambda t: t.merit(score))
        seen = best.scores[score][: len(trial.scores[score])]
        return [best.mean(score) + trial.mean(score) - float(np.mean(seen))]

    def _built_in_point(self) -> Layer:
        """The built-in values, if they lie in the space: the sampler can then learn from them."""
        values = values_of(self.study.reference(BUILT_IN))
        with suppress(KeyError, ValueError, TypeError):
            return self._frozen(
                TrialState.RUNNING, {key: values[key] for key in self._space}
            ).params
        return {}

    def _frozen(self, state: TrialState, point: Layer, **more: Any) -> optuna.trial.FrozenTrial:
        distributions = {key: self._space[key] for key in point}
        return optuna.trial.create_trial(
            state=state, params=point, distributions=distributions, **more
        )

    def _annotate(self, number: int, **attributes: Any) -> None:
        trial_id = self._backend.get_trial_id_from_study_id_trial_number(self._id, number)
        for key, value in attributes.items():
            self._backend.set_trial_user_attr(trial_id, key, value)

    @staticmethod
    def _attributes(stored: dict[str, Any]) -> tuple[str, Scores, str]:
        return stored["reference"], stored.get("scores", {}), stored.get("note", "")


def _distribution(dimension: Dimension) -> BaseDistribution:
    low, high = dimension.low, dimension.high
    if dimension.choices:
        return CategoricalDistribution(dimension.choices)
    if dimension.whole:
        return IntDistribution(round(low), round(high), dimension.log, round(dimension.step or 1))
    return FloatDistribution(low, high, dimension.log, dimension.step)


def _tidy(value: Any, dimension: Dimension) -> Any:
    """Four digits, so that what a table prints is what was run."""
    if dimension.choices or dimension.whole:
        return value
    digits = 12 if dimension.step or dimension.high - dimension.low < abs(value) / 10 else 4
    return min(max(float(f"{value:.{digits}g}"), dimension.low), dimension.high)
