"""What a method may ask of a degradation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from nfcds.configurable import Configurable

Gain = Callable[[Tensor], Tensor]
"""Maps a tensor of positive singular values to one factor each."""


class Operator(Configurable, ABC):
    """A linear map A = UΣVᵀ on batches (N, 3, H, W) of any size."""

    scale: int = 1
    """The image's sides over the measurement's."""
    local: bool = False
    """Whether a region of the measurement can be restored by itself, as `region` gives it."""
    keeps_grey: bool = True
    """Whether a grey picture should be restored to a grey one."""
    aliased: bool = False
    """Whether it downsamples with such gaps between its samples that Aᵀy is a grid of dots."""
    least_noise: float = 0.0
    """The σ_y below which a real picture should not be trusted."""

    @abstractmethod
    def __call__(self, x: Tensor) -> Tensor:
        """Ax."""

    @abstractmethod
    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        """V·gain(Σ)·Uᵀy, with nothing in the null space."""

    def adjoint(self, y: Tensor) -> Tensor:
        return self.back_project(y, lambda s: s)

    def pseudo_inverse(self, y: Tensor) -> Tensor:
        return self.back_project(y, lambda s: 1 / s)

    def weigh(self, x: Tensor, weight: Gain, null: float) -> Tensor:
        """V·weight(Σ)·Vᵀx, with the factor `null` in the null space."""
        return self.back_project(self(x), lambda s: (weight(s) - null) / s).add_(null * x)

    def for_images(self, names: Sequence[str]) -> "Operator":
        """The operator for a batch of these images, if each has a degradation of its own."""
        return self

    def describe(self, like: Tensor) -> str:
        """What is assumed of a degraded picture such as this, beyond the task's name."""
        return ""

    def picture(self, y: Tensor) -> Tensor:
        """The measurement as something to look at, with the image's size."""
        return y.repeat_interleave(self.scale, -2).repeat_interleave(self.scale, -1)

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        """The measurement that a degraded RGB picture stands for. It may grow below and right."""
        return pixels

    def observed(self, like: Tensor) -> Tensor:
        """(H, W): which pixels of a degraded picture carry a measurement."""
        return torch.ones(like.shape[-2:], dtype=torch.bool)

    def region(
        self, y: Tensor, rows: slice, columns: slice, sigma: float
    ) -> tuple["Operator", Tensor]:
        """The operator and the measurement for one part of a large image."""
        return self, self.observe(y[..., rows, columns], sigma)


class TightFrame(Operator):
    """An operator whose singular values are all the same, or zero: it needs only A and Aᵀ."""

    singular_value: float = 1.0

    @abstractmethod
    def adjoint(self, y: Tensor) -> Tensor:
        """Aᵀy."""

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        s = torch.tensor(self.singular_value, dtype=torch.float64)
        return self.adjoint(y) * (gain(s) / s).to(y.dtype)
