"""Settings as a function of the noise level: the built-in values, and presets."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np
import yaml
from pydantic import BaseModel, ConfigDict, NonNegativeFloat

CONFIGS = files("nfcds.configs")


class Entry(BaseModel):
    """Values for the recipes that `when` matches: constant (`set`), or per noise level."""

    model_config = ConfigDict(extra="forbid")

    when: dict[Literal["task", "method", "filter", "schedule"], str | list[str]] = {}
    scales: list[int] = []
    """If given, the entry is for these values of `task.scale` alone."""
    set: dict[str, Any] = {}
    sigma_y: dict[NonNegativeFloat, dict[str, Any]] = {}

    def matches(self, names: Mapping[str, str], scale: int | None = None) -> bool:
        if self.scales and scale and scale not in self.scales:
            return False
        return all(
            names[group] in ([wanted] if isinstance(wanted, str) else wanted)
            for group, wanted in self.when.items()
            if group in names
        )

    def values(self, sigma_y: float) -> dict[str, Any]:
        """Numbers are interpolated and clamped at the ends; anything else is the nearest row's."""
        values = dict(self.set)
        for key in dict.fromkeys(key for row in self.sigma_y.values() for key in row):
            known = {level: row[key] for level, row in sorted(self.sigma_y.items()) if key in row}
            if all(type(value) in (int, float) for value in known.values()):
                between = np.interp(sigma_y, list(known), list(known.values()))
                values[key] = known.get(sigma_y, float(f"{between:.6g}"))
            else:
                values[key] = known[min(known, key=lambda level: abs(level - sigma_y))]
        return values

    def origin(self, sigma_y: float) -> str:
        below = [level for level in self.sigma_y if level <= sigma_y]
        above = [level for level in self.sigma_y if level >= sigma_y]
        if sigma_y in self.sigma_y:
            return f"for σ_y = {sigma_y:g}"
        if below and above:
            return f"interpolated between σ_y = {max(below):g} and {min(above):g}"
        return f"for the nearest σ_y, {max(below) if below else min(above):g}"


@cache
def built_in() -> tuple[Entry, ...]:
    paths = (CONFIGS / "values" / f"{name}.yaml" for name in ("paper", "fast", "perceptual"))
    return tuple(Entry(**entry) for path in paths for entry in yaml.safe_load(path.read_bytes()))
