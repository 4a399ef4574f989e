"""Keeping a machine's folders out of what is logged."""

import os
import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd

FOLDERS = re.compile(r"(?<![^\s=,(\[\"'])(?:~|[A-Za-z]:)?[/\\](?:[^\s/\\,=]+[/\\])+(?=[^\s/\\])")


class Censor:
    """Cuts each absolute path down to its last name, also within a label or a sentence.

    It remembers the paths that were whole values, since a space hides where one ends in a label.
    """

    def __init__(self) -> None:
        self._seen: dict[str, str] = {}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self(each) for each in value]
        if isinstance(value, pd.DataFrame):
            return value.map(self).rename(columns=self)
        if not isinstance(value, str):
            return value
        if os.path.lexists(whole := os.path.expanduser(value)) and PurePath(whole).is_absolute():  # noqa: PTH111
            self._seen[value] = PurePath(whole).name or value
        for path in sorted(self._seen, key=len, reverse=True):
            value = value.replace(path, self._seen[path])
        return FOLDERS.sub("", value)
