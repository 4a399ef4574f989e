"""Plug-in priors: nfcds evaluate task=denoise prior._target_=my_priors.Shrinkage"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from nfcds.priors import Denoiser


class EDM(Denoiser):
    """A preconditioned network D(u, σ), whose σ is our v. Name it with prior.load=my_file.load."""

    def __init__(self, load: Callable[[], nn.Module], size: int = 64, channels: int = 3) -> None:
        super().__init__()
        self.network, self.size, self.channels = load(), size, channels

    def denoise(self, u: Tensor, v: float) -> Tensor:
        return self.network(u, v * u.new_ones(len(u)))


class Flow(EDM):
    """A network w(x, τ) for the velocity ε − x₀ at x = (1−τ)·x₀ + τ·ε."""

    def denoise(self, u: Tensor, v: float) -> Tensor:
        tau, x = v / (1 + v), u / (1 + v)
        return x - tau * self.network(x, tau * u.new_ones(len(u)))


class Shrinkage(Denoiser):
    """A grey denoiser with no weights: it damps each tile's weak frequencies."""

    size, channels = 8, 1

    def denoise(self, u: Tensor, v: float) -> Tensor:
        spectrum = torch.fft.rfft2(u, norm="ortho")
        power = torch.view_as_real(spectrum).square().sum(-1)
        return torch.fft.irfft2(spectrum * power / (power + 3 * v**2), norm="ortho")
