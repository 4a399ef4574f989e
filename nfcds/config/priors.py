"""The priors that specs name, each built once."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from nfcds.config.parts import Part
from nfcds.digests import stamp
from nfcds.priors.base import Prior


class _Keyed:
    """A part that equals any other with the same class, settings and files."""

    def __init__(self, part: Part) -> None:
        paths = (Path(v).expanduser() for v in part.values.values() if isinstance(v, str) and v)
        files = tuple(stamp(path) for path in paths if path.exists())
        held = tuple(id(v) for v in part.arguments.values() if hasattr(v, "__dict__"))
        self.part, self.key = part, (part.factory, json.dumps(part.values), files, held)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: Any) -> bool:
        return self.key == other.key


def find_prior(part: Part) -> Prior:
    """With its files found, which tells its size and revision, but perhaps not yet loaded."""
    return _built(_Keyed(part)) if part.instance is None else part.build()


@lru_cache(maxsize=4)
def _built(keyed: _Keyed) -> Prior:
    return keyed.part.build()
