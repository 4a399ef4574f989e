"""A few images' way through the sampler, for trajectories and spectra."""

import io

import numpy as np
import torch
from torch import Tensor

from nfcds.data.pictures import to_levels
from nfcds.results.run import BAND_EDGES
from nfcds.sampling.filters import mean_power, radial_frequency
from nfcds.sampling.state import State

FRAMES = 12


class Recorder:
    """Keeps evenly spaced states of some of a batch's images."""

    def __init__(self, positions: list[int]) -> None:
        self.positions = positions
        self.frames: list[tuple[int, Tensor, Tensor]] = []

    def __call__(self, state: State) -> None:
        step = state.step
        if self.positions and step.index in np.linspace(0, step.count - 1, FRAMES).round():
            injected = step.next.v * state.noise[self.positions]
            self.frames.append(
                (step.index + 1, (state.signal[self.positions] + 1) / 2, _band_rms(injected / 2))
            )

    def npz(self, position: int, reference: Tensor) -> bytes:
        """Per frame: the call, the estimate, and its error and the injected noise per band."""
        i, (h, w) = self.positions.index(position), reference.shape[-2:]
        estimates = torch.stack([signal[i, :, :h, :w] for _, signal, _ in self.frames])
        buffer = io.BytesIO()
        np.savez(
            buffer,
            calls=[call for call, _, _ in self.frames],
            estimates=to_levels(estimates).permute(0, 2, 3, 1).cpu().numpy(),
            error=_band_rms(estimates - reference.to(estimates)).numpy(),
            noise=torch.stack([noise[i] for _, _, noise in self.frames]).numpy(),
            band_edges=BAND_EDGES,
        )
        return buffer.getvalue()


def _band_rms(images: Tensor) -> Tensor:
    """(N, bands), whose squares add up to each image's mean square."""
    h, w = images.shape[-2:]
    power = torch.fft.rfft2(images.cpu(), norm="ortho").abs().square().mean(1)
    band = torch.bucketize(radial_frequency(h, w), torch.tensor(BAND_EDGES[1:]), right=True)
    bands = range(len(BAND_EDGES) - 1)
    return torch.stack([mean_power(power * (band == i), w) for i in bands], 1).sqrt()
