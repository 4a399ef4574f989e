"""A sweep file, and the studies that it asks for."""

import logging
import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveFloat, model_validator

from nfcds.errors import require
from nfcds.recipes import components
from nfcds.recipes.recipe import GROUPS
from nfcds.runs.overrides import Grid, Layer, Overrides, flatten, merge, narrowed, setting_name
from nfcds.runs.presets import Preset
from nfcds.runs.settings import Settings, check_all_used, resolve
from nfcds.runs.userfiles import Strict, naming, read_yaml, validated

log = logging.getLogger(__name__)

MAX_STUDIES = 100
STEPS_TO_FILTER = 5
BUILT_IN, UNFILTERED = "built-in", "unfiltered"


class Dimension(Strict):
    """`{low, high}` with an optional `log` or `step`, or a list of choices."""

    low: float = 0
    high: float = 0
    log: bool = False
    step: PositiveFloat | None = None
    choices: list[bool | int | float | str] | None = Field(default=None, min_length=1)
    whole: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, written: Any) -> Any:
        return {"choices": written} if isinstance(written, list) else written

    @model_validator(mode="after")
    def _check(self) -> "Dimension":
        if self.choices:
            require(len(set(self.choices)) == len(self.choices), "lists a choice twice")
        else:
            require({"low", "high"} <= self.model_fields_set, "needs low and high, or choices")
            require(self.low < self.high, "low must be below high")
            require(not self.log or self.low > 0, "a log scale needs low above 0")
            require(not (self.log and self.step), "takes log or step, not both")
        return self

    @property
    def size(self) -> float:
        if self.choices:
            return len(self.choices)
        step = self.step or (1 if self.whole else None)
        return math.floor((self.high - self.low) / step + 1e-9) + 1 if step else math.inf

    @property
    def landmarks(self) -> list[Any]:
        """The middle and both ends, or every choice."""
        if self.choices:
            return self.choices
        middle = math.sqrt(self.low * self.high) if self.log else (self.low + self.high) / 2
        return [round(x) if self.whole else x for x in (middle, self.low, self.high)]


class SweepFile(Strict):
    overrides: Overrides = {}
    studies: Grid = Field(default=[{}], max_length=MAX_STUDIES)
    space: dict[str, Dimension] = Field(
        default={
            "filter.r_thresh": Dimension(low=4, high=128),
            "filter.alpha": Dimension(low=0.02, high=10, log=True),
        },
        min_length=1,
    )
    references: dict[str, Overrides] = {}


@dataclass(frozen=True)
class Study:
    """One search. `below` and `above` are the settings that a trial beats and is beaten by."""

    below: Layer
    above: Layer
    preset: Preset
    space: dict[str, Dimension]
    extra_references: dict[str, Layer]
    name: str = ""

    def settings(self, point: Layer | None = None) -> Settings:
        return resolve(self.below, point or {}, self.above, preset=self.preset)

    def reference(self, name: str) -> Settings:
        changes = {BUILT_IN: {}, UNFILTERED: {"filter": "none"}, **self.extra_references}[name]
        fixed = merge([self.below, self.above])
        if "filter" in changes:  # not even a gain or a plug-in of the user's filter stays
            fixed = {key: value for key, value in fixed.items() if not key.startswith("filter.")}
        return resolve(fixed, changes, preset=self.preset)

    @cached_property
    def references(self) -> list[str]:
        """The built-in values are the unfiltered method too, if the method has no filter."""
        plain = self.reference(UNFILTERED).recipe.sections == self.settings().recipe.sections
        return [*([] if plain else [BUILT_IN]), UNFILTERED, *self.extra_references]

    @property
    def middle(self) -> Layer:
        return {key: dimension.landmarks[0] for key, dimension in self.space.items()}


def read_studies(path: Path | None, given: Layer, preset: Preset) -> list[Study]:
    file = validated(SweepFile, read_yaml(path), path) if path else SweepFile()
    for name in file.references:
        require(name not in (BUILT_IN, UNFILTERED), f"{path}: references.{name} is always tried")
    for key in file.space:
        require(
            key.partition(".")[0] in GROUPS and key != "task.sigma_y",
            f"{path}: space.{key}: search settings of {', '.join(GROUPS)}; "
            "noise levels go under `studies`",
        )
    space = {key: dimension for key, dimension in file.space.items() if key not in given}
    require(space, "the command line fixes every setting that would be searched")

    studies: dict[str, Study] = {}
    with naming(path):
        for layer in narrowed(file.studies, given):
            study = _study(merge([file.overrides, layer]), given, preset, space, file, path)
            name = setting_name(study.settings().recipe, layer)
            studies[name] = replace(study, name=name)

    runs = [s.settings(s.middle | {k: v}) for s in studies.values() for k, v in _corners(s)]
    with naming(path):
        check_all_used(runs + [s.reference(n) for s in studies.values() for n in s.references])
    return list(studies.values())


def _corners(study: Study) -> list[tuple[str, Any]]:
    return [(key, value) for key, dimension in study.space.items() for value in dimension.landmarks]


def _study(
    below: Layer,
    above: Layer,
    preset: Preset,
    space: dict[str, Dimension],
    file: SweepFile,
    path: Path | None,
) -> Study:
    fixed = merge([preset.overrides, below, above])
    if "filter" not in fixed and any(key.startswith("filter.") for key in space):
        below = below | {"filter": "nfcds"}
    study = Study(below, above, preset, space, file.references)
    recipe = study.settings().recipe
    if path is None and recipe.calls == 1 and "schedule.steps" not in fixed:
        log.info("One call injects no noise: searching with schedule.steps=%d.", STEPS_TO_FILTER)
        study = replace(study, below=below | {"schedule.steps": STEPS_TO_FILTER})

    def typed(key: str, dimension: Dimension) -> Dimension:
        group, _, name = key.partition(".")
        parameters = components.parameters(components.target(recipe.sections[group]["_target_"]))
        whole = name in parameters and parameters[name].annotation is int
        return dimension.model_copy(update={"whole": True}) if whole else dimension

    return replace(study, space={key: typed(key, dimension) for key, dimension in space.items()})


def values_of(settings: Settings) -> Layer:
    return flatten(settings.recipe.sections)
