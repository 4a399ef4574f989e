"""The pictures that `restore` has left in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from nfcds.runs.folder import RunFolder, result_key


@dataclass(frozen=True)
class Restored:
    path: Path
    names: Sequence[str]

    @cached_property
    def results(self) -> dict[str, dict[str, Any]]:
        """For each finished image: its noise, and the recipe and values that ran."""
        found = {name: RunFolder(self.path).recall(result_key(name)) for name in self.names}
        return {name: result for name, result in found.items() if result}

    @property
    def table(self) -> pd.DataFrame:
        """What was done to each image, for people to read."""
        estimated = any(result.get("estimated") for result in self.results.values())
        rows = pd.DataFrame(
            {
                "image": name,
                "σ_y (estimated)" if estimated else "σ_y": _levels(result),
                "task": result.get("assumed", ""),
                "data": result.get("data", ""),
                "recipe": result["recipe"],
                "note": result.get("note", ""),
            }
            for name, result in self.results.items()
        )
        return rows.loc[:, (rows != "").any()]


def _levels(result: dict[str, Any]) -> str:
    levels = result.get("sigma_y_of_pages", [result["sigma_y"]])
    return "–".join(dict.fromkeys(f"{level:g}" for level in (min(levels), max(levels))))
