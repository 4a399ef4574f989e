"""Which row of tuned values a recipe gets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from nfcds.config.overrides import Overrides
from nfcds.config.pairs import default_filter
from nfcds.config.parts import Part
from nfcds.config.rows import Row, shipped_table
from nfcds.config.safe_rule import MADE_BY, SCHEDULES, safe_row

FIT_WOULD_DO_BETTER = "they are plain and safe, and `nfcds fit` would do better for this recipe"


@dataclass(frozen=True)
class Recipe:
    """All that chooses a row. The filter never does.

    Attributes:
        exact: Each part's name, and the task's values.
        kinds: The built-in options that the parts derive from.
        steps: Those that were asked for, if any.
    """

    parts: Mapping[str, Part]
    exact: Overrides
    kinds: Overrides
    sigma_y: float
    steps: Any

    @classmethod
    def of(cls, parts: Mapping[str, Part], sigma_y: float, steps: Any) -> Recipe:
        """The task and the prior have their values filled in. Other weights are another prior."""
        task, prior = parts["task"], {"prior": parts["prior"].label}
        exact: Overrides = {group: part.name for group, part in parts.items()} | prior
        exact |= {"task.scale": 1} | {f"task.{name}": v for name, v in task.values.items()}
        if task.kind == "sr":
            exact["task.aliased"] = task.build().aliased
        if not task.kind:
            exact["task.tier"] = task.build().tier.name.lower()
        kinds = {group: part.kind for group, part in parts.items()} | prior
        return cls(parts, exact, kinds, sigma_y, steps)

    def among(self, rows: Iterable[Row]) -> Row | None:
        """The first that matches. A row for some σ_y comes before one that serves them all."""
        own = self.exact | {"schedule.steps": self.steps}
        matching = (row for row in rows if row.matches(own, self.kinds))
        serving = (row for row in matching if row.serves(self.sigma_y, self.steps))
        return min(serving, key=lambda row: not row.fitted and row.up_to is None, default=None)

    def fallback(self) -> Row:
        method, schedule = self.parts["method"], self.kinds["schedule"]
        if self.kinds["task"] != "sr" or schedule not in SCHEDULES:
            return Row()
        return safe_row(
            method.kind,
            schedule,
            self.exact["task.scale"],
            default_filter(self.parts) == "nfcds",
            self.exact["prior"],
            self.exact["task.aliased"],
        )

    def narrowed(self, row: Row) -> Row:
        """The row as a folder stores it, for this recipe alone."""
        keys = {key for each in (*shipped_table(), row) for key in each.when}
        when = {key: value for key, value in self.exact.items() if key in keys}
        if row.fitted:  # which tells it from those for other counts
            when["schedule.steps"] = self.steps
        return row.model_copy(update={"when": when})

    def origins(self, row: Row, stored: bool) -> list[str]:
        """What the run says of its values. `stored` is whether a preset has kept the row."""
        source = "the preset's stored" if stored else "built-in"
        found = [f"{source} {row.origin(self.sigma_y)}"] if row.set or row.sigma_y else []
        if row.made_by == MADE_BY and not stored:
            found.append(FIT_WOULD_DO_BETTER)
        if (self.exact["method"], self.exact["schedule"], self.exact["filter"]) == (
            "dd_nrlg",
            "fast",
            "none",
        ):
            found.append("they suit the filter, and schedule=fast_unfiltered does best without")
        return found
