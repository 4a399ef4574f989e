"""Filling in what the user left open."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import yaml

from nfcds.errors import require, suggest
from nfcds.operators.base import Operator
from nfcds.priors.base import LINEAR_ALPHA_BAR, Prior
from nfcds.recipes import components
from nfcds.recipes.components import NOT_ARGUMENTS, Section
from nfcds.recipes.tables import CONFIGS, Entry, built_in
from nfcds.sampling.loop import Sampler
from nfcds.sampling.method import Method
from nfcds.sampling.schedules import Schedule

GROUPS = ("prior", "task", "method", "filter", "schedule")
KINDS = {"prior": Prior, "task": Operator, "method": Method, "schedule": Schedule}
MAX_SIGMA_Y = 2.0


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a restoration but the seed, with nothing left open.

    Attributes:
        origins: Where the values that the user did not set came from.
        unused: For each setting that was given but that this recipe lacks, a message saying so.
    """

    sections: dict[str, Section]
    origins: tuple[str, ...]
    unused: dict[str, str]
    given: Mapping[str, Section]
    preset: Sequence[Entry]

    @property
    def estimates_noise(self) -> bool:
        """With `task.sigma_y=auto`, the recipe is for the task's usual level; see `at`."""
        return self.given["task"].get("sigma_y") == "auto"

    def at(self, sigma_y: float) -> "Recipe":
        """The same choices at another noise level."""
        task = self.given["task"] | {"sigma_y": sigma_y}
        return fill({**self.given, "task": task}, self.preset)

    @property
    def sigma_y(self) -> float:
        return self.sections["task"]["sigma_y"]

    @property
    def names(self) -> dict[str, str]:
        return {group: section["name"] for group, section in self.sections.items()}

    @cached_property
    def operator(self) -> Operator:
        return build("task", self.sections["task"])

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(*(build(g, self.sections[g]) for g in ("method", "filter", "schedule")))

    @cached_property
    def calls(self) -> int:
        """The calls of the prior that are planned for each image."""
        return len(self.sampler.schedule.plan(LINEAR_ALPHA_BAR, self.sampler.method, 0))

    @property
    def label(self) -> str:
        shown = {g: shown_name(g, self.sections[g]) for g in ("method", "filter", "schedule")}
        return " ".join(f"{group}={name}" for group, name in shown.items()) + f" calls={self.calls}"

    @property
    def task_label(self) -> str:
        scale = f" ×{self.operator.scale}" if self.operator.scale > 1 else ""
        return f"{shown_name('task', self.sections['task'])}{scale} σ_y={self.sigma_y:g}"


def fill(given: Mapping[str, Section], preset: Sequence[Entry] = ()) -> Recipe:
    """Given values beat the preset, which beats the built-in table, which beats class defaults."""
    sections = {group: option(group, given[group]["name"]) | given[group] for group in GROUPS}
    if sections["filter"]["name"] == "auto":
        method = components.target(sections["method"]["_target_"])
        own = "_target_" in sections["filter"]
        name = "nfcds" if own else getattr(method, "default_filter", "none")
        sections["filter"] = option("filter", name) | given["filter"] | {"name": name}

    if sections["task"]["sigma_y"] == "auto":
        sections["task"]["sigma_y"] = option("task", sections["task"]["name"])["sigma_y"]
    sigma_y = components.checked("task.sigma_y", sections["task"]["sigma_y"], float)
    require(
        0 <= sigma_y <= MAX_SIGMA_Y,
        f"task.sigma_y must be from 0 to {MAX_SIGMA_Y:g} (1 is white), not {sigma_y:g}",
    )
    sections["task"]["sigma_y"] = sigma_y

    names = {group: section["name"] for group, section in sections.items()}
    sources: dict[str, list[str]] = defaultdict(list)
    for source, table in (("preset", preset), ("built-in", built_in())):
        scale = _scale(sections["task"])
        for entry in (entry for entry in reversed(table) if entry.matches(names, scale)):
            for key, value in entry.values(sigma_y).items():
                group, _, name = key.partition(".")
                if _is_open(group, sections[group], name, source):
                    whole = _parameters(sections[group])[name].annotation is int
                    sections[group][name] = (
                        round(value) if whole and type(value) is float else value
                    )
                    sources[source] += [entry.origin(sigma_y)] if entry.sigma_y else []

    recipe = Recipe(
        {group: components.completed(group, section) for group, section in sections.items()},
        tuple(" ".join([source, "values", *how[:1]]) for source, how in sources.items()),
        _unused(sections),
        given,
        preset,
    )
    _ = recipe.operator, recipe.calls  # building them checks every value
    return recipe


def options(group: str) -> list[str]:
    return sorted(path.name.removesuffix(".yaml") for path in (CONFIGS / group).iterdir())


@cache
def option(group: str, name: str) -> Section:
    """The contents of one file of a Hydra group."""
    require(name in options(group), f"unknown {group} {name!r}: {suggest(name, options(group))}")
    return yaml.safe_load((CONFIGS / group / f"{name}.yaml").read_bytes())


def name_of(group: str, component: object) -> str | None:
    """The option that builds objects of this class."""
    path = f"{type(component).__module__}.{type(component).__name__}"
    return next((n for n in options(group) if option(group, n).get("_target_") == path), None)


def build(group: str, section: Section) -> Any:
    built = components.build(section)
    if group in KINDS:
        kind = KINDS[group]
        base = f"{kind.__module__}.{kind.__name__}"
        require(isinstance(built, kind), f"{section['_target_']} must be a subclass of {base}")
    else:
        require(callable(built), f"{section['_target_']} must be callable as (noise, step)")
    return built


def shown_name(group: str, section: Section) -> str:
    """The option's name, unless the user has put their own code or weights in its place."""
    shipped = option(group, section["name"])
    own = (section[k] for k in ("_target_", "source") if section.get(k) != shipped.get(k))
    return str(next(own, section["name"]))


def _parameters(section: Section) -> Mapping[str, Any]:
    return components.parameters(components.target(section["_target_"]))


def _scale(task: Section) -> Any:
    parameter = _parameters(task).get("scale")
    return task.get("scale", parameter.default) if parameter else 1


def _is_open(group: str, section: Section, name: str, source: str) -> bool:
    parameter = _parameters(section).get(name)
    if name in section or parameter is None:
        return False
    # An unrelated plug-in keeps its own defaults: its `zeta` need not mean what ours does.
    ours = components.target(option(group, section["name"])["_target_"])
    related = ours in getattr(components.target(section["_target_"]), "__mro__", ())
    return source == "preset" or related or parameter.default is parameter.empty


def _unused(sections: Mapping[str, Section]) -> dict[str, str]:
    unused = {}
    for group, section in sections.items():
        known = [*_parameters(section), *(["sigma_y"] if group == "task" else [])]
        shipped = option(group, section["name"])
        for name in (name for name in section if name not in (*known, *NOT_ARGUMENTS[:2])):
            if name not in shipped or section[name] != shipped[name]:
                key, owner = f"{group}.{name}", f"{group}={shown_name(group, section)}"
                hint = suggest(name, known) if known else "it has no settings"
                unused[key] = f"{key} is not a setting of {owner}: {hint}"
    return unused
