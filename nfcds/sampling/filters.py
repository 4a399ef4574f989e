"""What is done to the noise before it is injected again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from nfcds.configurable import Configurable
from nfcds.errors import require
from nfcds.sampling.curves import Curves, as_curves, radial_frequency, weighed
from nfcds.sampling.state import Step

__all__ = ["NFCDS", "Filter", "Flat", "LowPass", "Shaping", "Spectrum", "radial_frequency"]

Filter = Callable[[Tensor, Step], Tensor]


def _is_one(value: float | Tensor) -> bool:
    """A value that is being fitted must stay in the graph, whatever it is."""
    return not isinstance(value, Tensor) and value == 1


def mean_power(half_spectrum: Tensor, width: int) -> Tensor:
    """The mean over the whole spectrum, given the half that `rfft2` keeps."""
    total = half_spectrum.sum((-2, -1)) + half_spectrum[..., 1 : (width + 1) // 2].sum((-2, -1))
    return total / (half_spectrum.shape[-2] * width)


@dataclass(frozen=True, kw_only=True)
class Shaping(Configurable):
    """What is done to the noise after any filter's mask. With the defaults, nothing is.

    Attributes:
        gain: A factor on the noise.
        gain_slope: Added to the gain over the run.
        chroma: A further factor on the noise's colour, as opposed to its brightness.
    """

    gain: float = 1.0
    gain_slope: float = 0.0
    chroma: float = 1.0

    def __post_init__(self) -> None:
        require(self.gain >= 0, f"filter.gain must not be negative, not {self.gain}")
        require(self.chroma >= 0, f"filter.chroma must not be negative, not {self.chroma}")

    def __call__(self, noise: Tensor, step: Step | None = None) -> Tensor:
        if not _is_one(self.chroma):
            noise = noise.mean(-3, keepdim=True).lerp(noise, self.chroma)
        gain = self.gain + self.gain_slope * (step.position if step else 0.0)
        return noise if _is_one(gain) else gain * noise


@dataclass(frozen=True)
class Shaped:
    """A filter from elsewhere, followed by the shaping that ours end with."""

    filter: Filter
    shaping: Shaping

    def __call__(self, noise: Tensor, step: Step) -> Tensor:
        return self.shaping(self.filter(noise, step), step)


@dataclass(frozen=True, kw_only=True)
class Spectrum(Shaping):
    """A free gain per band and call, for `fit` to find. Without `bands` it is white.

    Attributes:
        bands: For the noise that each call gets, the first state's included: its curves.
    """

    bands: list[Curves] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bands is not None:
            as_curves("filter.bands", self.bands, None)

    def __call__(self, noise: Tensor, step: Step | None = None) -> Tensor:
        if self.bands is not None:
            bands = as_curves("filter.bands", self.bands, step.count if step else None)
            noise = weighed(noise, bands[step.receiver if step else 0])
        return super().__call__(noise, step)


@dataclass(frozen=True)
class NFCDS(Spectrum):
    """The paper's high-pass filter (Eqs. 16 and 17), for noise of shape (..., H, W).

        F(n) = gain · IDFT(M ⊙ DFT(n)),    M(ω) = sigmoid(alpha · (‖ω‖ − r))

    Attributes:
        r_thresh: r in cycles per 256 pixels, or a function of the position in the run (0 to 1).
        alpha: The mask's steepness.
        r_slope: Added to r over the run: r(t) = r_thresh + r_slope · position.
        since: The position in the run at which filtering starts; 1 is never.
        part: The part of the noise to filter.
        keep_variance: Whether to give white noise back the variance that the mask takes.
    """

    r_thresh: float | Callable[[float], float] = 35.0
    alpha: float = 5.0
    r_slope: float = 0.0
    since: float = 0.0
    part: Literal["both", "fresh", "predicted"] = "both"
    keep_variance: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        radius = self.r_thresh
        require(callable(radius) or radius >= 0, f"filter.r_thresh must not be negative: {radius}")
        require(self.alpha > 0, f"filter.alpha must be positive, not {self.alpha}")
        require(0 <= self.since <= 1, f"filter.since must be from 0 to 1, not {self.since}")

    def __call__(self, noise: Tensor, step: Step | None = None) -> Tensor:
        position = step.position if step else 0.0
        if position < self.since:
            return Shaping.__call__(self, noise, step)
        spared: Tensor | float = 0.0
        if step and self.part != "both":
            spared = step.predicted if self.part == "fresh" else step.fresh

        h, w = noise.shape[-2:]
        mask = self.mask(h, w, position, noise.device)
        if self.keep_variance:
            mask = mask / mean_power(mask**2, w).sqrt().clamp(min=1e-12)
        spectrum = torch.fft.rfft2(
            (noise - spared).to(torch.promote_types(noise.dtype, torch.float32))
        )
        filtered = torch.fft.irfft2(spectrum * mask, (h, w)).to(noise.dtype)
        return super().__call__(filtered, step).add_(spared)

    def mask(
        self, height: int, width: int, position: float = 0.0, device: torch.device | None = None
    ) -> Tensor:
        """M on the grid of `rfft2`."""
        radius = self.r_thresh(position) if callable(self.r_thresh) else self.r_thresh
        radius = radius + self.r_slope * position
        return torch.sigmoid(self.alpha * (radial_frequency(height, width, device) - radius))


class LowPass(NFCDS):
    """Keeps the band that NFCDS removes (the paper's Fig. 2)."""

    def mask(
        self, height: int, width: int, position: float = 0.0, device: torch.device | None = None
    ) -> Tensor:
        return 1 - super().mask(height, width, position, device)


class Flat(NFCDS):
    """The control: takes as much variance as NFCDS does, but from all frequencies alike."""

    def mask(
        self, height: int, width: int, position: float = 0.0, device: torch.device | None = None
    ) -> Tensor:
        mask = super().mask(height, width, position, device)
        return mean_power(mask**2, width).sqrt().expand_as(mask)
