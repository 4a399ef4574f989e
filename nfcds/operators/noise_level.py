"""Estimating σ_y from a picture."""

import math

import torch
from torch import Tensor

BLOCK = 8
MOST_BLOCKS = 8192
QUIET_SHARE = 0.15
CLEAN = 0.01  # any photo has this much grain and rounding; it is left alone
COLOUR = torch.tensor([[1, 0, -1], [1, -2, 1]]) / torch.tensor([[2.0], [6.0]]).sqrt()


def estimate_noise(pixels: Tensor, observed: Tensor) -> float:
    """σ_y of (3, H, W) pixels on the [0, 1] scale, from where `observed` (H, W) is true.

    Scenes have little fine detail in colour, so white noise shows best in channel differences.
    Grey pictures have no colour, and JPEG smooths it away: there brightness has to tell.
    """
    size = min(BLOCK, *pixels.shape[-2:])
    stride = max(2, math.isqrt(observed.numel() // MOST_BLOCKS)) | 1  # odd: off JPEG's grid
    blocks = pixels.unfold(1, size, stride).unfold(2, size, stride).flatten(1, 2)
    blocks = blocks[
        :, observed.unfold(0, size, stride).unfold(1, size, stride).flatten(2).all(2).flatten()
    ]
    if size < 4 or not blocks.numel():
        return 0.0

    clipped = bool(pixels.min() >= 0 and pixels.max() <= 1)
    means = blocks.mean((2, 3))
    colour, _ = _fit(torch.einsum("kc,cnij->knij", COLOUR, blocks), means, clipped)
    brightness, slope = _fit(blocks.mean(0, keepdim=True), means, clipped)
    grey = colour < 1e-6
    smoothed = colour < brightness / 2 and brightness > 2 * CLEAN and slope < 3
    sigma = brightness if grey or smoothed else colour
    return float(f"{sigma:.2g}") if sigma >= CLEAN else 0.0


def _fit(blocks: Tensor, means: Tensor, clipped: bool) -> tuple[float, float]:
    """σ from the high frequencies of the blocks whose low frequencies are quietest.

    White noise is independent between the bands, so the choice does not bias the estimate. Also
    returns the low band's power over the high band's, which is 1 for white noise.
    """
    size = blocks.shape[-1]
    k = torch.arange(size)
    dct = torch.cos(torch.pi * k[:, None] * (k + 0.5) / size)
    dct /= dct.norm(dim=1, keepdim=True)
    power = (dct @ blocks @ dct.T).square().mean(0)
    order = k[:, None] + k
    low, high = power[:, (order > 0) & (order < size)].mean(1), power[:, order >= size].mean(1)

    varied = low > 0  # a saturated or painted area says nothing about the noise
    if not varied.any():
        return 0.0, 1.0
    low, high, means = low[varied], high[varied], means[:, varied]
    sigma = float(high.median().sqrt())
    for _ in range(12):
        left = _variance_left(means, sigma).mean(0) if clipped else torch.ones_like(low)
        usable = left >= left.max() / 2
        quiet = usable & (low / left <= (low / left)[usable].quantile(QUIET_SHARE))
        sigma = min(1.0, float((high[quiet].sum() / left[quiet].sum()).sqrt()))
    return sigma, float(low[usable].median() / high[usable].median().clamp(min=1e-12))


def _variance_left(means: Tensor, sigma: float) -> Tensor:
    """The share of the noise's variance that clipping to [0, 1] leaves, by observed mean."""
    sigma = max(sigma, 1e-3)
    quantiles = torch.special.ndtri((torch.arange(200) + 0.5) / 200)
    noisy = (torch.linspace(0, 1, 256)[:, None] + sigma * quantiles / quantiles.std()).clamp(0, 1)
    nearest = torch.searchsorted(noisy.mean(1), means.contiguous()).clamp(max=255)
    return (noisy.var(1) / sigma**2)[nearest]
