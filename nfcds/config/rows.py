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

FILES = ("guided", "paper", "aliased", "fitted", "methods", "references", "fallback")
REACH = 1.5  # the factor in σ_y by which fitted values serve beyond their own levels
FAINT = 0.02  # values for a σ_y up to this also serve all below it, if there are some for 0 too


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
    up_to: NonNegativeFloat | None = None
    """The highest σ_y that it serves."""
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

    def serves(self, sigma_y: float, steps: Any = None) -> bool:
        """Fitted values are for their own number of calls, and for the span of their levels."""
        if not self.fitted:
            return self.up_to is None or sigma_y <= self.up_to
        levels = self._alike(sigma_y)
        lowest = min(levels, default=0)
        lowest = 0 if 0 in self.sigma_y and lowest <= FAINT else lowest / REACH
        within = bool(levels) and lowest <= sigma_y <= max(levels) * REACH
        return within and steps in (None, self.nearest(sigma_y).get("schedule.steps", steps))

    def values(self, sigma_y: float) -> Overrides:
        """Numbers are interpolated and clamped at the ends; anything else is the nearest row's."""
        if not self.serves(sigma_y):
            return {}
        values, rows = dict(self.set), self._alike(sigma_y)
        for key in dict.fromkeys(key for row in rows.values() for key in row):
            known = {level: row[key] for level, row in rows.items() if key in row}
            values[key] = _between(known, sigma_y)
        return values

    def nearest(self, sigma_y: float) -> Overrides:
        levels = self._alike(sigma_y)
        return self.set | levels.get(_nearest(levels, sigma_y), {})

    def _alike(self, sigma_y: float) -> dict[float, Overrides]:
        """The levels to draw on, in order. A fit without noise is unlike any with it."""
        rows = sorted(self.sigma_y.items())
        return {
            level: row for level, row in rows if not self.fitted or bool(level) == bool(sigma_y)
        }

    def origin(self, sigma_y: float) -> str:
        if not self.sigma_y:
            return "values"
        if not self.serves(sigma_y):
            return f"values for σ_y = {_nearest(self.sigma_y, sigma_y):g} are not used"
        levels = self._alike(sigma_y)
        if sigma_y in levels:
            return f"values for σ_y = {sigma_y:g}"
        below = [level for level in levels if level < sigma_y]
        above = [level for level in levels if level > sigma_y]
        if below and above:
            return f"values interpolated between σ_y = {max(below):g} and {min(above):g}"
        return f"values for the nearest σ_y, {_nearest(levels, sigma_y):g}"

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


def distinct(rows: Iterable[Row]) -> list[Row]:
    """One for each set of recipes and noise levels."""
    return list({repr((row.when, row.up_to)): row for row in rows}.values())


def first_match(rows: Iterable[Row], *alternatives: Mapping[str, Any]) -> Row | None:
    return next((row for row in rows if row.matches(*alternatives)), None)


def _nearest(levels: Iterable[float], sigma_y: float) -> float:
    return min(levels, key=lambda level: abs(level - sigma_y), default=0.0)


def _between(known: Mapping[float, Any], sigma_y: float) -> Any:
    """Lists of one length are interpolated item by item."""
    values = list(known.values())
    if sigma_y not in known and all(type(value) in (int, float) for value in values):
        return float(f"{np.interp(sigma_y, list(known), values):.6g}")
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        items = zip(*values, strict=True)
        return [_between(dict(zip(known, each, strict=True)), sigma_y) for each in items]
    return known[_nearest(known, sigma_y)]


def _among(value: Any, wanted: Any) -> bool:
    return value == wanted or (isinstance(wanted, list) and value in wanted)
