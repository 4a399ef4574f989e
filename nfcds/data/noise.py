"""A picture's noise, and its estimate from the pixels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from nfcds.data.bands import BLOCK, block_powers, blocks_of, filtered, variance
from nfcds.data.noise_reader import describe, fitted_reader, telling_blocks

LEAST_ODDS = 1.0  # their logarithm; a picture with lower odds of noise is left alone
FAINTEST = 0.007  # any photo has this much grain and rounding
THUMBNAIL_TEXTURE = 0.035  # at 32 × 32, fainter coloured noise cannot be told from the scene
MARGIN = 1.1  # on the noise's power: noise that is left costs more than detail that is lost


@dataclass(frozen=True)
class Noise:
    """White noise of deviation `sigma_y`, or coloured noise of that deviation.

    Attributes:
        bands: If it is coloured, its amplitude in each band of brightness, and of colour.
    """

    sigma_y: float
    bands: tuple[tuple[float, ...], ...] = ()

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Noise:
        return cls(record["sigma_y"], tuple(map(tuple, record.get("bands", ()))))

    @property
    def record(self) -> dict[str, Any]:
        """For JSON."""
        return {"sigma_y": self.sigma_y, "bands": list(map(list, self.bands))}

    @property
    def peak(self) -> float:
        """The σ_y of the weakest white noise that covers every band."""
        return max(map(max, self.bands), default=self.sigma_y)

    def part_of(self, removed: Tensor) -> Tensor:
        """The noise in (3, H, W) pixels that a denoiser for white noise at `peak` has removed.

        It is a Wiener filter: whatever power a band has over the noise's was the scene's.
        """
        powers = block_powers(blocks_of(removed)).mean(0)
        shares = MARGIN * torch.tensor(self.bands) ** 2 / powers.clamp(min=1e-12)
        return filtered(removed, shares.clamp(max=1))


def estimate_noise(pixels: Tensor, observed: Tensor) -> Noise:
    """The noise of (3, H, W) pixels on the [0, 1] scale, from where `observed` (H, W) is true."""
    if min(observed.shape) < BLOCK or not observed.any():
        return Noise(0.0)
    blocks, seen = telling_blocks(pixels, observed)
    if not len(blocks):
        return Noise(0.0)
    noisy, white, bands = fitted_reader()(describe(blocks, seen, int(observed.sum())))
    if (blocks == blocks[:, :1]).all():
        bands[1] = 0
    sigma_y = _rounded(variance(bands**2).sqrt())
    if noisy < LEAST_ODDS or sigma_y < FAINTEST:
        return Noise(0.0)
    if white > 0:
        return Noise(sigma_y)
    if sigma_y < THUMBNAIL_TEXTURE * 32**2 / observed.numel():
        return Noise(0.0)
    return Noise(sigma_y, tuple(tuple(map(_rounded, curve)) for curve in bands))


def _rounded(level: Tensor) -> float:
    return float(f"{level:.2g}")
