"""Checking one value against its annotation, and the form in which it is stored."""

from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError

from nfcds.config.classes import EMPTY, dotted, imported
from nfcds.errors import UserError, require
from nfcds.sampling.state import Step

LENIENT = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class PerStep(tuple):
    """A number for each call of the prior, or the first and the last of a straight line."""

    def at(self, step: Step | None) -> Any:
        if step is None or len(self) == step.count:
            return self[step.index if step else 0]
        return self[0] + (self[-1] - self[0]) * step.index / max(1, step.count - 1)


def checked(key: str, value: Any, annotation: Any) -> Any:
    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input should", "should")
        raise UserError(f"{key} {reason}, not {value!r}") from None


def argument_for(key: str, value: Any, annotation: Any) -> Any:
    if annotation is EMPTY:
        return value
    if "Callable" in str(annotation) and isinstance(value, str) and "." in value:
        return imported(value)
    kinds = {annotation, *get_args(annotation)}
    if isinstance(value, list | tuple) and float in kinds and "list" not in str(annotation):
        stepwise = key.startswith(("method.", "filter.")) or key == "schedule.rebound"
        require(stepwise, f"{key} holds for the whole run, so it takes one number, not {value}")
        require(len(value) > 1, f"{key} needs a number, or a list of one for each call")
        return PerStep(checked(key, number, float) for number in value)
    argument = checked(key, value, annotation)
    if isinstance(argument, Path):
        argument = argument.expanduser().resolve()
        require(argument.exists(), f"{key}: no such file: {value}")
    return argument


@cache
def _adapter(annotation: Any) -> TypeAdapter:
    return TypeAdapter(annotation, config=LENIENT)


def is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return all(map(is_plain, value.values() if isinstance(value, dict) else value))
    return type(value) in (bool, int, float, str, type(None))


def as_stored(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [as_stored(each) for each in value]
    return value if is_plain(value) else str(value) if isinstance(value, Path) else dotted(value)
