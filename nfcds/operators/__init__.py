"""The degradations A in y = Ax + σn, a file per family."""

from nfcds.operators.base import Operator, TightFrame

__all__ = ["Operator", "TightFrame"]
