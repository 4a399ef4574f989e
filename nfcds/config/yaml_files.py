"""Reading the YAML files that users edit, and writing ours."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML, YAMLError, events

from nfcds.errors import UserError, first_line, require, suggest

MAX_BYTES = 1_000_000
MAX_DEPTH = 16
MAX_VALUES = 100_000  # with aliases written out
UNION_BRANCH = re.compile(r"constrained-|\w*\[")  # pydantic adds these to the path of a key


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


def shipped_names(kind: str) -> dict[str, Path]:
    package = Path(__file__).parents[1]
    installed = package / "shipped"
    folder = (installed if installed.is_dir() else package.parent) / kind  # or else a checkout
    return {path.stem: path for path in folder.glob("*.yaml")}


def shipped(kind: str, name: str) -> Path:
    """`name` if it is a file, or else the experiment or sweep of that name that nfcds ships."""
    if Path(name).is_file():
        return Path(name)
    known = shipped_names(kind)
    stem = name.removeprefix(f"{kind}/").removesuffix(".yaml")
    require(stem in known, f"no file {name}, and none among the {kind}: {suggest(stem, known)}")
    return known[stem]


def read_yaml(path: Path) -> dict[str, Any]:
    """YAML 1.2, in which `1e-3` is a number, `no` is text and a repeated key is an error."""
    require(path.is_file(), f"no such file: {path}")
    require(path.stat().st_size <= MAX_BYTES, f"{path} is over the limit of {MAX_BYTES:,} bytes")
    text = path.read_bytes()
    try:
        _check_size(path, text)
        content = YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or f"{first_line(error)}; save it as UTF-8"
        where = f"{path}, line {mark.line + 1}" if mark else path
        raise UserError(f"{where}: {problem}") from None
    require(isinstance(content, dict), f"{path} should hold `key: value` lines")
    return content


class _Dumper(yaml.SafeDumper):
    def represent_numbers(self, items: list) -> yaml.Node:
        """A list of numbers takes one line."""
        flat = all(type(item) in (int, float) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=flat)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(list, _Dumper.represent_numbers)


def dump_yaml(content: Any) -> str:
    return yaml.dump(content, Dumper=_Dumper, width=100, sort_keys=False, allow_unicode=True)


def validated[Model: BaseModel](model: type[Model], content: Any, where: object = None) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in fault["loc"] if not UNION_BRANCH.match(str(part)))
        if fault["type"] == "extra_forbidden":
            known = model.model_fields if len(fault["loc"]) == 1 else None
            reason = "unknown key" + (f": {suggest(key, known)}" if known else "")
        else:
            reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "should")
        raise UserError(": ".join(str(part) for part in (where, key, reason) if part)) from None


def _check_size(path: Path, text: bytes) -> None:
    values = 0
    opened: list[tuple[Any, int]] = []
    sizes: dict[Any, int] = {}
    for event in YAML(typ="safe", pure=True).parse(text):
        if isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, values))
            sizes[event.anchor] = MAX_VALUES  # an alias inside its own anchor never ends
        elif isinstance(event, events.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, events.AliasEvent) else 1
        require(len(opened) <= MAX_DEPTH, f"{path} is nested over the limit of {MAX_DEPTH} levels")
        require(values <= MAX_VALUES, f"{path} is over the limit of {MAX_VALUES:,} values")
