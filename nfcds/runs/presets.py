"""Settings from a file: a sweep's `best.yaml`, or a run's `config.yaml`."""

from pathlib import Path
from typing import Literal

from nfcds.errors import require, suggest
from nfcds.recipes import components
from nfcds.recipes.recipe import GROUPS, option, options
from nfcds.recipes.tables import Entry
from nfcds.runs.overrides import Overrides, flatten
from nfcds.runs.userfiles import Strict, read_yaml, validated


class Preset(Strict):
    """What `--preset` applies.

    Attributes:
        overrides: Applied beneath every other setting.
        values: Fill what is still open, by noise level.
        tuned_on: Digests of the images that chose these values.
    """

    format_version: Literal[1] = 1
    overrides: Overrides = {}
    values: list[Entry] = []
    tuned_on: list[str] = []


def read_preset(path: Path | None) -> Preset:
    if path is None:
        return Preset()
    content = read_yaml(path)
    if content.keys() >= set(GROUPS):  # a run's config.yaml
        return Preset(overrides=flatten({k: v for k, v in content.items() if k != "inputs"}))

    preset = validated(Preset, content, path)
    plug_ins = {key.partition(".")[0] for key in preset.overrides if key.endswith("._target_")}
    for entry in preset.values:
        for group, wanted in entry.when.items():
            for name in [wanted] if isinstance(wanted, str) else wanted:
                known = options(group)
                require(name in known, f"{path}: unknown {group} {name}: {suggest(name, known)}")
        for key in (key for row in (entry.set, *entry.sigma_y.values()) for key in row):
            if key.partition(".")[0] not in plug_ins:
                known = recipe_settings()
                require(key in known, f"{path}: unknown setting {key}: {suggest(key, known)}")
    return preset


def recipe_settings() -> list[str]:
    """Every setting that some shipped option takes."""
    sections = ((group, option(group, name)) for group in GROUPS for name in options(group))
    return [
        f"{group}.{name}"
        for group, section in sections
        if "_target_" in section
        for name in components.parameters(components.target(section["_target_"]))
    ]
