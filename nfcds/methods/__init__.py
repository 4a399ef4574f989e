"""The data-consistency rules, a file per published method."""

from nfcds.operators.base import Tier
from nfcds.sampling.method import Method

__all__ = ["Method", "Tier"]
