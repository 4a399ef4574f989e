"""Zero-shot image restoration with diffusion priors and frequency-controlled noise."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nfcds.api import restore
    from nfcds.sampling.filters import NFCDS

__all__ = ["NFCDS", "restore"]
__version__ = "0.1.0"

_HOMES = {"NFCDS": "nfcds.sampling.filters", "restore": "nfcds.api"}


def __getattr__(name: str) -> Any:
    # Torch is imported on first use, so that `nfcds --help` answers at once.
    if name not in _HOMES:
        raise AttributeError(f"module 'nfcds' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
