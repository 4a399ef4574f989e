"""The settings that a fit moves, as tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from nfcds.config.overrides import Overrides
from nfcds.config.spec import Spec
from nfcds.config.values import PerStep
from nfcds.errors import require, suggest
from nfcds.sampling.curves import KNOTS
from nfcds.sampling.filters import Spectrum
from nfcds.sampling.schedules import WEIGHTS, FromMeasurement
from nfcds.sampling.state import CLEAN, Step

REMEMBERED = 3  # calls that the weights reach back over
DIGITS = 4
# Adam's steps: in the logarithm of a positive number, in any other, and in a curve's single knots.
LOG_RATE, RATE, KNOT_RATE = 0.04, 0.015, 0.012
# What others already cover, and shares that rest at a bound. They are fitted only by name.
ON_REQUEST = {
    "method": ("zeta", "eta", "eta_b"),
    "filter": ("gain_slope", "r_slope", "since", "bands"),
    "schedule": ("v", "rebound", "last_correction", "start_weight"),
}


@dataclass(frozen=True)
class Variable:
    """One setting. Its offsets from where it began are what the optimiser moves.

    Attributes:
        kind: A number, a number for each call, the list of levels, or curves.
    """

    key: str
    kind: str
    start: Tensor
    offsets: Sequence[Tensor]

    @classmethod
    def of(cls, key: str, kind: str, start: Any) -> Variable:
        """A curve moves as a whole, and knot by knot."""
        start = torch.as_tensor(start, dtype=torch.float32)
        shapes = [start.shape, *([(*start.shape[:-2], 1, 1)] if kind == "curves" else [])]
        return cls(key, kind, start, [torch.zeros(shape, requires_grad=True) for shape in shapes])

    @property
    def tensor(self) -> Tensor:
        first = self.offsets[0]
        if self.kind == "curves":
            rates = (LOG_RATE, LOG_RATE) if self.key == "filter.bands" else (KNOT_RATE, RATE)
            return self.start + rates[0] * first + rates[1] * self.offsets[1]
        positive = bool((self.start > 0).all())
        return self.start * (LOG_RATE * first).exp() if positive else self.start + RATE * first

    @property
    def argument(self) -> Any:
        return PerStep(self.tensor) if self.kind == "per call" else self.tensor

    @property
    def value(self) -> Any:
        """As it is written down."""
        return _rounded(self.tensor.detach().tolist(), curve=self.kind == "curves")

    @property
    def roughness(self) -> Tensor:
        """Of curves."""
        return self.tensor.diff(n=2).square().sum()


def variables(spec: Spec) -> list[Variable]:
    """Those that `fit.settings` names, or else all that are worth fitting and were left open."""
    known = {variable.key: variable for variable in _possible(spec)}
    for key in spec.fit.settings:
        require(key in known, f"fit.settings: {key} cannot be fitted: {suggest(key, known)}")
    if spec.fit.settings:
        return [known[key] for key in spec.fit.settings]

    # Levels that are given one by one, or a spectrum that has no mask, leave no other way.
    listed = {"schedule.v"} if spec.values.get("schedule.v") else set()
    replaced = {"schedule.v_start", "schedule.v_end", "schedule.curve"} if listed else set()
    needed = listed | ({"filter.bands"} if spec.filter.kind == "spectrum" else set())

    def usual(key: str) -> bool:
        group, _, name = key.partition(".")
        wanted = key in needed or not spec.parts[group].kind or name not in ON_REQUEST[group]
        return wanted and key not in spec.asked and key not in replaced

    return [variable for key, variable in known.items() if usual(key)]


def point_of(moved: Sequence[Variable]) -> Overrides:
    return {variable.key: variable.value for variable in moved}


def _possible(spec: Spec) -> Iterator[Variable]:
    calls, schedule = spec.steps, spec.sampler.schedule
    steps = [Step(index, calls, CLEAN, CLEAN) for index in range(calls)]
    for part in (spec.method, spec.filter, spec.schedule):
        for name, value in part.arguments.items():
            key, held = f"{part.group}.{name}", part.instance is not None and name in part.own
            if isinstance(value, PerStep):
                yield Variable.of(key, "per call", [value.at(step) for step in steps])
            elif isinstance(value, float) and not held:
                stepwise = calls > 1 and key in ("method.mu", "filter.gain", "filter.chroma")
                yield Variable.of(
                    key, *(("per call", [value] * calls) if stepwise else ("number", value))
                )

    def curves(key: str, blank: Tensor) -> Variable:
        return Variable.of(key, "curves", spec.values.get(key) or blank)

    shape = (2, len(KNOTS))
    if issubclass(type(spec.sampler.filter), Spectrum) and spec.filter.instance is None:
        yield curves("filter.bands", torch.ones(calls, *shape))
    if isinstance(schedule, FromMeasurement) and spec.schedule.instance is None:
        yield Variable.of("schedule.v", "levels", schedule.wanted(sigma=1))
        yield curves("schedule.on_start", torch.zeros(shape))
        for name in WEIGHTS:
            yield curves(f"schedule.{name}", torch.zeros(calls, min(calls, REMEMBERED), *shape))


def _rounded(value: Any, curve: bool) -> Any:
    if isinstance(value, list):
        return [_rounded(each, curve) for each in value]
    return round(value, DIGITS - 1) + 0.0 if curve else float(f"{value:.{DIGITS}g}")
