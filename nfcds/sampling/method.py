"""What the loop asks of a restoration method."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Protocol

from torch import Tensor

from nfcds.configurable import Configurable
from nfcds.errors import require
from nfcds.operators.base import Operator, Tier
from nfcds.sampling.levels import on_timesteps
from nfcds.sampling.state import Level, Prediction, Problem, Step

Noise = tuple[Tensor | float, Tensor | float]
"""The predicted and the fresh part of the noise to inject. A part that is absent is 0."""


class Denoise(Protocol):
    """One call of the prior."""

    @property
    def alpha_bar(self) -> Tensor: ...

    def __call__(self, x: Tensor, level: Level) -> Prediction: ...


class Method(Configurable, ABC):
    """Turns one prediction into a signal, and into the noise that takes it to the next level."""

    default_filter: ClassVar[str] = "none"
    needs_gradient: ClassVar[bool] = False
    """If true, `correct` may differentiate the prediction with respect to `prediction.x`."""
    needs: ClassVar[Tier] = Tier.DIFFERENTIABLE
    """The least that the operator must be."""
    starts_on_estimate: ClassVar[bool] = False
    """Whether the published first state is the noised back-projection, and not noise alone."""

    @classmethod
    def suits(cls, operator: Operator, noisy: bool) -> bool:
        return operator.tier >= cls.needs

    @property
    def calls_per_step(self) -> int:
        """Those that `predict` makes."""
        return 1

    def predict(self, denoise: Denoise, x: Tensor, step: Step) -> Prediction:
        return denoise(x, step.now)

    @abstractmethod
    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        """x̂: the predicted image, made consistent with the measurement."""

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        """What to inject around x̂, given standard normal z."""
        return 0.0, z

    def timesteps(self, steps: int, total: int) -> list[int]:
        """The published grid among the prior's `total` timesteps, with the level it ends on."""
        stride = total // steps
        return [*range((steps - 1) * stride, -1, -stride), -1]

    def levels(self, steps: int, alpha_bar: Tensor) -> list[Level]:
        """The published grid, for a method whose levels lie between the prior's timesteps."""
        return on_timesteps(alpha_bar, self.timesteps(steps, len(alpha_bar)))

    def start(self, problem: Problem, level: Level, z: Tensor) -> Tensor:
        """The published first state."""
        return level.a * problem.estimate() + level.b * z if self.starts_on_estimate else z


def root(x: Any) -> Any:
    """√x of a number, or of a tensor, whose gradient then stays finite at and below zero."""
    return x.clamp(min=1e-12).sqrt() if isinstance(x, Tensor) else math.sqrt(x)


def mix(direction: Tensor, z: Tensor, zeta: float) -> Noise:
    """√(1−ζ)·direction and √ζ·z."""
    return root(1 - zeta) * direction, root(zeta) * z


def fresh_share(step: Step) -> Any:
    """1 − (v′/v)²: the ζ of DDPM's ancestral step."""
    return 1 - min(step.next.v / step.now.v, 1.0) ** 2


def every_multiple(steps: int, total: int) -> list[int]:
    """Of the stride: more than `steps` timesteps, unless `steps` divides `total`."""
    return [*reversed(range(0, total, total // steps)), -1]


def require_not_negative(**values: float) -> None:
    for name, value in values.items():
        require(value >= 0, f"method.{name} must not be negative, not {value}")


def require_fraction(**values: float) -> None:
    for name, value in values.items():
        require(0 <= value <= 1, f"method.{name} must be from 0 to 1, not {value}")
