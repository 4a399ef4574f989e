"""The quantities that methods, filters and schedules pass to each other.

Images are batches (N, C, H, W) on the [−1, 1] scale. With ᾱ the prior's signal level, a = √ᾱ,
b = √(1−ᾱ) and v = b/a, so that x = a·x₀ + b·ε.
"""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor

from nfcds.operators.base import Gain, Operator, Tier
from nfcds.operators.krylov import norms, scaled
from nfcds.sampling.streams import Streams

POWER_ITERATIONS = 12


@dataclass(frozen=True)
class Level:
    """A timestep of the prior. The clean image has t = −1 and ᾱ = 1.

    A t between the prior's own is a scalar tensor, and while levels are being fitted so is ᾱ.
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
    """The move from one level to the next. A filter also gets the noise's two parts."""

    index: int
    count: int
    now: Level
    next: Level
    predicted: Tensor | float = 0.0
    fresh: Tensor | float = 0.0
    streams: Streams | None = None
    starts: bool = False
    """Whether the noise is that of the first state."""
    sigma: float = 0.0
    """The measurement's noise, as in `Problem`."""
    memory: dict[str, Any] = field(default_factory=dict)
    """For what a method carries from one step of a run to the next."""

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
    """y = A(x) + σn. This σ is on the [−1, 1] scale: twice the σ_y that users quote.

    Attributes:
        size: The image's height and width, unless they are y's times the operator's scale.
        noise: Its kind. Poisson noise has the deviation σ at mid-grey.
    """

    operator: Operator
    y: Tensor
    sigma: float
    channels: int = 3
    size: tuple[int, int] | None = None
    noise: str = "gaussian"

    def blank(self) -> Tensor:
        """Zeros with the image's shape, taking no memory."""
        size = self.size or [side * self.operator.scale for side in self.y.shape[-2:]]
        return torch.zeros((), device=self.y.device).expand(len(self.y), self.channels, *size)

    def correct(self, x0: Tensor, gain: Gain) -> Tensor:
        """x₀ + V·gain(Σ)·Uᵀ(y − Ax₀)."""
        return self.operator.back_project(self.y - self.operator(x0), gain).add_(x0)

    def inverse_gain(self, v: float) -> Gain:
        """1/s, rolled off towards s = 0 wherever it would raise the measurement's noise above v."""
        return lambda s: s / torch.maximum(s, s.max().clamp(max=self.sigma / v)) ** 2

    def estimate(self, v: float = 1.0) -> Tensor:
        """The plain back-projection: the answer with no prior."""
        if self.operator.tier < Tier.LINEAR:
            return self.operator.first_guess(self.y)
        return self.operator.back_project(self.y, self.inverse_gain(v))

    def project(self, x: Tensor) -> Tensor:
        """The nearest image whose measurement is y, where the operator can find it."""
        return self.operator.project(x, self.y)

    def gradient(self, x: Tensor) -> Tensor:
        """∇½‖y − A(x)‖²."""
        return self.operator.transposed(x, lambda measured: measured - self.y)

    def trust(self, v: float) -> Tensor:
        """1/(‖A‖² + σ²/v²): the step along `gradient` that suits an image with errors of size v."""
        return 1 / (self.steepness**2 + (self.sigma / v) ** 2)

    @cached_property
    def steepness(self) -> Tensor:
        """‖A‖, or that of its Jacobian at a random image, as (N, 1, 1, 1). It is never zero."""
        blank, operator = self.blank(), self.operator
        if operator.steepness:
            return blank[:, :1, :1, :1] + operator.steepness
        draws = Streams(0, ["steepness"], "probe")
        x, direction = (blank + (draws.normal(blank[:1]) + shift).tanh() / 2 for shift in (0, 1))
        with torch.no_grad():
            for _ in range(POWER_ITERATIONS):
                length = 0.01 * blank[0].numel() ** 0.5
                moved = x + scaled(direction, length / norms(direction).clamp(min=1e-30))
                direction = operator.transposed(x, partial(torch.sub, operator(moved))) / length
        return norms(direction).sqrt().clamp(min=1e-12).view(-1, 1, 1, 1)

    def picture(self) -> Tensor:
        """The measurement to look at, or the answer with no prior if it is no picture."""
        shown, blank = self.operator.picture(self.y), self.blank()
        fits = shown.ndim == 4 and shown.shape[1] in (1, 3) and shown.shape[2:] == blank.shape[2:]
        return shown if fits and not shown.is_complex() else self.estimate()


@dataclass(frozen=True)
class Prediction:
    """What the prior makes of the state x."""

    x: Tensor
    epsilon: Tensor
    x0: Tensor
    level: Level
    fitted: bool = False
    """Whether a fit will differentiate what is made of it."""

    def gradient(self, of: Tensor, along: Tensor | None = None) -> Tensor:
        """∇ₓ of a number that was computed from x₀, or Jᵀ·along for a tensor."""
        return torch.autograd.grad(of, self.x, along, create_graph=self.fitted)[0]

    def detached(self) -> Prediction:
        return Prediction(self.x.detach(), self.epsilon.detach(), self.x0.detach(), self.level)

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
