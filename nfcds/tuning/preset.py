"""From the studies' winners to `best.yaml`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from nfcds.config.overrides import GROUPS, TUNED, Overrides
from nfcds.config.rows import Preset, Row, Signature, distinct
from nfcds.config.spec import Spec
from nfcds.tuning.study import Study


@dataclass(frozen=True)
class Outcome:
    """Attributes:
    filtered: If the unfiltered reference won, the best of the rest, for whoever names the filter.
    """

    study: Study
    winner: Spec
    filtered: Spec | None = None
    point: Overrides = field(default_factory=dict)


def as_preset(outcomes: Sequence[Outcome], signature: Signature, tuned_on: list[str]) -> Preset:
    """The prior and the protocol stay the user's to choose, unless they were searched."""
    axes = _axes([outcome.study.base for outcome in outcomes])
    decided = [_decided(outcome.study, outcome.winner) for outcome in outcomes]
    searched = {
        key
        for outcome in outcomes
        for key in (*outcome.study.space, *outcome.point)
        if key not in GROUPS
    }
    tuned = searched | {key for outcome in outcomes for key in outcome.winner.preset_values}

    def shared(key: str) -> bool:
        return all(key in each and each[key] == decided[0][key] for each in decided)

    overrides = {
        key: value
        for key, value in decided[0].items()
        if shared(key) and shared(key.partition(".")[0]) and key not in tuned
    }

    choices, values = [], []
    for outcome, own in zip(outcomes, decided, strict=True):
        base = outcome.study.base
        problem = {key: base.values[key] for key in ("task", *axes) if key in base.values}
        chosen = [
            key
            for key in own
            if not _is_tuned(key) and key.removesuffix("._target_") not in problem
        ]
        counted = ["schedule.steps"] if outcome.study.descends else []  # a fit is for one count
        chosen += [key for key in counted if key in own]
        level = {key: own[key] for key in chosen if key not in overrides}
        choices.append((problem, base.sigma_y, level))
        for spec in filter(None, (outcome.winner, outcome.filtered)):
            priors = ("prior", "prior.source") if outcome.study.descends else ()
            keys = ("task", "task.scale", *axes, *TUNED, *counted, *priors)
            when = {key: spec.values[key] for key in keys if key in spec.values}
            held = [k for k in _decided(outcome.study, spec) if _is_tuned(k) and k not in when]
            values.append((when, spec, [key for key in held if key not in overrides]))

    # A study's own row beats that of another study which its unfiltered reference won.
    values.sort(key=lambda entry: entry[1].filter.kind == "none" and not entry[2])
    table = [spec.applied for _, spec, _ in values]
    return Preset(
        overrides=overrides,
        choices=_rows(choices, signature) if any(level for *_, level in choices) else [],
        values=_rows(_levels(values), signature),
        table=distinct(table),
        tuned_on=tuned_on,
    )


def _axes(bases: Sequence[Spec]) -> list[str]:
    """The settings that tell apart the studies of one task and noise level."""
    axes = {
        key: None
        for a in bases
        for b in bases
        if (a.task.name, a.sigma_y) == (b.task.name, b.sigma_y)
        for key in a.given
        if a.values[key] != b.values.get(key, a.values[key])
    }
    return list({"prior": None} | axes if any(k.startswith("prior.") for k in axes) else axes)


def _decided(study: Study, spec: Spec) -> Overrides:
    """A spec's options, and those of its values that the table did not give."""
    searches_prior = any(key.startswith("prior") for key in study.space)
    groups = [group for group in GROUPS if group != "prior" or searches_prior]
    named = {*spec.given, *spec.preset_values, *study.space} - {"task.sigma_y"}
    decided = {k: v for k, v in spec.values.items() if k in named and k.partition(".")[0] in groups}
    return decided | {f"{g}._target_": decided[g] for g in groups if spec.parts[g].plug_in}


def _is_tuned(key: str) -> bool:
    group, _, name = key.partition(".")
    return group in TUNED and name not in ("", "_target_")


def _levels(
    entries: Sequence[tuple[Overrides, Spec, list[str]]],
) -> Iterable[tuple[Overrides, float, Overrides]]:
    """Every level of a row gets every key, or its neighbour's value would be carried over to it."""
    for when, spec, _ in entries:
        keys = (key for other, _, keys in entries if other == when for key in keys)
        yield when, spec.sigma_y, {key: spec.values[key] for key in keys}


def _rows(levels: Iterable[tuple[Overrides, float, Overrides]], signature: Signature) -> list[Row]:
    rows: dict[str, Any] = {}
    for when, sigma_y, values in levels:
        row = rows.setdefault(repr(when), Row(when=when, made_by=signature))
        row.sigma_y.setdefault(sigma_y, values)
    return list(rows.values())
