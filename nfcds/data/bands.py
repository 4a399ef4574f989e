"""Frequency bands of brightness and of colour, as the DCT of 8 × 8 blocks sees them.

Every transform is orthonormal, so white noise of deviation σ has the power σ² in each band.
"""

import math

import numpy as np
import torch
from scipy import fft
from torch import Tensor
from torch.nn import functional

BLOCK = 8  # as in JPEG
MOST_BLOCKS = 8192

AXES = functional.normalize(torch.tensor([[1.0, 1, 1], [1, 0, -1], [1, -2, 1]]))
"""From RGB to brightness and two colours."""

_ORDERS = torch.arange(float(BLOCK))
DCT = functional.normalize(torch.cos(torch.pi * _ORDERS[:, None] * (_ORDERS + 0.5) / BLOCK))
_RADII = torch.hypot(_ORDERS[:, None], _ORDERS).flatten()
_BAND = torch.bucketize(_RADII, torch.tensor([0.5, 1.5, 2.5, 3.7, 5.2, 7]))
_MEMBERS = functional.one_hot(_BAND)[:, 1:].float()
_MEANS = _MEMBERS / _MEMBERS.sum(0)

CENTRES = _RADII @ _MEANS
"""Of the six bands, in cycles per 16 pixels."""


def blocks_of(pixels: Tensor) -> Tensor:
    """(N, C, 8, 8): evenly spaced blocks of (C, H, W) pixels."""
    stride = max(2, math.isqrt(pixels[0].numel() // MOST_BLOCKS)) | 1  # odd: off JPEG's grid
    blocks = pixels.unfold(1, BLOCK, stride).unfold(2, BLOCK, stride)
    return blocks.permute(1, 2, 0, 3, 4).flatten(0, 1)


def to_axes(rgb: Tensor) -> Tensor:
    return torch.einsum("kc,...cij->...kij", AXES, rgb)


def band_powers(planes: Tensor) -> Tensor:
    """(…, 6) from (…, 8, 8)."""
    return (DCT @ planes @ DCT.T).square().flatten(-2) @ _MEANS


def block_powers(blocks: Tensor) -> Tensor:
    """(N, 2, 6): the power of RGB blocks in each band of brightness, and of colour."""
    powers = band_powers(to_axes(blocks))
    return torch.stack([powers[:, 0], powers[:, 1:].mean(1)], 1)


def variance(powers: Tensor) -> Tensor:
    """Of each pixel, given (2, 6) powers."""
    return powers[[0, 1, 1]].mean(0) @ _MEMBERS.sum(0) / _MEMBERS.sum()


def filtered(pixels: Tensor, gains: Tensor) -> Tensor:
    """(3, H, W) pixels, weighed by (2, 6) gains that are interpolated between the bands."""
    rows, columns = (np.arange(side, dtype=np.float32) * BLOCK / side for side in pixels.shape[1:])
    radii = np.hypot(rows[:, None], columns)
    out = torch.zeros_like(pixels)
    for axis, curve in zip(AXES, gains[[0, 1, 1]], strict=True):  # one at a time, for memory
        spectrum = fft.dctn(torch.tensordot(axis, pixels, 1).numpy(), overwrite_x=True)
        spectrum *= np.interp(radii, CENTRES, curve)
        out.addcmul_(axis[:, None, None], torch.from_numpy(fft.idctn(spectrum, overwrite_x=True)))
    return out
