"""From a request to a spec. Overrides beat the preset, which beats the table of tuned values."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nfcds.config.options import expanded, option
from nfcds.config.overrides import GROUPS, Overrides, choice, flatten, merge, without_option
from nfcds.config.pairs import default_filter, default_method
from nfcds.config.parts import Part
from nfcds.config.recipe import Recipe
from nfcds.config.rows import Preset, Row, first_match, shipped_table
from nfcds.config.run_settings import RunSettings
from nfcds.config.spec import DEFAULT_OPTIONS, Spec
from nfcds.config.values import checked
from nfcds.config.yaml_files import validated
from nfcds.errors import UserError, require, suggest
from nfcds.operators.noise import USUAL_POISSON

log = logging.getLogger(__name__)

MAX_SIGMA_Y = 2.0
NO_ARGUMENTS = ("_target_", "_object_")

Sections = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Request:
    """What the user asked for.

    Attributes:
        layers: Later ones win: a file's overrides, then its row or trial, then the command's.
        table: The rows that a run folder has stored. They stand in for the shipped ones.
        typed: The command, for the record.
    """

    layers: tuple[Overrides, ...] = ()
    preset: Preset = field(default_factory=Preset)
    config_dir: Path | None = None
    table: tuple[Row, ...] = ()
    typed: str = ""

    def plus(self, *layers: Overrides) -> Request:
        return replace(self, layers=self.layers + layers)

    def on(self, table: Sequence[Row]) -> Request:
        return replace(self, table=tuple(table))

    def resolve(self) -> Spec:
        """A preset's rows are matched against the spec as it would be without them."""
        layers = [expanded(layer, self.config_dir) for layer in self.layers]
        preset, own = self.preset, merge(layers)
        spec = self._spec(merge([_reaching(preset, preset.overrides, own), *layers]), [])
        if chosen := first_match(preset.choices, _facts(spec)):
            beneath = merge([preset.overrides, chosen.nearest(spec.sigma_y)])
            spec = self._spec(merge([_reaching(preset, beneath, own), *layers]), [])
        if tuned := [row for row in preset.values if row.matches(_facts(spec))]:
            spec = self._spec(spec.asked, tuned)
        _ = spec.operator, spec.calls  # building them checks every value
        return spec

    def _spec(self, asked: Overrides, tuned: Sequence[Row]) -> Spec:
        setup = flatten(option("setup", str(asked.get("setup", "small"))))
        settings = setup | asked
        names = {group: settings.pop(group, default) for group, default in DEFAULT_OPTIONS.items()}
        given, others = _sections(settings)
        parts = _chosen(names, given, "method" in asked)

        level = given["task"].pop("sigma_y", None if "task.sigma_y" in settings else "usual")
        usual = option("task", parts["task"].kind or _option_name("task", names, given))["sigma_y"]
        if given["task"].get(parts["task"].noise_key) == "poisson":
            usual = USUAL_POISSON
        sigma_y = usual if level in ("usual", "auto") else _checked_noise(level)

        preset_values = {k: v for row in tuned for k, v in row.values(sigma_y).items()}
        found = {g: _taken(parts[g], preset_values) | given[g] for g in GROUPS}
        parts["task"] = parts["task"].filled(found["task"], {})
        schedule = parts["schedule"].instance
        steps = found["schedule"].get("steps", getattr(schedule, "steps", None))
        recipe = Recipe.of(
            parts | {"prior": parts["prior"].filled(found["prior"], {})}, sigma_y, steps
        )
        row = recipe.among(self.table) or recipe.among(shipped_table()) or recipe.fallback()
        applied = recipe.among(self.preset.table) or row
        for group in (group for group in GROUPS if group != "task"):
            part = parts[group]
            parts[group] = part.filled(found[group], _taken(part, applied.values(sigma_y)))

        # A folder's row also keeps any setting of the data whose default has moved since.
        kept = {k.removeprefix("data."): v for k, v in row.set.items() if k.startswith("data.")}
        others["data"] = kept | others.get("data", {})

        origins = [f"preset {each.origin(sigma_y)}" for each in tuned[-1:]]
        if tuned and tuned[-1].made_by.prior not in ("", parts["prior"].label):
            origins[0] += f", found with the prior {tuned[-1].made_by.prior}"
        origins += recipe.origins(applied, stored=applied is not row)
        fields: dict[str, Any] = dict(validated(RunSettings, others)) | parts
        return Spec(
            **fields,
            sigma_y=sigma_y,
            estimates_noise=level == "auto",
            request=self,
            asked=asked,
            row=recipe.narrowed(row),
            applied=recipe.narrowed(applied),
            preset_values=preset_values,
            origins=tuple(origins),
            unreached=not all(each.serves(sigma_y) for each in tuned),
            unused=_unused(parts, given),
        )


