"""One part of a recipe: its class, and a checked value for each of that class's settings."""

import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError

from nfcds.config.options import option, options
from nfcds.config.overrides import SHAPING
from nfcds.configurable import Configurable
from nfcds.digests import file_digest, object_digest
from nfcds.errors import UserError, first_line, require
from nfcds.operators.base import Operator
from nfcds.priors.base import Prior
from nfcds.sampling.filters import Shaped, Shaping
from nfcds.sampling.method import Method
from nfcds.sampling.schedules import Schedule
from nfcds.sampling.state import Step

BASES = {"prior": Prior, "task": Operator, "method": Method, "schedule": Schedule}
LENIENT = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, coerce_numbers_to_str=True)
EMPTY = inspect.Parameter.empty


class PerStep(tuple):
    """A number for each call of the prior, or the first and the last of a straight line."""

    def at(self, step: Step | None) -> Any:
        if step is None or len(self) == step.count:
            return self[step.index if step else 0]
        return self[0] + (self[-1] - self[0]) * step.index / max(1, step.count - 1)


@dataclass(frozen=True)
class Part:
    """A prior, task, method, filter or schedule.

    Attributes:
        name: The option's name, or a plug-in's dotted path.
        kind: The built-in option that it is or derives from, whose tuned values it gets.
        instance: The caller's own object, if that is used as it is.
        values: The settings as they are stored, and `arguments` as the class takes them.
    """

    group: str
    name: str
    kind: str
    factory: Any
    instance: Any = None
    values: dict[str, Any] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def chosen(cls, group: str, name: str, target: Any = None, instance: Any = None) -> "Part":
        """The option `name`, unless a `target` or an `instance` takes its place."""
        if instance is not None:
            target = instance if inspect.isroutine(instance) else type(instance)
        factory = imported(target or option(group, name)["_target_"])
        if not target:
            return cls(group, name, name, factory)
        classes = {n: option(group, n).get("_target_") for n in (name, *options(group))}
        lineage = [dotted(each) for each in getattr(factory, "__mro__", ())]
        kind = next((n for path in lineage for n in classes if classes[n] == path), "")
        own = target if isinstance(target, str) else dotted(factory)
        built_in = kind and classes[kind] == lineage[0]
        return cls(group, kind if built_in else own, kind, factory, instance)

    @property
    def plug_in(self) -> bool:
        return self.name != self.kind

    @property
    def label(self) -> str:
        """The name, unless the user has put other weights in the option's place."""
        usual = self.plug_in or self.values.get("source") == self._option.get("source")
        return self.name if usual else self.values["source"]

    @property
    def _option(self) -> Mapping[str, Any]:
        return option(self.group, self.kind) if self.kind else {}

    @cached_property
    def own(self) -> dict[str, inspect.Parameter]:
        return {} if inspect.isroutine(self.instance) else parameters(self.factory)

    @cached_property
    def shaping(self) -> dict[str, str]:
        """Every filter's noise is shaped alike. For a filter that does not see to that, these are
        the settings that do it afterwards, renamed where the filter has one of that name."""
        if self.group != "filter" or self.kind:
            return {}
        return {name: f"shaping_{name}" if name in self.own else name for name in SHAPING}

    @cached_property
    def settings(self) -> dict[str, inspect.Parameter]:
        return self.own | {key: parameters(Shaping)[name] for name, key in self.shaping.items()}

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: each.default for name, each in self.settings.items()}

    def filled(self, given: Mapping[str, Any], tuned: Mapping[str, Any]) -> "Part":
        """`given` values beat `tuned` ones, which beat the class's defaults."""
        if not self.kind:  # an unrelated plug-in's `zeta` need not mean what ours does
            needed = {n: v for n, v in tuned.items() if self.defaults.get(n) is EMPTY}
            tuned = needed | {key: tuned[n] for n, key in self.shaping.items() if n in tuned}
        chosen = self.defaults | {**self._option, **tuned, **given}
        held = {} if self.instance is None else self.defaults | arguments_of(self.instance, True)
        values, arguments = {}, {}
        for name, parameter in self.settings.items():
            key = f"{self.group}.{name}"
            if held and name in self.own:
                require(name not in given, f"{key} cannot be set on an object: give it there")
                value = argument = held[name]
            else:
                value = chosen[name]
                require(value is not EMPTY, f"{key} has no default, so it must be set")
                argument = _argument(key, value, parameter.annotation)
            if value is parameter.default and not _plain(argument):
                continue
            arguments[name] = argument
            values[name] = value if callable(argument) and _plain(value) else _stored(argument)
        return replace(self, values=values, arguments=arguments)

    def build(self, step: Step | None = None) -> Any:
        arguments = {
            name: value.at(step) if isinstance(value, PerStep) else value
            for name, value in self.arguments.items()
        }
        shaping = {name: arguments.pop(key) for name, key in self.shaping.items()}
        built = self.factory(**arguments) if self.instance is None else self.instance
        if base := BASES.get(self.group):
            require(isinstance(built, base), f"{self.name} must be a subclass of {dotted(base)}")
        else:
            require(callable(built), f"{self.name} must be callable as (noise, step)")
        return Shaped(built, Shaping(**shaping)) if shaping else built

    def as_dict(self) -> dict[str, Any]:
        return {"name": self.name} | ({"_target_": self.name} if self.plug_in else {}) | self.values

    def digests(self) -> dict[str, str]:
        """Of the user's code, kernels, masks and objects that it reads."""
        things = {"_target_": self.factory} if self.plug_in else {}
        things |= {name: value for name, value in self.arguments.items() if not _plain(value)}
        if self.plug_in and self.instance is not None and not is_dataclass(self.instance):
            things["_object_"] = self.instance
        return {
            f"the file of {self.group}.{name}": _digest(thing) for name, thing in things.items()
        }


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


def checked(key: str, value: Any, annotation: Any) -> Any:
    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input should", "should")
        raise UserError(f"{key} {reason}, not {value!r}") from None


def _argument(key: str, value: Any, annotation: Any) -> Any:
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


def _plain(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return all(map(_plain, value.values() if isinstance(value, dict) else value))
    return type(value) in (bool, int, float, str, type(None))


def _stored(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_stored(each) for each in value]
    return value if _plain(value) else str(value) if isinstance(value, Path) else dotted(value)


def _digest(thing: Any) -> str:
    if isinstance(thing, Path):
        files = sorted(path for path in thing.rglob("*") if path.is_file())
        return (
            object_digest([(f.name, file_digest(f)) for f in files])
            if files
            else file_digest(thing)
        )
    if inspect.isclass(thing) or inspect.isfunction(thing):
        module = sys.modules.get(thing.__module__)
        file = thing.__module__ != "__main__" and getattr(module, "__file__", None)
        if file and getattr(module, thing.__qualname__, None) is thing:
            return "" if thing.__module__.startswith("nfcds.") else file_digest(Path(file))
    return object_digest(thing)
