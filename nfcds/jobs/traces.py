"""A few images' way through the sampler, for trajectories and spectra."""

import io

import numpy as np
import torch
from torch import Tensor

from nfcds.data.pictures import to_levels
from nfcds.metrics.spectra import band_rms
from nfcds.results.run import BAND_EDGES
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
                (
                    step.index + 1,
                    (state.signal[self.positions] + 1) / 2,
                    band_rms(injected / 2, BAND_EDGES),
                )
            )

    def npz(self, position: int, reference: Tensor) -> bytes:
        """Per frame: the call, the estimate, and its error and the injected noise per band."""
        i, estimates = self.positions.index(position), self._estimates(position, reference)
        buffer = io.BytesIO()
        np.savez(
            buffer,
            calls=[call for call, _, _ in self.frames],
            estimates=to_levels(estimates).permute(0, 2, 3, 1).cpu().numpy(),
            error=band_rms(estimates - reference.to(estimates), BAND_EDGES).numpy(),
            noise=torch.stack([noise[i] for _, _, noise in self.frames]).numpy(),
            band_edges=BAND_EDGES,
        )
        return buffer.getvalue()

    def film(self, position: int, reference: Tensor) -> Tensor:
        """The estimates as one picture, each below the last, which a page can load."""
        return torch.cat(list(self._estimates(position, reference)), 1)

    def _estimates(self, position: int, reference: Tensor) -> Tensor:
        i, (h, w) = self.positions.index(position), reference.shape[-2:]
        return torch.stack([signal[i, :, :h, :w] for _, signal, _ in self.frames])
