"""The front between fidelity and perceptual quality."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from nfcds.execution.surroundings import quiet
from nfcds.metrics.scores import SCORES

FRONT = ("psnr", "lpips")


def directions(scores: Iterable[str]) -> Any:
    """As Optuna names them."""
    return ["maximize" if SCORES[score].higher_is_better else "minimize" for score in scores]


def on_front(points: Sequence[Sequence[float]]) -> list[int]:
    """The places of the points, in the scores of `FRONT`, that no other beats in both."""
    import optuna

    scored = [i for i, point in enumerate(points) if not math.isnan(sum(point))]
    with quiet("optuna"):
        study = optuna.create_study(directions=directions(FRONT))
        study.add_trials(optuna.trial.create_trial(values=points[i]) for i in scored)
        return [scored[best.number] for best in study.best_trials]
