"""Writes `reference.md` from the classes and their docstrings: python docs/reference.py"""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from nfcds.config.classes import EMPTY
from nfcds.config.options import option, options
from nfcds.config.overrides import GROUPS
from nfcds.config.parts import Part
from nfcds.config.rows import shipped_table
from nfcds.config.run_settings import RunSettings
from nfcds.config.safe_rule import safe_row
from nfcds.config.spec import DEFAULT_OPTIONS
from nfcds.figures.model import value_text
from nfcds.operators.noise import NoiseModel
from nfcds.reports.tables import piped

PAGE = Path(__file__).with_suffix(".md")
OPENING = """# Every setting

`python docs/reference.py` writes this page from the code. A default with a star applies only
where no [tuned row](settings.md#where-a-value-comes-from) gives a value; `--cfg job` shows what a
command gets. [The method](method.md) has the symbols.
"""
SECTION = re.compile(r"^(?:Attributes|Args):\n((?:    .*\n?)+)", re.MULTILINE)
ENTRY = re.compile(r"^    (\w+): (.*(?:\n        .*)*)", re.MULTILINE)


def meanings(*classes: type) -> dict[str, str]:
    """From the docstrings of these classes and their bases."""
    owners = [owner for each in classes for owner in reversed(each.__mro__)]
    sections = SECTION.findall("\n\n".join(inspect.cleandoc(o.__doc__ or "") for o in owners))
    return {name: " ".join(text.split()) for name, text in ENTRY.findall("\n".join(sections))}


def choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for each in get_args(annotation) for choice in choices(each)]


def listed(names: list[Any]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def meaning(text: str, annotation: Any) -> str:
    said = all(f"`{choice}`" in text for choice in choices(annotation))
    return text if said else f"{text} Takes {listed(choices(annotation))}."


def default(value: Any) -> str:
    return (
        ""
        if value is EMPTY
        else f"`{value_text(list(value) if isinstance(value, tuple) else value)}`"
    )


def table(heads: list[str], lines: Iterator[tuple[str, ...]]) -> str:
    return piped([heads, *([cell.replace("|", r"\|") for cell in line] for line in lines)])


def of_model(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, str, str]]:
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from of_model(type(field.default), f"{name}.")
        else:
            shown = "" if field.default == {} else default(field.default)
            yield f"`{prefix}{name}`", shown, meaning(meanings(model)[name], field.annotation)


def of_group(group: str) -> Iterator[tuple[str, str, str, str]]:
    """Options that agree on a setting share its line."""
    rows = [*shipped_table(), safe_row("", "plain", 4, True, "", False)]
    tuned = {key for row in rows for level in (row.set, *row.sigma_y.values()) for key in level}
    having: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    names = [name for name in options(group) if name != "auto"]
    for name in names:
        part, own = Part.chosen(group, name), option(group, name)
        told = meanings(NoiseModel, part.factory)
        for setting, parameter in part.settings.items():
            key = f"{group}.{setting}"
            value = default(own.get(setting, parameter.default)) + r" \*" * (key in tuned)
            having[key, value, meaning(told[setting], parameter.annotation)].append(name)
        if group == "task":
            having["task.sigma_y", default(own["sigma_y"]), told["sigma_y"]].append(name)
    keys = [key for key, *_ in having]
    for (key, value, text), owners in sorted(having.items(), key=lambda e: keys.index(e[0][0])):
        others = [name for name in names if name not in owners]
        whose = f"all but {listed(others)}" if len(others) < len(owners) else listed(owners)
        yield f"`{key}`", whose if others else "all", value, text


def page() -> str:
    parts = [OPENING]
    for group in GROUPS:
        usual = f"The default is `{DEFAULT_OPTIONS[group]}`."
        parts.append(f"## `{group}`\n\nOne of {listed(options(group))}. {usual}\n")
        parts.append(table(["Setting", "Of", "Default", "Meaning"], of_group(group)))
    parts += ["## The rest\n", table(["Setting", "Default", "Meaning"], of_model(RunSettings))]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