def resolve(*layers: Overrides, preset: Preset | None = None) -> Spec:
    return Request(layers, preset or Preset()).resolve()


def check_all_used(specs: Sequence[Spec]) -> None:
    """Refuses a setting that none of a command's specs can use, or a preset for other tasks."""
    used = {key for spec in specs for key in spec.values}
    preset = specs[0].request.preset
    for spec in specs:
        typed = {key for layer in spec.request.layers for key in layer}
        for key, message in spec.unused.items():
            require(key in used or (key in preset.overrides and key not in typed), message)

    later = any(s.estimates_noise and s.unreached for s in specs)  # each picture will tell
    if preset.values and not later and not any(spec.preset_values for spec in specs):
        tasks = [
            Row(when={k: v for k, v in row.when.items() if k == "task"}) for row in preset.values
        ]
        if not any(first_match(tasks, spec.values) for spec in specs):
            raise UserError(f"the preset has no values for task={specs[0].task.name}")
        if not any(spec.filter.kind == "none" for spec in specs):
            recipe = f"{specs[0].task_label} {specs[0].label}"
            log.warning("The preset has no values for %s, which keeps its own.", recipe)


def _reaching(preset: Preset, overrides: Overrides, own: Overrides) -> Overrides:
    """The preset's overrides, less those that were meant for another option than the user's."""
    method = choice(own, "method")
    if method and preset.methods and method not in preset.methods:
        theirs = ("method", "filter", *(["schedule."] if preset.values else []))
        overrides = {key: value for key, value in overrides.items() if not key.startswith(theirs)}
    for group in GROUPS:
        ours, theirs_named = choice(own, group), choice(overrides, group)
        if ours and theirs_named and ours != theirs_named:
            overrides = without_option(overrides, group)
    return overrides


def _facts(spec: Spec) -> Overrides:
    return {"task.scale": 1} | spec.values


def _sections(settings: Overrides) -> tuple[Sections, dict[str, Any]]:
    """The parts' own settings, and all the others."""
    given: Sections = {group: {} for group in GROUPS}
    others: dict[str, Any] = {}
    known = flatten(RunSettings().model_dump())
    for key, value in settings.items():
        head, _, name = key.partition(".")
        open_ended = name not in ("", "name") and head in (*GROUPS, "trainer")
        if key not in known and not open_ended:
            hint = suggest(key, [*known, *(f"{group}.{name}".rstrip(".") for group in GROUPS)])
            raise UserError(f"unknown setting {key}: {hint}")
        section = given[head] if head in GROUPS else others.setdefault(head, {}) if name else others
        section[name or head] = value
    return given, others


def _option_name(group: str, names: Mapping[str, Any], given: Sections) -> str:
    """A stored plug-in is named by its path, which is no option."""
    plug_in = names[group] == given[group].get("_target_", ...)
    return DEFAULT_OPTIONS[group] if plug_in else str(names[group])


def _chosen(names: Mapping[str, Any], given: Sections, has_method: bool) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for group in ("prior", "task", "method", "schedule", "filter"):
        name = _option_name(group, names, given)
        if group == "method" and not has_method:
            name = default_method(parts["task"], given["task"])
        if (group, name) == ("filter", "auto"):
            name = default_filter(parts)
        parts[group] = Part.chosen(group, name, *map(given[group].get, NO_ARGUMENTS))
    return parts


def _checked_noise(level: Any) -> float:
    sigma_y = checked("task.sigma_y", level, float)
    require(
        0 <= sigma_y <= MAX_SIGMA_Y,
        f"task.sigma_y must be from 0 to {MAX_SIGMA_Y:g} (1 is white), not {sigma_y:g}",
    )
    return sigma_y


def _taken(part: Part, values: Overrides) -> dict[str, Any]:
    """The part's share of a row's values. Interpolation may have left a count fractional."""
    taken = {}
    for name, parameter in part.settings.items():
        if (key := f"{part.group}.{name}") in values:
            whole = parameter.annotation is int and type(values[key]) is float
            taken[name] = round(values[key]) if whole else values[key]
    return taken


def _unused(parts: Mapping[str, Part], given: Sections) -> dict[str, str]:
    unused = {}
    for group, part in parts.items():
        known = [*part.settings, *(["sigma_y"] if group == "task" else [])]
        for name in (name for name in given[group] if name not in (*known, *NO_ARGUMENTS)):
            key, hint = f"{group}.{name}", suggest(name, known) if known else "it has no settings"
            unused[key] = f"{key} is not a setting of {group}={part.label}: {hint}"
    return unused
