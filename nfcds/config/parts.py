"""One part of a recipe: its class, and a checked value for each of that class's settings."""

import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from nfcds.config.classes import EMPTY, arguments_of, dotted, imported, parameters
from nfcds.config.options import option, options
from nfcds.config.overrides import SHAPING
from nfcds.config.values import PerStep, argument_for, as_stored, is_plain
from nfcds.digests import file_digest, object_digest
from nfcds.errors import require
from nfcds.operators.base import Operator
from nfcds.operators.noise import NoiseModel
from nfcds.operators.physics import adapted
from nfcds.priors.base import Prior
from nfcds.sampling.filters import Shaped, Shaping
from nfcds.sampling.method import Method
from nfcds.sampling.schedules import Schedule
from nfcds.sampling.state import Step

BASES = {"prior": Prior, "task": Operator, "method": Method, "schedule": Schedule}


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
    def chosen(cls, group: str, name: str, target: Any = None, instance: Any = None) -> Part:
        """The option `name`, unless a `target` or an `instance` takes its place."""
        if instance is not None:
            _require_usable(group, adapted(instance))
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

    @property
    def noise_key(self) -> str:
        """Every task has this setting. It is renamed where the operator has one of that name."""
        return "added_noise" if "noise" in self.own else "noise"

    @cached_property
    def settings(self) -> dict[str, inspect.Parameter]:
        shaping = {key: parameters(Shaping)[name] for name, key in self.shaping.items()}
        noise = {self.noise_key: parameters(NoiseModel)["noise"]} if self.group == "task" else {}
        return self.own | shaping | noise

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: each.default for name, each in self.settings.items()}

    def filled(self, given: Mapping[str, Any], tuned: Mapping[str, Any]) -> Part:
        """`given` values beat `tuned` ones, which beat the class's defaults."""
        changes = {name: value for name, value in given.items() if name in self.own}
        if changes and is_dataclass(self.instance):  # it is made again, with its other values
            return replace(self, instance=None).filled(
                arguments_of(self.instance, True) | dict(given), tuned
            )
        if not self.kind:  # an unrelated plug-in's `zeta` need not mean what ours does
            needed = {
                n: v
                for n, v in tuned.items()
                if self.defaults.get(n) is EMPTY and n not in self.shaping
            }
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
                unset = value is None is parameter.default  # many annotations leave None out
                argument = None if unset else argument_for(key, value, parameter.annotation)
            if value is parameter.default and not is_plain(argument):
                continue
            arguments[name] = argument
            values[name] = value if callable(argument) and is_plain(value) else as_stored(argument)
        return replace(self, values=values, arguments=arguments)

    def build(self, step: Step | None = None) -> Any:
        arguments = {
            name: value.at(step) if isinstance(value, PerStep) else value
            for name, value in self.arguments.items()
        }
        shaping = {name: arguments[key] for name, key in self.shaping.items()}
        own = {name: value for name, value in arguments.items() if name in self.own}
        built = adapted(self.factory(**own) if self.instance is None else self.instance)
        _require_usable(self.group, built)
        return Shaped(built, Shaping(**shaping)) if shaping else built

    def as_dict(self) -> dict[str, Any]:
        return {"name": self.name} | ({"_target_": self.name} if self.plug_in else {}) | self.values

    def digests(self) -> dict[str, str]:
        """Of the user's code, kernels, masks and objects that it reads."""
        things = {"_target_": self.factory} if self.plug_in else {}
        things |= {name: value for name, value in self.arguments.items() if not is_plain(value)}
        if self.plug_in and self.instance is not None and not is_dataclass(self.instance):
            things["_object_"] = self.instance
        return {
            f"the file of {self.group}.{name}": _digest(thing) for name, thing in things.items()
        }


def _require_usable(group: str, thing: Any) -> None:
    name = dotted(thing)
    if base := BASES.get(group):
        require(isinstance(thing, base), f"{name} must be a subclass of {dotted(base)}")
    else:
        require(callable(thing), f"{name} must be callable as (noise, step)")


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
