"""Zero-shot image restoration with diffusion priors and frequency-controlled noise."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from nfcds.errors import UnreadableError, UserError

if TYPE_CHECKING:
    from nfcds.api.commands import evaluate, experiment, fit, restore_files, score, settings, sweep
    from nfcds.api.fetching import fetch
    from nfcds.api.images import restore
    from nfcds.api.measurements import solve
    from nfcds.api.reporting import load, report
    from nfcds.api.reproducing import reproduce
    from nfcds.api.syncing import sync
    from nfcds.sampling.filters import NFCDS

__all__ = [
    "NFCDS",
    "UnreadableError",
    "UserError",
    "evaluate",
    "experiment",
    "fetch",
    "fit",
    "load",
    "report",
    "reproduce",
    "restore",
    "restore_files",
    "score",
    "settings",
    "solve",
    "sweep",
    "sync",
]
__version__ = "0.2.0"

_HOMES = {
    "NFCDS": "sampling.filters",
    "restore": "api.images",
    "solve": "api.measurements",
    "load": "api.reporting",
    "report": "api.reporting",
    "reproduce": "api.reproducing",
    "sync": "api.syncing",
    "fetch": "api.fetching",
}


def __getattr__(name: str) -> Any:
    # Torch is imported on first use, so that `nfcds --help` answers at once.
    if name in __all__:
        return getattr(import_module(f"nfcds.{_HOMES.get(name, 'api.commands')}"), name)
    if name.isidentifier() and not name.startswith("_") and find_spec(f"nfcds.{name}"):
        return import_module(f"nfcds.{name}")
    raise AttributeError(f"module 'nfcds' has no attribute {name!r}")
