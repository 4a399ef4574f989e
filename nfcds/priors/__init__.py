"""Weights in, noise predictor out."""

from nfcds.priors.base import Prior
from nfcds.priors.denoiser import Denoiser

__all__ = ["Denoiser", "Prior"]
