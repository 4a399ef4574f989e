"""What the loop asks of a restoration method."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from torch import Tensor

from nfcds.configurable import Configurable
from nfcds.errors import require
from nfcds.sampling.state import Level, Prediction, Problem, Step

Noise = tuple[Tensor | float, Tensor | float]
"""The predicted and the fresh part of the noise to inject. A part that is absent is 0."""


class Method(Configurable, ABC):
    """Turns one prediction into a signal, and into the noise that takes it to the next level."""

    default_filter: ClassVar[str] = "none"
    needs_gradient: ClassVar[bool] = False
    """If true, `correct` may differentiate the prediction with respect to `prediction.x`."""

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

    def start(self, problem: Problem, level: Level, z: Tensor) -> Tensor:
        """The published first state."""
        return z


def root(x: Any) -> Any:
    """√x of a number, or of a tensor, whose gradient then stays finite at and below zero."""
    return x.clamp(min=1e-12).sqrt() if isinstance(x, Tensor) else math.sqrt(x)


def mix(direction: Tensor, z: Tensor, zeta: float) -> Noise:
    """√(1−ζ)·direction and √ζ·z."""
    return root(1 - zeta) * direction, root(zeta) * z


def require_fraction(**values: float) -> None:
    for name, value in values.items():
        require(0 <= value <= 1, f"method.{name} must be from 0 to 1, not {value}")
