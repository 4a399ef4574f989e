"""Weights in, noise predictor out."""

from nfcds.priors.base import Prior

__all__ = ["Prior"]
