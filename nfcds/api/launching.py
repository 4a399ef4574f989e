"""Making a call one that the tasks of srun or torchrun carry out together."""

import json
import os
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any, cast

from nfcds.execution.precision import true_float32
from nfcds.execution.tasks import together
from nfcds.runs.identity import DEFAULT_ROOT


def launchable[Call: Callable[..., Any]](call: Call) -> Call:
    @wraps(call)
    def launched(*words: Any, **keywords: Any) -> Any:
        request = json.dumps([call.__name__, words, keywords], skipkeys=True, default=_plain)
        folder = Path(keywords.get("out") or DEFAULT_ROOT)
        with true_float32():
            return together(partial(call, *words, **keywords), folder, request)

    return cast(Call, launched)


def _plain(thing: Any) -> str:
    """An object's address differs from task to task."""
    return str(os.fspath(thing)) if isinstance(thing, os.PathLike) else type(thing).__name__
