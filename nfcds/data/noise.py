"""Estimating σ_y from a picture."""

import math

import torch
from torch import Tensor

BLOCK = 8
MOST_BLOCKS = 8192
FEWEST_BLOCKS = 100
QUIET_SHARE = 0.25
TEXTURE_RATIO = 2.5  # a photo's power in the middle band over the high one, at its busiest
CLEAN = 0.01  # any photo has this much grain and rounding; it is left alone
FAINT = 0.035  # below this, only a flat spectrum tells noise from texture
LUMA_NOISE = 0.669  # the deviation of JPEG's luma when each channel has unit noise
COLOUR = torch.tensor([[1, 0, -1], [1, -2, 1]]) / torch.tensor([[2.0], [6.0]]).sqrt()

# Where the low and the middle band end, as shares of a block's highest DCT order.
FINE, BELOW_JPEGS_LOSS = (0.45, 0.7), (0.3, 0.5)


def estimate_noise(pixels: Tensor, observed: Tensor, lossy: bool = False) -> float:
    """σ_y of (3, H, W) pixels on the [0, 1] scale, from where `observed` (H, W) is true.

    Scenes have little fine detail in colour, so white noise shows best in channel differences.
    Grey pictures have no colour, and a `lossy` format smooths it away: there brightness has to
    tell.
    """
    size = min(BLOCK, *pixels.shape[-2:])
    stride = max(2, math.isqrt(observed.numel() // MOST_BLOCKS)) | 1  # odd: off JPEG's grid
    blocks = pixels.unfold(1, size, stride).unfold(2, size, stride).flatten(1, 2)
    whole = observed.unfold(0, size, stride).unfold(1, size, stride).flatten(2).all(2)
    blocks = blocks[:, whole.flatten()]
    if size < 4 or not blocks.numel():
        return 0.0

    clipped = bool(pixels.min() >= 0 and pixels.max() <= 1)
    means, brightness = blocks.mean((2, 3)), blocks.mean(0, keepdim=True)
    if torch.equal(blocks[0], blocks[1]) and torch.equal(blocks[0], blocks[2]):
        sigma = _fit(_band_powers(brightness, FINE), means, clipped)
    else:
        colour = torch.einsum("kc,cnij->knij", COLOUR, blocks)
        sigma = _fit(_band_powers(colour, BELOW_JPEGS_LOSS), means, clipped)
        if lossy and len(means[0]) > 4 * FEWEST_BLOCKS:
            powers = _band_powers(brightness, BELOW_JPEGS_LOSS)
            luma = _fit(powers, means, clipped)
            white = powers[1].quantile(0.25) < 1.5 * powers[2].quantile(0.25)
            if white and luma > max(FAINT, 2 * sigma):
                sigma = luma / LUMA_NOISE
    return float(f"{sigma:.2g}") if sigma >= CLEAN else 0.0


def _band_powers(blocks: Tensor, edges: tuple[float, float]) -> Tensor:
    """(3, N): each block's mean power in the low, middle and high band of its DCT."""
    size = blocks.shape[-1]
    k = torch.arange(size)
    dct = torch.cos(torch.pi * k[:, None] * (k + 0.5) / size)
    dct /= dct.norm(dim=1, keepdim=True)
    power = (dct @ blocks @ dct.T).square().mean(0)
    band = torch.bucketize((k[:, None] + k) / (2 * size - 2), torch.tensor([0, *edges]))
    return torch.stack([power[:, band == i].mean(1) for i in (1, 2, 3)])


def _fit(powers: Tensor, means: Tensor, clipped: bool) -> float:
    """σ from the higher frequencies of the blocks whose lowest frequencies are quietest.

    White noise is independent between the bands, so the choice does not bias the estimate. What
    the middle band has over the high one is the scene's texture, whose share is taken off.
    """
    varied = powers[0] > 1e-10  # a saturated or painted area says nothing about the noise
    if not varied.any():
        return 0.0
    (low, middle, high), means = powers[:, varied], means[:, varied]
    noise = high - (middle - high) / (TEXTURE_RATIO - 1)
    sigma = float(high.median().sqrt())
    for _ in range(12):
        left = _variance_left(means, sigma).mean(0) if clipped else torch.ones_like(low)
        usable = left >= 0.8 * left.quantile(0.75)
        share = min(1, max(QUIET_SHARE, FEWEST_BLOCKS / int(usable.sum())))
        quiet = usable & (low / left <= (low / left)[usable].quantile(share))
        sigma = float((noise[quiet].sum() / left[quiet].sum()).clamp(0, 1).sqrt())
    textured = middle[quiet].sum() > 1.5 * high[quiet].sum()
    return 0.0 if textured and sigma < FAINT else sigma


def _variance_left(means: Tensor, sigma: float) -> Tensor:
    """The share of the noise's variance that clipping to [0, 1] leaves, by observed mean."""
    sigma = max(sigma, 1e-3)
    quantiles = torch.special.ndtri((torch.arange(200) + 0.5) / 200)
    noisy = (torch.linspace(0, 1, 256)[:, None] + sigma * quantiles / quantiles.std()).clamp(0, 1)
    nearest = torch.searchsorted(noisy.mean(1), means.contiguous()).clamp(max=255)
    return (noisy.var(1) / sigma**2)[nearest]
