"""How much of an image lies in each band of radial frequency."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor

from nfcds.sampling.filters import mean_power, radial_frequency

EDGES = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 182)  # in the filter's unit
FREQUENCIES = [(low + high) // 2 for low, high in pairwise(EDGES)]


def band_rms(images: Tensor, edges: Sequence[int]) -> Tensor:
    """(N, bands), whose squares add up to each image's mean square."""
    return _band_means(_power(images), images.shape[-1], edges).sqrt()


def error_spectrum(image: Tensor, reference: Tensor) -> list[float]:
    """The error's RMS amplitude at each of `FREQUENCIES`, so that white noise gives its σ at all.

    It is 0 in a band that a small image does not have.
    """
    power = _power((image.clamp(0, 1) - reference.to(image))[None])
    total, share = _band_means(torch.cat([power, torch.ones_like(power)]), image.shape[-1], EDGES)
    return [float(f"{value:.4g}") for value in (total / share).sqrt().nan_to_num(0).tolist()]


def _power(images: Tensor) -> Tensor:
    return torch.fft.rfft2(images.cpu().float(), norm="ortho").abs().square().mean(1)


def _band_means(power: Tensor, width: int, edges: Sequence[int]) -> Tensor:
    """Each band's part of the mean over the whole spectrum."""
    frequency = radial_frequency(power.shape[-2], width)
    band = torch.bucketize(frequency, torch.tensor(edges[1:]), right=True)
    return torch.stack([mean_power(power * (band == i), width) for i in range(len(edges) - 1)], 1)
