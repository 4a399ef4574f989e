"""Finding a part's class, and reading its settings off its constructor."""

import inspect
from dataclasses import fields, is_dataclass
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

from nfcds.configurable import Configurable
from nfcds.errors import UserError, first_line, require

EMPTY = inspect.Parameter.empty


def imported(path: Any) -> Any:
    """The class or function that a dotted path names."""
    if callable(path):
        return path
    try:
        found = resolve_name(str(path))
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(f"cannot import {path}: {first_line(error)}") from None
    require(callable(found), f"{path} is neither a class nor a function")
    return found


def dotted(thing: Any) -> str:
    named = thing if hasattr(thing, "__qualname__") else type(thing)
    return f"{named.__module__}.{named.__qualname__}"


@lru_cache
def parameters(factory: Any) -> dict[str, inspect.Parameter]:
    if isinstance(factory, type) and issubclass(factory, Configurable):
        _, *found = inspect.signature(factory.__init__, eval_str=True).parameters.values()
    else:
        found = list(inspect.signature(factory, eval_str=True).parameters.values())
    return {p.name: p for p in found if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}


def arguments_of(thing: Any, whole: bool = False) -> dict[str, Any]:
    """The settings that an object was given. With `whole`, also those that it holds by default."""
    if inspect.isroutine(thing):
        return {}
    known = parameters(thing.__class__)
    positional, named = getattr(thing, "constructed_with", ((), {}))
    passed = dict(zip(known, positional, strict=False)) | named
    if not is_dataclass(thing):
        return {name: getattr(thing, name, None) for name in known if whole} | passed
    held = {f.name: getattr(thing, f.name) for f in fields(thing) if f.name in known}
    return {n: v for n, v in held.items() if whole or n in passed or v is not known[n].default}
