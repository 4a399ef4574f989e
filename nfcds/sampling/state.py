"""The quantities that methods, filters and schedules pass to each other.

Images are batches (N, 3, H, W) on the [−1, 1] scale. With ᾱ the prior's signal level, a = √ᾱ,
b = √(1−ᾱ) and v = b/a, so that x = a·x₀ + b·ε.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.operators.base import Gain, Operator
from nfcds.sampling.streams import Streams


@dataclass(frozen=True)
class Level:
    """A timestep of the prior. The clean image has t = −1 and ᾱ = 1.

    While levels are being fitted, both are scalar tensors, and t lies between the prior's own.
    """

    t: int
    alpha_bar: float

    @property
    def a(self) -> float:
        return self.alpha_bar**0.5

    @property
    def b(self) -> float:
        return (1 - self.alpha_bar) ** 0.5

    @property
    def v(self) -> float:
        return self.b / self.a

    @property
    def clean(self) -> bool:
        return bool(self.t < 0)


CLEAN = Level(-1, 1.0)


@dataclass(frozen=True)
class Step:
    """The move from one level to the next. A filter also gets the noise's parts and the streams."""

    index: int
    count: int
    now: Level
    next: Level
    predicted: Tensor | float = 0.0
    fresh: Tensor | float = 0.0
    streams: Streams | None = None
    starts: bool = False
    """Whether the noise is that of the first state."""

    @property
    def receiver(self) -> int:
        """The call that gets this step's noise."""
        return 0 if self.starts else min(self.index + 1, self.count - 1)

    @property
    def position(self) -> float:
        """How much of the run lies behind this step, from 0 up to 1."""
        return self.index / self.count


@dataclass(frozen=True)
class Problem:
    """y = Ax + σn. This σ is on the [−1, 1] scale: twice the σ_y that users quote."""

    operator: Operator
    y: Tensor
    sigma: float

    def blank(self) -> Tensor:
        """Zeros with the image's shape, taking no memory."""
        n, _, h, w = self.y.shape
        return self.y.new_zeros(()).expand(n, 3, h * self.operator.scale, w * self.operator.scale)

    def correct(self, x0: Tensor, gain: Gain) -> Tensor:
        """x₀ + V·gain(Σ)·Uᵀ(y − Ax₀)."""
        return self.operator.back_project(self.y - self.operator(x0), gain).add_(x0)

    def inverse_gain(self, v: float) -> Gain:
        """1/s, rolled off towards s = 0 wherever it would raise the measurement's noise above v."""
        return lambda s: s / torch.maximum(s, s.max().clamp(max=self.sigma / v)) ** 2

    def estimate(self, v: float = 1.0) -> Tensor:
        """The plain back-projection: the answer with no prior."""
        return self.operator.back_project(self.y, self.inverse_gain(v))


@dataclass(frozen=True)
class Prediction:
    """What the prior makes of the state x."""

    x: Tensor
    epsilon: Tensor
    x0: Tensor
    level: Level

    def noise_around(self, signal: Tensor) -> Tensor:
        """The ε̂ for which x = a·signal + b·ε̂."""
        return (self.x - self.level.a * signal).div_(self.level.b)


@dataclass(frozen=True)
class State:
    """The outcome of a step: x = a′·signal + b′·noise."""

    step: Step
    signal: Tensor
    noise: Tensor
    x: Tensor
