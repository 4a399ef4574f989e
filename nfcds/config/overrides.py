"""Hydra overrides, as flat dictionaries of settings."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice, product
from math import prod
from typing import Annotated, Any

from pydantic import BeforeValidator

from nfcds.errors import require

Overrides = dict[str, Any]
"""Settings by dotted key. A group's option stands under the group's name: {"method": "ddpg"}."""

GROUPS = ("prior", "task", "method", "filter", "schedule")
TUNED = ("method", "filter", "schedule")  # the groups that tuned rows fill
SHAPING = ("gain", "gain_slope", "chroma")  # settings that every filter has
MAX_CELLS = 10_000
OVERRIDE = re.compile(r"\+{0,2}([A-Za-z_][\w./]*)\s*=\s*(.*)", re.DOTALL)
VERBATIM = ("sweep.storage", "wandb.entity", "wandb.project", "wandb.group")


def parse_axes(overrides: Iterable[str]) -> dict[str, list[Any]]:
    """The values of each setting: one, or several where the override is a Hydra sweep."""
    axes = {}
    for override in overrides:
        match = OVERRIDE.fullmatch(override.strip())
        require(match, f"{override!r} is not of the form key=value")
        assert match
        axes[match[1]] = _values(match[1], match[2])
    return axes


def parse(overrides: Iterable[str]) -> Overrides:
    return single(parse_axes(overrides))


def single(axes: Mapping[str, list[Any]]) -> Overrides:
    for key, values in axes.items():
        require(len(values) == 1, f"{key} has several values, which needs `evaluate -m` or a file")
    return {key: values[0] for key, values in axes.items()}


def combinations(axes: Mapping[str, list[Any]]) -> list[Overrides]:
    for key, values in axes.items():
        require(values, f"{key} has no values")
    count = prod(len(values) for values in axes.values())
    require(count <= MAX_CELLS, f"the settings make over {MAX_CELLS:,} combinations, the limit")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def flatten(nested: Mapping[str, Any], prefix: str = "") -> Overrides:
    flat: Overrides = {}
    for key, value in nested.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix[:-1] if key == "name" and prefix else f"{prefix}{key}"] = value
    return flat


def merge(layers: Iterable[Overrides]) -> Overrides:
    """Later layers win. One that picks another option also drops the earlier option's values."""
    merged: Overrides = {}
    for layer in layers:
        for group in GROUPS:
            earlier, later = choice(merged, group), choice(layer, group)
            replaces = group in layer or earlier != merged.get(group)
            if earlier and later and earlier != later and replaces:
                merged = without_option(merged, group)
        merged |= layer
    return merged


def choice(layer: Overrides, group: str) -> Any:
    """The plug-in or option that a layer picks, if any."""
    keys = (f"{group}._object_", f"{group}._target_", group)
    return next((layer[key] for key in keys if layer.get(key) is not None), None)


def without_option(layer: Overrides, group: str) -> Overrides:
    """Less a group's option and that option's own values. What all its options share stays."""
    shared = ["task.sigma_y", "task.noise"]
    if choice(layer, group) == layer.get(group) and f"{group}._target_" not in layer:
        shared += [f"filter.{name}" for name in SHAPING]
    return {k: v for k, v in layer.items() if k.partition(".")[0] != group or k in shared}


def describe(layer: Overrides) -> str:
    return ",".join(f"{key}={value}" for key, value in layer.items())


def narrowed(grid: list[Overrides], given: Overrides) -> list[Overrides]:
    """Studies or columns under the command line: `task=denoise` picks those of that task."""
    fitting = [
        layer
        for layer in grid
        if all(layer.get(g, given[g]) == given[g] for g in GROUPS if g in given)
    ]
    require(fitting, f"nothing in it fits {describe({g: given[g] for g in GROUPS if g in given})}")
    changed = ({key: given.get(key, value) for key, value in layer.items()} for layer in fitting)
    return list({describe(layer): layer for layer in changed}.values())


def setting_name(task: str, sigma_y: str, layer: Overrides) -> str:
    """The name of a study or column: its task and noise level, and what else sets it apart."""
    return describe({"task": task} | layer | {"task.sigma_y": sigma_y})


def _values(key: str, text: str) -> list[Any]:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    if key in VERBATIM and text != "null":
        return [text.strip("'\"")]
    try:
        override = OverridesParser.create().parse_override(f"key={text}")
    except HydraException:
        return [text]  # a path with accents or brackets, which Hydra's grammar wants quoted
    if override.is_sweep_override():
        require(override.is_discrete_sweep(), f"{key}={text} is not a list of values")
        swept = islice(override.sweep_string_iterator(), MAX_CELLS + 1)
        return [_values(key, value)[0] for value in swept]
    return [override.value()]


def _as_overrides(written: Any) -> Overrides:
    if isinstance(written, Mapping):
        return flatten(written)
    layer: Overrides = {}
    for item in written if isinstance(written, list) else [written] if written else []:
        layer |= flatten(item) if isinstance(item, Mapping) else parse([str(item)])
    return layer


def _as_grid(written: Any) -> list[Overrides]:
    grid = []
    for block in written if isinstance(written, list) else [written or {}]:
        require(isinstance(block, Mapping), "should map settings to lists of values")
        flat = flatten(block)
        grid += combinations({k: v if isinstance(v, list) else [v] for k, v in flat.items()})
        require(len(grid) <= MAX_CELLS, f"makes over {MAX_CELLS:,} combinations, the limit")
    require(grid, "is empty")
    require(len({describe(layer) for layer in grid}) == len(grid), "lists a value twice")
    return grid


WrittenOverrides = Annotated[Overrides, BeforeValidator(_as_overrides)]
"""In a file: `[key=value, ...]` or `{key: value}`."""

WrittenGrid = Annotated[list[Overrides], BeforeValidator(_as_grid)]
"""In a file: `{key: [values]}` for all combinations, or a list of such blocks."""
