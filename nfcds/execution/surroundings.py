"""Undoing what libraries do to the whole process, which belongs to the caller."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def signal_restorer() -> Callable[[], None]:
    """A function that puts back the handlers of now."""
    kept = {number: signal.getsignal(number) for number in signal.valid_signals()}

    def restore() -> None:
        for number, handler in kept.items():
            changed = handler is not None and signal.getsignal(number) != handler
            if changed and threading.current_thread() is threading.main_thread():
                signal.signal(number, handler)

    return restore


@contextmanager
def quiet(*names: str) -> Iterator[None]:
    """These loggers tell only of errors."""
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in levels:
        logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


@contextmanager
def keeping_variables(*names: str) -> Iterator[None]:
    """It touches no other variable of the environment, which another thread may be using."""
    before = {name: os.environ[name] for name in names if name in os.environ}
    try:
        yield
    finally:
        for name in set(names) - set(before):
            os.environ.pop(name, None)
        os.environ.update(before)


@contextmanager
def importable(folders: Iterable[Path]) -> Iterator[None]:
    """For plug-ins."""
    added = [path for path in {str(f.resolve()): None for f in folders} if path not in sys.path]
    sys.path += added
    try:
        yield
    finally:
        sys.path[:] = [path for path in sys.path if path not in added]
