"""Rows of tuned values by noise level: the shipped table, and presets."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np
import yaml
from pydantic import NonNegativeFloat

from nfcds.config.overrides import Overrides, WrittenOverrides
from nfcds.config.yaml_files import Strict

FILES = ("paper", "aliased", "fast", "fast_unfiltered", "perceptual", "references", "fallback")
REACH = 1.5  # the factor in σ_y over which fitted values serve


class Signature(Strict):
    """What made a row's values."""

    source: str = ""
    command: str = ""
    prior: str = ""
    images: str = ""


class Row(Strict):
    """Values for the recipes that `when` matches: constant (`set`), or per noise level."""

    when: dict[str, Any] = {}
    """For each setting, its value or a list of values."""
    made_by: Signature = Signature()
    set: dict[str, Any] = {}
    sigma_y: dict[NonNegativeFloat, dict[str, Any]] = {}

    def matches(self, *alternatives: Mapping[str, Any]) -> bool:
        """Whether each condition holds in one of these descriptions of a recipe."""
        return all(
            any(key in facts and _among(facts[key], wanted) for facts in alternatives)
            for key, wanted in self.when.items()
        )

    @property
    def fitted(self) -> bool:
        """Curves and the values beside them only hold together, and near their own noise level."""
        found = (value for row in self.sigma_y.values() for value in row.values())
        return any(isinstance(value, list) for value in found)

    def reaches(self, sigma_y: float) -> bool:
        level = self._level(sigma_y)
        return not self.fitted or level / REACH <= sigma_y <= level * REACH

    def values(self, sigma_y: float) -> Overrides:
        """Numbers are interpolated and clamped at the ends; anything else is the nearest row's."""
        if self.fitted:
            return self.nearest(sigma_y) if self.reaches(sigma_y) else {}
        values = dict(self.set)
        for key in dict.fromkeys(key for row in self.sigma_y.values() for key in row):
            known = {level: row[key] for level, row in sorted(self.sigma_y.items()) if key in row}
            if all(type(value) in (int, float) for value in known.values()):
                between = np.interp(sigma_y, list(known), list(known.values()))
                values[key] = known.get(sigma_y, float(f"{between:.6g}"))
            else:
                values[key] = known[min(known, key=lambda level: abs(level - sigma_y))]
        return values

    def nearest(self, sigma_y: float) -> Overrides:
        return self.set | self.sigma_y.get(self._level(sigma_y), {})

    def _level(self, sigma_y: float) -> float:
        """The nearest. No noise is unlike any, so it is nearest only to itself."""
        return min(
            self.sigma_y,
            key=lambda level: (self.fitted and bool(level) != bool(sigma_y), abs(level - sigma_y)),
            default=0.0,
        )

    def origin(self, sigma_y: float) -> str:
        below = [level for level in self.sigma_y if level <= sigma_y]
        above = [level for level in self.sigma_y if level >= sigma_y]
        if not self.sigma_y:
            return "values"
        if sigma_y in self.sigma_y:
            return f"values for σ_y = {sigma_y:g}"
        if self.fitted:
            level = self._level(sigma_y)
            return f"values for σ_y = {level:g}" + " are not used" * (not self.reaches(sigma_y))
        if below and above:
            return f"values interpolated between σ_y = {max(below):g} and {min(above):g}"
        return f"values for the nearest σ_y, {max(below) if below else min(above):g}"

    def as_dict(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


class Preset(Strict):
    """What `--preset` applies.

    Attributes:
        overrides: What was fixed. They lie beneath every other setting.
        choices: Further overrides, where they differ by task or noise level.
        values: What was tuned, for exactly the recipes that it was tuned for.
        table: The rows that supplied all other values then, which stand in for today's.
        tuned_on: Digests of the images that chose the values.
    """

    format_version: Literal[2] = 2
    overrides: WrittenOverrides = {}
    choices: list[Row] = []
    values: list[Row] = []
    table: list[Row] = []
    tuned_on: list[str] = []

    @property
    def methods(self) -> list[str]:
        """Those that it was made for."""
        named = [self.overrides.get("method._target_") or self.overrides.get("method")]
        return [name for name in named + [row.when.get("method") for row in self.values] if name]


@cache
def shipped_table() -> tuple[Row, ...]:
    """A recipe gets the first row that matches it, and no other."""
    texts = ((files("nfcds.config") / f"tuned/{name}.yaml").read_bytes() for name in FILES)
    return tuple(Row(**row) for text in texts for row in yaml.load(text, yaml.CSafeLoader))


def first_match(rows: Iterable[Row], *alternatives: Mapping[str, Any]) -> Row | None:
    return next((row for row in rows if row.matches(*alternatives)), None)


def _among(value: Any, wanted: Any) -> bool:
    return value == wanted or (isinstance(wanted, list) and value in wanted)
