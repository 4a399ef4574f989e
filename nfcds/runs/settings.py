"""Composing the settings of a run from Hydra's groups and layers of overrides."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from hydra import compose, initialize_config_module
from hydra.core.global_hydra import GlobalHydra
from omegaconf import OmegaConf
from pydantic import BeforeValidator, Field, FiniteFloat, PositiveInt

from nfcds.errors import UserError, require, suggest
from nfcds.recipes import components
from nfcds.recipes.components import Section
from nfcds.recipes.recipe import GROUPS, Recipe, fill, option
from nfcds.runs.folder import digest
from nfcds.runs.overrides import Layer, flatten, merge
from nfcds.runs.presets import Preset, read_preset, recipe_settings
from nfcds.runs.userfiles import Strict, naming, validated

CHOICES = (*GROUPS, "setup")
FREE_TO_CHANGE = ("batch_size", "trainer.", "wandb.", "sweep.", "metrics.features")
"""Settings that leave the restored pixels and their scores as they are."""


class Data(Strict):
    size: Annotated[int, Field(ge=1, le=8192)] | None
    limit: PositiveInt | None
    resize: Literal["crop", "stretch"]


class Metrics(Strict):
    lpips: Literal["vgg", "alex", "none"]
    rounded: bool
    features: str


class Tracking(Strict):
    mode: Literal["offline", "online", "disabled"] | None
    entity: str | None
    project: Annotated[str, Field(pattern=r"^[^/\\#?%:]{1,128}$")]
    group: str | None
    tags: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=64)]],
        BeforeValidator(lambda tags: tags if isinstance(tags, list) else [tags]),
    ]


class Search(Strict):
    trials: Annotated[int, Field(ge=1, le=10_000)]
    workers: Annotated[int, Field(ge=1, le=256)]
    storage: str | None = Field(exclude=True, repr=False)  # may hold a password
    objective: Literal["front", "psnr", "ssim", "lpips"]
    sampler: Literal["tpe", "gp"]
    sampler_seed: int
    rule: Literal["auto", "psnr_within", "psnr", "ssim", "lpips"]
    baseline: str
    tolerance: FiniteFloat
    holdout: Annotated[float, Field(ge=0, lt=1)]
    seeds: PositiveInt
    confirm: Literal["auto"] | bool


class RunSettings(Strict):
    setup: str
    seed: int
    batch_size: PositiveInt | Literal["auto"]
    data: Data
    metrics: Metrics
    trainer: dict[str, Any]
    wandb: Tracking
    sweep: Search


@dataclass(frozen=True)
class Settings:
    run: RunSettings
    given: dict[str, Section]
    preset: Preset

    @cached_property
    def recipe(self) -> Recipe:
        return fill(self.given, self.preset.values)

    def with_seed(self, seed: int) -> "Settings":
        return replace(self, run=self.run.model_copy(update={"seed": seed}))

    def as_dict(self) -> dict[str, Any]:
        """Everything resolved, and nothing secret."""
        task = self.recipe.sections["task"] | (
            {"sigma_y": "auto"} if self.recipe.estimates_noise else {}
        )
        return self.recipe.sections | {"task": task} | self.run.model_dump(exclude={"sweep"})

    def identity(self) -> Layer:
        """What a result depends on, the contents of plug-ins and of kernel files included."""
        flat = flatten(self.as_dict())
        for group, section in self.recipe.sections.items():
            flat |= {f"the file of {group}.{k}": v for k, v in components.digests(section).items()}
        if self.recipe.estimates_noise:
            flat["the preset"] = digest([entry.model_dump() for entry in self.preset.values], 6)
        return {key: value for key, value in flat.items() if not key.startswith(FREE_TO_CHANGE)}


def resolve(*layers: Layer, preset: Preset | None = None) -> Settings:
    preset = preset or Preset()
    values = merge([preset.overrides, *layers])
    choices = {group: str(values.pop(group)) for group in CHOICES if group in values}
    for group, name in choices.items():
        option(group, name)  # refuses an unknown name in one line
    config = copy.deepcopy(_compose(tuple(choices.items())))

    known = flatten(config)
    for key, value in values.items():
        head, _, name = key.partition(".")
        open_ended = name not in ("", "name") and head in (*GROUPS, "trainer")
        if key not in known and not open_ended:
            hint = suggest(key, [*known, *(f"{group}.{name}" for group in GROUPS if name)])
            raise UserError(f"unknown setting {key}: {hint}")
        (config[head] if name else config)[name or head] = value

    given = {group: config.pop(group) for group in GROUPS}
    return Settings(validated(RunSettings, config), given, preset)


def check_all_used(runs: Sequence[Settings]) -> None:
    """Refuses a setting, or a preset, that none of a command's runs can use."""
    recipes = [settings.recipe for settings in runs]
    used = {key for recipe in recipes for key in flatten(recipe.sections)}
    preset = runs[0].preset
    for recipe in recipes:
        for key, message in recipe.unused.items():
            other_option = key in preset.overrides and key in recipe_settings()
            require(key in used or other_option, message)

    names = [{g: n for g, n in recipe.names.items() if g != "filter"} for recipe in recipes]
    if preset.values and not any(entry.matches(n) for entry in preset.values for n in names):
        wanted = " ".join(f"{g}={names[0][g]}" for g in ("task", "method", "schedule"))
        raise UserError(f"the preset has no values for {wanted}")


def load_preset(path: Path | None) -> Preset:
    """Reads a preset and tries each of its rows, so that a mistake is named with its file."""
    preset = read_preset(path)
    rows = [
        {group: name for group, name in entry.when.items() if isinstance(name, str)}
        | {"task.sigma_y": level}
        for entry in preset.values
        for level in entry.sigma_y or [0]
    ]
    if path:
        with naming(path):
            resolve(preset=preset)  # the rows would hide a misspelt option among the overrides
            check_all_used([resolve(row, preset=preset) for row in rows or [{}]])
    return preset


@cache
def _compose(choices: tuple[tuple[str, str], ...]) -> Any:
    GlobalHydra.instance().clear()
    with initialize_config_module("nfcds.configs", version_base="1.3"):
        config = compose("config", [f"{group}={name}" for group, name in choices])
    return OmegaConf.to_container(config)
