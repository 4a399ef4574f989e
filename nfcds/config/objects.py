"""Overrides from Python values, in which a part may be an object."""

import inspect
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from nfcds.config.classes import arguments_of, parameters
from nfcds.config.options import options
from nfcds.config.overrides import GROUPS, Overrides, flatten
from nfcds.config.parts import Part
from nfcds.config.spec import DEFAULT_OPTIONS
from nfcds.errors import require


def from_python(settings: Mapping[str, Any]) -> Overrides:
    overrides: Overrides = {}
    for key, value in flatten(settings).items():
        if key in GROUPS and not isinstance(value, str):
            overrides |= _of_object(key, value)
        else:
            overrides[key] = value
    return {k: v.item() if isinstance(v, np.generic) else v for k, v in overrides.items()}


def _of_object(group: str, thing: Any) -> Overrides:
    """One of our classes stands for its name and arguments. Any other object is used as it is."""
    require(thing is not None, f"{group} needs a name, such as {options(group)[-1]!r}, not None")
    if inspect.isclass(thing):
        return {f"{group}._target_": thing}
    part = Part.chosen(group, DEFAULT_OPTIONS[group], instance=thing)
    remade = is_dataclass(thing) and {f.name for f in fields(thing) if f.init} == set(
        parameters(part.factory)
    )
    if not (part.kind and remade):
        return {f"{group}._object_": thing}
    choice = {f"{group}._target_": type(thing)} if part.plug_in else {group: part.name}
    return choice | {f"{group}.{name}": value for name, value in arguments_of(thing).items()}
