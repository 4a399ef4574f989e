"""A prior with no weights and an exact answer, for tests and dry runs."""

import torch
from torch import Tensor

from nfcds.errors import require
from nfcds.priors.base import Prior
from nfcds.sampling.filters import mean_power, radial_frequency


class GaussianPrior(Prior):
    """A stationary Gaussian field on the torus, with independent channels.

    Its power falls as 1/(1 + (‖ω‖/knee)²)^1.5, roughly like a photograph's.

    Args:
        size: The side of its tiles.
        mean: Of each pixel, on the [−1, 1] scale.
        variance: Of each pixel.
        knee: The frequency above which the power falls.
        channels: Of the images that it takes.
    """

    revision = "exact"
    continuous = True

    def __init__(
        self,
        size: int = 32,
        mean: float = 0.0,
        variance: float = 0.25,
        knee: float = 8.0,
        channels: int = 3,
    ) -> None:
        super().__init__()
        require(2 <= size <= 4096, f"prior.size must be from 2 to 4096, not {size}")
        require(variance > 0 and knee > 0, "prior.variance and prior.knee must be positive")
        require(1 <= channels <= 1024, f"prior.channels must be from 1 to 1024, not {channels}")
        self.size, self.mean, self.channels = size, mean, channels
        shape = (1 + (radial_frequency(size, size) / knee) ** 2) ** -1.5
        self.power = torch.nn.Buffer(variance * shape / mean_power(shape, size))

    def predict(self, x: Tensor, t: int) -> Tensor:
        alpha_bar = self.alpha_bar_at(t)
        gain = (1 - alpha_bar) ** 0.5 / (alpha_bar * self.power + (1 - alpha_bar))
        return torch.fft.irfft2(
            torch.fft.rfft2(x - alpha_bar**0.5 * self.mean) * gain, x.shape[-2:]
        )
