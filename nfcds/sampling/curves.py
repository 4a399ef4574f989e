"""Weights by frequency: a curve for brightness and one for colour, straight between fixed knots."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nfcds.errors import UserError, require
from nfcds.operators.borders import mirror_to

PAPER_SIZE = 256
KNOTS = (0, 12, 24, 34, 46, 62, 84, 115, 180)  # in cycles per 256 pixels

Curves = list[list[float]]
"""Brightness, then colour, with a value at each knot."""


def radial_frequency(height: int, width: int, device: torch.device | None = None) -> Tensor:
    """‖ω‖ on the grid of `rfft2`, in cycles per 256 pixels whatever the image's size."""
    rows = torch.fft.fftfreq(height, device=device)
    return PAPER_SIZE * torch.hypot(rows[:, None], torch.fft.rfftfreq(width, device=device))


def as_curves(key: str, values: Any, *leading: int | None) -> Tensor:
    """A tensor (*leading, 2, knots). A length that is None may be any."""
    try:
        curves = torch.as_tensor(values, dtype=torch.float32)
    except ValueError:
        raise UserError(f"{key} has lists of unequal lengths") from None
    wanted = (*leading, 2, len(KNOTS))
    fits = curves.ndim == len(wanted) and all(
        length in (None, found) for length, found in zip(wanted, curves.shape, strict=True)
    )
    shapes = (" × ".join(str(n or "any") for n in each) for each in (wanted, curves.shape))
    require(fits, "{} needs {} values, and has {}".format(key, *shapes))
    return curves


def weighed(x: Tensor, curves: Tensor) -> Tensor:
    """Images (…, C, H, W), as periodic ones."""
    h, w = x.shape[-2:]
    below, share = _places(h, w, x.device)
    if x.is_cuda and not curves.is_cuda:  # from pinned memory, the copy waits for no queued work
        curves = curves.pin_memory()
    curves = curves.to(x.device, non_blocking=x.is_cuda)
    bright, colour = curves[:, below].lerp(curves[:, below + 1], share)
    spectrum = torch.fft.rfft2(x)
    mean = spectrum.mean(-3, keepdim=True)
    return torch.fft.irfft2(mean * (bright - colour) + spectrum * colour, (h, w))


def weighed_without_wrapping(x: Tensor, curves: Tensor) -> Tensor:
    """The same on mirrored images, so that one border does not leak into the opposite one."""
    h, w = x.shape[-2:]
    return weighed(mirror_to(x, 2 * h, 2 * w), curves)[..., :h, :w]


@lru_cache(maxsize=2)
def _places(height: int, width: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """For each frequency, the knot below it and how far it lies towards the next."""
    place = np.interp(radial_frequency(height, width).numpy(), KNOTS, range(len(KNOTS)))
    below = np.minimum(place.astype(np.int64), len(KNOTS) - 2)
    share = (place - below).astype(np.float32)
    return torch.from_numpy(below).to(device), torch.from_numpy(share).to(device)
