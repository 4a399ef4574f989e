"""Short digests of values, files and live objects, which tell whether they have changed."""

import hashlib
import json
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def digest(value: Any, length: int = 16) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def stamp(path: Path) -> tuple[tuple[int, ...], ...]:
    """Changes whenever a file, or any in a folder, is written. It reads none of them."""
    found = (p.stat() for p in [path, *sorted(path.rglob("*"))] if p.is_file())
    return tuple((each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found)


def object_digest(thing: Any) -> str:
    """Of an object's code and state, for those that no file defines, as in a notebook."""
    total = hashlib.sha256()
    for piece in _pieces(thing, {}):
        total.update(piece if isinstance(piece, bytes) else piece.encode(errors="replace"))
    return total.hexdigest()[:16]


def _pieces(thing: Any, seen: dict[int, Any]) -> Iterator[bytes | str]:
    if isinstance(thing, bool | int | float | complex | str | bytes | Path | None):
        yield repr(thing)
    elif id(thing) not in seen:
        seen[id(thing)] = thing  # held, so that no later object gets its id
        yield getattr(thing, "__qualname__", type(thing).__qualname__)
        for piece in _contents(thing):
            yield from _pieces(piece, seen)


def _contents(thing: Any) -> list[Any]:
    if isinstance(thing, ModuleType) or (isinstance(thing, type | FunctionType) and _fixed(thing)):
        return [thing.__name__]
    if isinstance(thing, type):
        members = {k: v for k, v in vars(thing).items() if not k.startswith(("_abc", "__data"))}
        members.pop("__slotnames__", None)  # which pickling adds
        return [members, thing.__bases__]
    if isinstance(thing, FunctionType):
        used = {name: thing.__globals__.get(name) for name in _names(thing.__code__)}
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, used]
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_consts, thing.co_names]
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, property):
        return [thing.fget]
    if isinstance(thing, Mapping | list | tuple):
        return list(thing.items() if isinstance(thing, Mapping) else thing)
    if isinstance(thing, set | frozenset):
        return sorted(map(repr, thing))
    if hasattr(thing, "detach"):
        plain = thing.detach().cpu()
        return [(plain if plain.is_complex() else plain.double()).numpy()]
    if hasattr(thing, "tobytes"):
        return [repr(getattr(thing, "shape", "")), hashlib.sha256(thing.tobytes()).digest()]
    kind, passing = type(thing), getattr(thing, "passing_state", ())
    state = {
        name: value
        for name, value in getattr(thing, "__dict__", {}).items()
        if name not in passing and not isinstance(getattr(kind, name, None), cached_property)
    }
    return [kind, state]


def _names(code: CodeType) -> list[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for names in inner for name in names)]


def _fixed(thing: Any) -> bool:
    """Whether a class or function is ours or a library's, so that its name says enough."""
    module = str(thing.__module__)
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    ours = module.partition(".")[0] in ("nfcds", *sys.builtin_module_names)
    return ours or (module != "__main__" and file.startswith(LIBRARIES))
