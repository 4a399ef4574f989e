"""The base of operators, priors, methods, filters and schedules."""

from typing import Any, ClassVar, Self


class Configurable:
    """Remembers its constructor's arguments, so that tuned values can fill the rest.

    `NFCDS(r_thresh=40)` then means what `filter.r_thresh=40` does.
    """

    constructed_with: tuple[tuple[Any, ...], dict[str, Any]]
    passing_state: ClassVar[tuple[str, ...]] = ()
    """Attributes that change with use, and have no bearing on results."""

    def __new__(cls, *positional: Any, **named: Any) -> Self:
        made = super().__new__(cls)
        object.__setattr__(made, "constructed_with", (positional, named))
        return made
