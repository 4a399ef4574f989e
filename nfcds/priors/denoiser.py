"""A prior from any Gaussian denoiser."""

from abc import abstractmethod
from typing import Any

from torch import Tensor

from nfcds.priors.base import Prior
from nfcds.sampling.state import Level


class Denoiser(Prior):
    """A subclass gives `size` and `denoise`. It gets the very levels that a schedule names."""

    continuous = any_level = True

    @abstractmethod
    def denoise(self, u: Tensor, v: float) -> Tensor:
        """The mean of x₀ given u = x₀ + v·z, for a batch (N, channels, size, size) on [−1, 1].

        While levels are being fitted, v is a scalar tensor.
        """

    def time_of(self, level: Level) -> Any:
        return level.v

    def predict(self, x: Tensor, t: Any) -> Tensor:
        u = x * (1 + t**2) ** 0.5
        return (u - self.denoise(u, t)) / t
