"""From finished trials to a winner."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from nfcds.config.overrides import Overrides
from nfcds.config.run_settings import Search
from nfcds.config.spec import Spec
from nfcds.metrics.scores import SCORES
from nfcds.tuning.study import BUILT_IN, UNFILTERED, Study

Scores = dict[str, list[float]]
"""For each score, a value per image."""


@dataclass(frozen=True)
class Trial:
    number: int
    state: str
    params: Overrides
    reference: str = ""
    scores: Scores = field(default_factory=dict)
    note: str = ""

    def mean(self, score: str) -> float:
        return float(np.mean(self.scores.get(score) or np.nan))

    def merit(self, score: str) -> float:
        return self.mean(score) if SCORES[score].higher_is_better else -self.mean(score)

    def spec(self, study: Study) -> Spec:
        return study.reference(self.reference) if self.reference else study.spec(self.params)

    def used(self, study: Study) -> Overrides:
        """The searched settings that its recipe has. Another option's are left out."""
        values = self.spec(study).values
        return {key: self.params.get(key, values[key]) for key in study.space if key in values}


def rule_of(search: Search) -> str:
    if search.rule != "auto":
        return search.rule
    return "psnr_within" if search.objective == "front" else search.objective


def rule_text(search: Search) -> str:
    if search.rule == "balance":
        return f"the lowest LPIPS − {search.balance:g} × PSNR"
    if (rule := rule_of(search)) != "psnr_within":
        return f"the best {SCORES[rule].title}"
    return f"the highest PSNR whose LPIPS is {_bound(search)}"


def margins(search: Search) -> dict[str, float]:
    """What the rule claims of the winner: by score, how much worse than the baseline it may be."""
    rule = rule_of(search)
    if rule == "balance":
        return {"psnr": 0.1, "lpips": 0}
    return {"psnr": 0, "lpips": search.tolerance} if rule == "psnr_within" else {rule: 0}


def choose(
    trials: Sequence[Trial], search: Search, references: Sequence[str] = (BUILT_IN, UNFILTERED)
) -> Trial | None:
    """The winner, among the searched points and these references."""
    candidates = [t for t in trials if t.state == "COMPLETE" and t.reference in ("", *references)]
    score = rule_of(search)
    if score == "balance":
        merits = {t.number: search.balance * t.mean("psnr") - t.mean("lpips") for t in candidates}
        return max(candidates, key=lambda trial: merits[trial.number], default=None)
    if score == "psnr_within":
        within = [t for t in candidates if t.mean("lpips") <= _limit(trials, search)]
        candidates, score = (within, "psnr") if within else (candidates, "lpips")
    return max(candidates, key=lambda trial: trial.merit(score), default=None)


def miss(winner: Trial, trials: Sequence[Trial], search: Search) -> str:
    """Why the winner is not what the rule asks for, if it is not."""
    if rule_of(search) != "psnr_within" or winner.mean("lpips") <= _limit(trials, search):
        return ""
    return f"no trial's LPIPS was {_bound(search)}, so the lowest stands in for a winner"


def _limit(trials: Sequence[Trial], search: Search) -> float:
    baseline = (t for t in trials if t.reference == search.baseline and t.state == "COMPLETE")
    return next((trial.mean("lpips") + search.tolerance for trial in baseline), -np.inf)


def _bound(search: Search) -> str:
    gap = abs(search.tolerance)
    side = f"at least {gap:g} below" if search.tolerance < 0 else f"at most {gap:g} above"
    return f"{side} that of the {search.baseline} reference"
