"""The few words of Vega-Lite that the charts are written in.

They are plain dictionaries: Altair's objects, which give the same, take longer to build than all
the rest of a page.
"""

from collections.abc import Mapping, Sequence
from typing import Any

Spec = dict[str, Any]


def view(
    data: str | Sequence[Mapping], mark: Spec, *transforms: Spec | str, **encoding: Any
) -> Spec:
    """`data` is a dataset's name or its records. A transform given as text is a filter."""
    source = {"name": data} if isinstance(data, str) else {"values": data}
    steps = [{"filter": step} if isinstance(step, str) else step for step in transforms]
    found = {"mark": mark, "transform": steps, "encoding": encoding}
    return found | {"data": source} if data != "" else found


def mark(kind: str, **style: Any) -> Spec:
    return {"type": kind, **style}


def quantity(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def category(field: str, title: str | list[str] | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "nominal", "title": title, **more}


def choice(test: str, value: Any, otherwise: Any) -> Spec:
    return {"condition": {"test": test, "value": value}, "value": otherwise}


def lookup(data: Spec, *fields: str) -> Spec:
    """Joins another dataset's fields by the row's key."""
    return {"lookup": "key", "from": {"data": data, "key": "key", "fields": list(fields)}}


def layers(*views: Spec, **size: Any) -> Spec:
    return {"layer": list(views), **size}


def side_by_side(panels: Sequence[Spec]) -> Spec:
    """The page sets `columns` to what its width allows."""
    return {"concat": list(panels), "columns": 3}


def stacked(panels: Sequence[Spec]) -> Spec:
    return {"vconcat": list(panels)}


def own_colours(spec: Spec) -> Spec:
    return spec | {"resolve": {"scale": {"color": "independent"}}}
