"""What Optuna makes of a study's trials: the next point, pruning, the front and importances.

Each is asked of a copy in memory, where a repeated point can be turned down and any score can be
the objective.
"""

import math
import random
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import FrozenTrial, TrialState

from nfcds.config.overrides import Overrides
from nfcds.config.run_settings import Search
from nfcds.execution.surroundings import quiet
from nfcds.results.front import FRONT, directions, on_front
from nfcds.tuning.choosing import Trial
from nfcds.tuning.space import Dimension
from nfcds.tuning.study import Study

ATTEMPTS = 3  # before a random point takes the place of one that has been tried


@contextmanager
def quietly() -> Iterator[None]:
    with quiet("optuna"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)
        yield


def objectives(search: Search) -> list[str]:
    return list(FRONT) if search.objective == "front" else [search.objective]


def frozen(
    space: Mapping[str, Dimension], state: TrialState, point: Overrides, **more: Any
) -> FrozenTrial:
    distributions = {key: _distribution(space[key]) for key in point}
    return optuna.trial.create_trial(state=state, params=point, distributions=distributions, **more)


def next_point(study: Study, trials: Sequence[Trial]) -> Overrides:
    search, space = study.base.sweep, study.space
    seeds = random.Random(f"{search.sampler_seed} {study.name} {len(trials)}")
    kind = optuna.samplers.GPSampler if search.sampler == "gp" else optuna.samplers.TPESampler
    sampler = kind(seed=seeds.getrandbits(32), n_startup_trials=len(space) + 3)
    copy = optuna.create_study(directions=directions(objectives(search)), sampler=sampler)
    for trial in (trial for trial in trials if trial.params and trial.state != "FAIL"):
        values = _estimates(trial, trials, objectives(search)) if trial.state != "RUNNING" else None
        state = TrialState.COMPLETE if values else TrialState.RUNNING
        copy.add_trial(frozen(space, state, trial.params, values=values))

    tried, attempts = [trial.params for trial in trials], 0
    while True:
        with warnings.catch_warnings(action="ignore"):
            asked = copy.ask({key: _distribution(each) for key, each in space.items()}).params
        point = {key: space[key].tidy(value) for key, value in asked.items()}
        if point not in tried:
            return point
        if (attempts := attempts + 1) == ATTEMPTS:
            copy.sampler = optuna.samplers.RandomSampler(seeds.getrandbits(32))


def hopeless(so_far: Sequence[float], score: str, trials: Sequence[Trial]) -> bool:
    """Whether Wilcoxon's test finds these first scores worse than the best trial's, at p < 0.1."""
    if not (best := _best(trials, score)):
        return False
    copy, seen = optuna.create_study(directions=directions([score])), best.scores[score]
    paired = dict(enumerate(seen[: len(so_far)]))
    copy.add_trial(optuna.trial.create_trial(value=best.mean(score), intermediate_values=paired))
    running = frozen({}, TrialState.RUNNING, {}, intermediate_values=dict(enumerate(so_far)))
    with warnings.catch_warnings(action="ignore"):
        return optuna.pruners.WilcoxonPruner(p_threshold=0.1).prune(copy, running)


def front(trials: Sequence[Trial]) -> list[Trial]:
    """The trials that no other beats in both PSNR and LPIPS."""
    complete = [trial for trial in trials if trial.state == "COMPLETE"]
    return [complete[i] for i in on_front([list(map(trial.mean, FRONT)) for trial in complete])]


def importances(study: Study, trials: Sequence[Trial], score: str) -> dict[str, float]:
    """How much each setting decides whether a trial is among the best in `score`."""
    done = [
        t for t in trials if t.state == "COMPLETE" and t.params and math.isfinite(t.merit(score))
    ]
    if len(done) < 3:
        return {}
    copy = optuna.create_study(direction="maximize")
    copy.add_trials(
        frozen(study.space, TrialState.COMPLETE, t.params, value=t.merit(score)) for t in done
    )
    best_share = float(np.clip(6 / len(done), 0.1, 0.5))  # one or two trials would be chance
    with warnings.catch_warnings(action="ignore"):
        evaluator = optuna.importance.PedAnovaImportanceEvaluator(target_quantile=best_share)
        return optuna.importance.get_param_importances(copy, evaluator=evaluator)


def _best(trials: Sequence[Trial], score: str) -> Trial | None:
    complete = (trial for trial in trials if trial.state == "COMPLETE")
    return max(complete, key=lambda trial: trial.merit(score), default=None)


def _estimates(trial: Trial, trials: Sequence[Trial], scores: Sequence[str]) -> list[float]:
    """The objectives. A pruned trial's are carried to all images by pairing with the best."""
    if trial.state == "COMPLETE" or not (best := _best(trials, scores[0])):
        return [trial.mean(score) for score in scores]
    (score,) = scores
    seen = best.scores[score][: len(trial.scores[score])]
    return [best.mean(score) + trial.mean(score) - float(np.mean(seen))]


def _distribution(dimension: Dimension) -> BaseDistribution:
    low, high = dimension.low, dimension.high
    if dimension.choices:
        return CategoricalDistribution(dimension.choices)
    if dimension.whole:
        return IntDistribution(round(low), round(high), dimension.log, round(dimension.step or 1))
    return FloatDistribution(low, high, dimension.log, dimension.step)
