"""Checking and building one section of the settings: a `_target_` and its arguments."""

import inspect
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from nfcds.errors import UserError, first_line, require
from nfcds.priors.files import file_digest

Section = dict[str, Any]

NOT_ARGUMENTS = ("name", "_target_", "sigma_y")
LENIENT = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, coerce_numbers_to_str=True)


def target(path: Any) -> Any:
    """The class or function that a dotted path names."""
    if callable(path):
        return path
    try:
        found = resolve_name(str(path))
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(f"cannot import {path}: {first_line(error)}") from None
    require(callable(found), f"{path} is neither a class nor a function")
    return found


@lru_cache
def parameters(factory: Any) -> dict[str, inspect.Parameter]:
    found = inspect.signature(factory, eval_str=True).parameters
    return {n: p for n, p in found.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}


def completed(group: str, section: Section) -> Section:
    """The section with every argument present and of the right type."""
    result = {key: section[key] for key in NOT_ARGUMENTS if key in section}
    for name, parameter in parameters(target(section["_target_"])).items():
        value = section.get(name, parameter.default)
        require(value is not parameter.empty, f"{group}.{name} has no default, so it must be set")
        checked = _argument(f"{group}.{name}", value, parameter.annotation)
        if isinstance(checked, Path):
            checked = checked.expanduser().resolve()
            require(checked.is_file(), f"{group}.{name}: no such file: {value}")
            result[name] = str(checked)
        elif isinstance(checked, bool | int | float | str | list | dict | None):
            result[name] = checked
        elif name in section:
            result[name] = value
    return result


def build(section: Section) -> Any:
    return target(section["_target_"])(**dict(_arguments(section)))


def digests(section: Section) -> dict[str, str]:
    """Digests of the user's files that the section reads: plug-in code, kernels and masks."""
    found = {}
    for name, value in [("_target_", target(section["_target_"])), *_arguments(section)]:
        if isinstance(value, Path):
            found[name] = file_digest(value)
        elif callable(value) and not value.__module__.startswith("nfcds."):
            source = getattr(sys.modules[value.__module__], "__file__", None)
            found[name] = file_digest(Path(source)) if source else value.__module__
    return found


def _arguments(section: Section) -> Iterator[tuple[str, Any]]:
    for name, parameter in parameters(target(section["_target_"])).items():
        if name in section:
            yield name, _argument(name, section[name], parameter.annotation)


def _argument(key: str, value: Any, annotation: Any) -> Any:
    if annotation is inspect.Parameter.empty:
        return value
    if "Callable" in str(annotation) and isinstance(value, str) and "." in value:
        return target(value)
    return checked(key, value, annotation)


def checked(key: str, value: Any, annotation: Any) -> Any:
    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input should", "should")
        raise UserError(f"{key} {reason}, not {value!r}") from None


@cache
def _adapter(annotation: Any) -> TypeAdapter:
    return TypeAdapter(annotation, config=LENIENT)
