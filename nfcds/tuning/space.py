"""The range of one searched setting."""

import math
from typing import Any

from pydantic import Field, PositiveFloat, model_validator

from nfcds.config.yaml_files import Strict
from nfcds.errors import require


class Dimension(Strict):
    """`{low, high}` with an optional `log` or `step`, or a list of choices."""

    low: float = 0
    high: float = 0
    log: bool = False
    step: PositiveFloat | None = None
    choices: list[bool | int | float | str] | None = Field(default=None, min_length=1)
    whole: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, written: Any) -> Any:
        return {"choices": written} if isinstance(written, list) else written

    @model_validator(mode="after")
    def _check(self) -> Dimension:
        if self.choices:
            require(len(set(self.choices)) == len(self.choices), "lists a choice twice")
        else:
            require({"low", "high"} <= self.model_fields_set, "needs low and high, or choices")
            require(self.low < self.high, "low must be below high")
            require(not self.log or self.low > 0, "a log scale needs low above 0")
            require(not (self.log and self.step), "takes log or step, not both")
        return self

    @property
    def size(self) -> float:
        if self.choices:
            return len(self.choices)
        step = self.step or (1 if self.whole else None)
        return math.floor((self.high - self.low) / step + 1e-9) + 1 if step else math.inf

    @property
    def landmarks(self) -> list[Any]:
        """The middle and both ends, or every choice."""
        if self.choices:
            return self.choices
        middle = math.sqrt(self.low * self.high) if self.log else (self.low + self.high) / 2
        return [round(x) if self.whole else x for x in (middle, self.low, self.high)]

    def tidy(self, value: Any) -> Any:
        """Four digits, so that what a table prints is what was run."""
        if self.choices or self.whole:
            return value
        digits = 12 if self.step or self.high - self.low < abs(value) / 10 else 4
        return min(max(float(f"{value:.{digits}g}"), self.low), self.high)
