"""The data-consistency rules, a file per published method."""

from nfcds.sampling.method import Method

__all__ = ["Method"]
