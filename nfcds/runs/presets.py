"""Reading `--preset`: a sweep's `best.yaml`, or a run's `config.yaml`."""

from pathlib import Path
from typing import Any

from nfcds.config.overrides import GROUPS, TUNED, Overrides, combinations, flatten
from nfcds.config.resolving import Request, check_all_used
from nfcds.config.rows import Preset, Row
from nfcds.config.yaml_files import read_yaml, validated
from nfcds.errors import naming, require
from nfcds.runs.migrations import FORMAT_VERSION, upgrade_config, upgrade_preset

PROTOCOL = ("setup", "data.size", "data.limit", "data.resize", "metrics.")


def read_preset(path: Path | None, recipe_only: bool = False) -> Preset:
    """It is tried out, so that a mistake is named with its file.

    With `recipe_only`, it brings nothing of how an evaluation cropped, chose or scored images.
    """
    if path is None:
        return Preset()
    content = read_yaml(path)
    version = content.get("format_version", FORMAT_VERSION)
    require(
        not isinstance(version, str),
        f'{path} has the text "{version}" as its format_version: write a number, without quotes',
    )
    require(version in (1, 2), f"{path} has the unknown format_version {version}")
    if content.keys() >= set(GROUPS):
        with naming(path):
            preset = _of_config(upgrade_config(content))
        tried = preset.table
    else:
        preset = validated(Preset, upgrade_preset(content), path)
        tried = [*preset.choices, *preset.values]

    layers = [{}, *(layer for row in tried for layer in _as_overrides(row))]
    with naming(path):
        check_all_used([Request((preset.overrides, layer)).resolve() for layer in layers])
    if recipe_only:
        preset.overrides = {k: v for k, v in preset.overrides.items() if not k.startswith(PROTOCOL)}
    return preset


def _of_config(content: dict[str, Any]) -> Preset:
    """What was asked for is asked again. What was filled in holds for that very recipe."""
    notes = ("format_version", "given", "inputs", "measured")
    flat = flatten({key: value for key, value in content.items() if key not in notes})
    ours = tuple(f"{group}." for group in TUNED if f"{group}._target_" not in flat)
    filled = {
        k: v for k, v in flat.items() if k.startswith(ours) and k not in content.get("given", ())
    }
    when = {key: flat[key] for key in ("task", "task.scale", *TUNED) if key in flat}
    overrides = {key: value for key, value in flat.items() if key not in filled}
    row = Row(when=when, set=filled)
    if any(isinstance(value, list) for value in filled.values()):  # fitted, so for this run alone
        spec = Request((overrides,)).resolve()
        row = Row(when=when | {"prior": spec.prior.label}, sigma_y={spec.sigma_y: filled})
    return Preset(overrides=overrides, table=[row])


def _as_overrides(row: Row) -> list[Overrides]:
    """Each recipe that a row is for, with its values at each of its noise levels."""
    recipes = combinations({k: v if isinstance(v, list) else [v] for k, v in row.when.items()})
    levels = [{"task.sigma_y": level} | values for level, values in row.sigma_y.items()] or [{}]
    layers = [recipe | row.set | level for recipe in recipes for level in levels]
    return [
        layer | {f"{g}._target_": layer[g] for g in GROUPS if "." in str(layer.get(g))}
        for layer in layers
    ]
