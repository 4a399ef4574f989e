"""The spec: every setting of a run, typed and with nothing left open."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pydantic import (
    ConfigDict,
    Field,
    InstanceOf,
)

from nfcds.config.overrides import GROUPS, Overrides, flatten
from nfcds.config.pairs import check_pair
from nfcds.config.parts import Part
from nfcds.config.rows import Row
from nfcds.config.run_settings import RUN_DEFAULTS, RunSettings, deciding
from nfcds.config.values import PerStep
from nfcds.errors import require
from nfcds.operators.base import Operator
from nfcds.sampling.curves import as_curves
from nfcds.sampling.levels import LINEAR_ALPHA_BAR
from nfcds.sampling.loop import Sampler
from nfcds.sampling.state import Step

if TYPE_CHECKING:
    from nfcds.config.resolving import Request

DEFAULT_OPTIONS = {
    "prior": "cifar10",
    "task": "sr",
    "method": "dd_nrlg",
    "filter": "auto",
    "schedule": "fast",
}


class Spec(RunSettings):
    """What a request resolves to.

    Attributes:
        sigma_y: With `estimates_noise` it is the task's usual level; see `at`.
        asked: The overrides in force, a preset's included.
        row: The row of the table that the recipe matched, narrowed to it.
        applied: That row, or the preset's in its place.
        preset_values: What the preset's tuned rows gave.
        origins: Where the values that nobody set came from.
        unreached: Whether the preset was fitted for this recipe, but at another noise level.
        unused: For each setting that was given but that this recipe lacks, a message saying so.
    """

    model_config = ConfigDict(frozen=True)

    prior: InstanceOf[Part]
    task: InstanceOf[Part]
    method: InstanceOf[Part]
    filter: InstanceOf[Part]
    schedule: InstanceOf[Part]
    sigma_y: float
    estimates_noise: bool

    if TYPE_CHECKING:
        request: Request
    else:
        request: Any = Field(repr=False)
    asked: Overrides = Field(repr=False)
    row: Row
    applied: Row
    preset_values: Overrides
    origins: tuple[str, ...]
    unreached: bool
    unused: dict[str, str]

    def changed(self, overrides: Overrides) -> Spec:
        return self.request.plus(overrides).resolve()

    def on(self, table: Sequence[Row]) -> Spec:
        """The same request, resolved on the rows that a folder has stored."""
        return self.request.on(table).resolve() if table else self

    def at(self, sigma_y: float) -> Spec:
        """The same request at another noise level."""
        if sigma_y == self.sigma_y and not self.estimates_noise:
            return self
        if sigma_y not in self._at:
            self._at[sigma_y] = self.changed({"task.sigma_y": sigma_y})
        return self._at[sigma_y]

    @cached_property
    def _at(self) -> dict[float, Spec]:
        return {}

    @property
    def parts(self) -> dict[str, Part]:
        return {group: getattr(self, group) for group in GROUPS}

    @cached_property
    def operator(self) -> Operator:
        return self.task.build()

    @property
    def noise(self) -> str:
        """Its kind."""
        return self.task.values[self.task.noise_key]

    @cached_property
    def sampler(self) -> Sampler:
        check_pair(self.method, self.task, self.operator, noisy=self.sigma_y > 0)
        return self.sampler_with({})

    def sampler_with(self, tensors: Mapping[str, Any], step: Step | None = None) -> Sampler:
        """With `tensors` in the place of those settings, its result is differentiable in them."""

        def built(part: Part) -> Any:
            own = {
                n: tensors[key] for n in part.settings if (key := f"{part.group}.{n}") in tensors
            }
            return (replace(part, arguments=part.arguments | own) if own else part).build(step)

        stepwise = self._per_step or any(isinstance(value, PerStep) for value in tensors.values())
        at = partial(self.sampler_with, tensors) if stepwise and not step else None
        return Sampler(
            built(self.method), built(self.filter), built(self.schedule), at, bool(tensors)
        )

    @property
    def _per_step(self) -> dict[str, PerStep]:
        return {
            f"{group}.{name}": value
            for group, part in self.parts.items()
            for name, value in part.arguments.items()
            if isinstance(value, PerStep)
        }

    @property
    def calls(self) -> int:
        """The calls of the prior that are planned for each image, over all of its samples."""
        return self.steps * self.sampler.method.calls_per_step * self.samples

    @cached_property
    def steps(self) -> int:
        steps = self.sampler.schedule.plan(LINEAR_ALPHA_BAR, self.sampler.method, 0)
        unit = "calls" if self.sampler.method.calls_per_step == 1 else "steps"
        for key, values in self._per_step.items():
            require(
                len(values) in (2, len(steps)),
                f"{key} has {len(values)} values: give one for each of the {len(steps)} {unit}, "
                "or a first and a last",
            )
        if bands := self.filter.values.get("bands") if self.filter.kind else None:
            as_curves("filter.bands", bands, len(steps))
        for step in steps if self._per_step else ():
            self.sampler_with({}, step)  # which checks that step's values
        return len(steps)

    @property
    def label(self) -> str:
        return f"{self.recipe_label} calls={self.calls}"

    @property
    def recipe_label(self) -> str:
        names = (f"{group}={self.parts[group].label}" for group in ("method", "filter", "schedule"))
        return " ".join(names) + f" samples={self.samples}" * (self.samples > 1)

    @property
    def task_label(self) -> str:
        poisson = self.noise == "poisson"
        scale = f" ×{self.operator.scale}" if self.operator.scale > 1 else ""
        return f"{self.task.label}{scale} σ_y={self.noise_label}" + " (Poisson)" * poisson

    @property
    def noise_label(self) -> str:
        return "auto" if self.estimates_noise else f"{self.sigma_y:g}"

    @property
    def task_option(self) -> str:
        """The option that was picked, even if a plug-in has taken its place."""
        return str(self.asked.get("task", DEFAULT_OPTIONS["task"]))

    def as_dict(self) -> dict[str, Any]:
        """Everything resolved, and nothing secret."""
        sections = {group: part.as_dict() for group, part in self.parts.items()}
        sections["task"]["sigma_y"] = "auto" if self.estimates_noise else self.sigma_y
        return sections | self.model_dump(include=set(RunSettings.model_fields) - {"sweep", "fit"})

    @cached_property
    def values(self) -> Overrides:
        """The settings that decide pixels and scores, by dotted key."""
        return deciding(self.as_dict())

    @property
    def defaults(self) -> Overrides:
        """What a run had for a setting that did not exist when it was stored."""
        parts = {group: part.defaults for group, part in self.parts.items()}
        return RUN_DEFAULTS | flatten(parts)

    @property
    def given(self) -> list[str]:
        """Those of `values` that were asked for, and not filled in."""
        held = tuple(f"{g}." for g, part in self.parts.items() if part.instance is not None)
        return [k for k in self.values if k in self.asked or k in GROUPS or k.startswith(held)]
