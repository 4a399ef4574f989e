"""The forward models A in y = A(x) + σn, a file per family."""

from nfcds.operators.base import Linear, Operator, Spectral, Tier, TightFrame

__all__ = ["Linear", "Operator", "Spectral", "Tier", "TightFrame"]
