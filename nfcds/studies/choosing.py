"""From finished trials to a winner, and from winners to a preset."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nfcds.recipes.recipe import GROUPS
from nfcds.runs.folder import FORMAT_VERSION
from nfcds.runs.overrides import Layer, merge
from nfcds.runs.settings import Search, Settings, resolve
from nfcds.studies.space import BUILT_IN, UNFILTERED, Study, values_of
from nfcds.studies.statistics import HIGHER_IS_BETTER

Scores = dict[str, list[float]]
"""For each score, a value per image."""


@dataclass(frozen=True)
class Trial:
    number: int
    state: str
    params: Layer
    reference: str = ""
    scores: Scores = field(default_factory=dict)
    note: str = ""

    def mean(self, score: str) -> float:
        return float(np.mean(self.scores.get(score) or np.nan))

    def merit(self, score: str) -> float:
        return self.mean(score) if HIGHER_IS_BETTER[score] else -self.mean(score)

    def settings(self, study: Study) -> Settings:
        return study.reference(self.reference) if self.reference else study.settings(self.params)


def rule_of(search: Search) -> str:
    if search.rule != "auto":
        return search.rule
    return "psnr_within" if search.objective == "front" else search.objective


def rule_text(search: Search) -> str:
    if (rule := rule_of(search)) != "psnr_within":
        return f"the best {rule.upper()}"
    gap = abs(search.tolerance)
    bound = f"at least {gap:g} below" if search.tolerance < 0 else f"at most {gap:g} above"
    return f"the highest PSNR whose LPIPS is {bound} that of the {search.baseline} reference"


def front(trials: Sequence[Trial]) -> list[Trial]:
    """The trials that no other beats in both PSNR and LPIPS, by rising LPIPS."""
    best: list[Trial] = []
    complete = (trial for trial in trials if trial.state == "COMPLETE")
    for trial in sorted(complete, key=lambda trial: (trial.mean("lpips"), -trial.mean("psnr"))):
        if not best or trial.mean("psnr") > best[-1].mean("psnr"):
            best.append(trial)
    return best


def choose(study: Study, trials: Sequence[Trial], search: Search) -> Trial | None:
    """The winner. The unfiltered method can win wherever a preset can switch the filter off."""
    complete = [trial for trial in trials if trial.state == "COMPLETE"]
    switchable = "filter.since" in values_of(study.settings()) or BUILT_IN not in study.references
    allowed = ("", BUILT_IN, UNFILTERED) if switchable else ("", BUILT_IN)
    candidates = [trial for trial in complete if trial.reference in allowed]

    score = rule_of(search)
    if score == "psnr_within":
        baseline = [trial.mean("lpips") for trial in complete if trial.reference == search.baseline]
        limit = baseline[0] + search.tolerance if baseline else -np.inf
        within = [trial for trial in candidates if trial.mean("lpips") <= limit]
        candidates, score = (within, "psnr") if within else (candidates, "lpips")
    return max(candidates, key=lambda trial: trial.merit(score), default=None)


def winning_values(study: Study, winner: Trial) -> Layer:
    """The built-in recipe's values, changed so that they repeat the winner."""
    values = values_of(winner.settings(study))
    if winner.reference == UNFILTERED and BUILT_IN in study.references:
        built_in = values_of(study.settings())
        kept = {key: built_in[key] for key in ("filter", "filter._target_")}
        return built_in | values | kept | {"filter.since": 1.0}
    return values


def as_preset(winners: Sequence[tuple[Study, Trial]], tuned_on: Sequence[str]) -> dict[str, Any]:
    """The contents of `best.yaml`. The prior and the protocol stay the user's to choose."""
    groups = GROUPS[1:]
    chosen = [winning_values(study, winner) for study, winner in winners]
    fixed = [merge([s.preset.overrides, s.below, s.above]) for s, _ in winners]
    searched = {key for study, _ in winners for key in study.space}

    def shared(key: str) -> bool:
        return all(key in values and values[key] == chosen[0][key] for values in chosen)

    named = [k for k in chosen[0] if k in groups or any(k in layer for layer in fixed)]
    named = [k for k in named if k.startswith(groups) and k != "task.sigma_y"]
    overrides = {k: chosen[0][k] for k in named if shared(k) and (k in groups or k not in searched)}
    if "task" not in overrides:  # a task's own settings mean nothing to another task
        overrides = {key: value for key, value in overrides.items() if not key.startswith("task.")}

    varying = searched | {key for layer in fixed for key in layer if key.startswith(groups)}
    for (study, _), values in zip(winners, chosen, strict=True):
        plain = values_of(resolve(study.below, study.above))  # without any preset
        varying |= {key for key in values if values[key] != plain.get(key)}
    varying -= {*overrides, *GROUPS, "task.sigma_y", *(f"{group}._target_" for group in GROUPS)}

    entries: dict[tuple[str, ...], dict[str, Any]] = {}
    for values in chosen:
        when = {group: values[group] for group in groups}
        entry = entries.setdefault(tuple(when.values()), {"when": when, "sigma_y": {}})
        entry["sigma_y"][values["task.sigma_y"]] = {k: v for k, v in values.items() if k in varying}
    return {
        "format_version": FORMAT_VERSION,
        "overrides": overrides,
        "values": list(entries.values()),
        "tuned_on": list(tuned_on),
    }
