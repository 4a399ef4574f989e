"""Which noise levels a run visits, where it starts and what it returns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from itertools import pairwise

import torch
from torch import Tensor

from nfcds.configurable import Configurable
from nfcds.errors import require
from nfcds.operators.solver import smooth_filling
from nfcds.sampling.filters import Filter
from nfcds.sampling.method import Method
from nfcds.sampling.state import CLEAN, Level, Prediction, Problem, Step

MAX_STEPS = 1000


@dataclass(frozen=True)
class Schedule(Configurable, ABC):
    steps: int = 100

    def __post_init__(self) -> None:
        require(
            1 <= self.steps <= MAX_STEPS,
            f"schedule.steps must be from 1 to {MAX_STEPS}, not {self.steps}",
        )

    def plan(self, alpha_bar: Tensor, method: Method, sigma: float) -> list[Step]:
        """A step per call of the prior."""
        timesteps = self.timesteps(alpha_bar, method, sigma)
        levels = [Level(t, float(alpha_bar[t])) if t >= 0 else CLEAN for t in timesteps]
        return [Step(i, len(levels) - 1, *pair) for i, pair in enumerate(pairwise(levels))]

    @abstractmethod
    def timesteps(self, alpha_bar: Tensor, method: Method, sigma: float) -> list[int]:
        """From the first call of the prior down to the level that the run ends on."""

    @abstractmethod
    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        """The first state, given standard normal z."""

    def carried(self, prediction: Prediction, signal: Tensor) -> Tensor | float:
        """What the schedule adds to the method's predicted noise."""
        return 0.0

    def full_call_every(self) -> int:
        """The calls in between reuse the last full one's deep features, if the prior can."""
        return 1

    def finish(self, problem: Problem, x0: Tensor, signal: Tensor) -> Tensor:
        """The image to return, from the last prediction and the method's correction of it."""
        return signal


class Published(Schedule):
    """The grid and the start of the method's authors."""

    def timesteps(self, alpha_bar: Tensor, method: Method, sigma: float) -> list[int]:
        total = len(alpha_bar)
        require(self.steps <= total, f"schedule.steps is above the prior's {total} timesteps")
        return method.timesteps(self.steps, total)

    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        return method.start(problem, step.now, z)


@dataclass(frozen=True)
class FromMeasurement(Schedule):
    """Starts from the back-projection at a moderate noise level, and spends every call below it.

    Attributes:
        v_start: The noise-to-signal ratio v of the first call.
        v_end: That of the last call.
        curve: 1 spaces v geometrically; more than 1 lingers near `v_start`.
        v: The v of each call, in place of those three.
        relative: Whether these are multiples of the measurement's noise σ.
        start_gain: A factor on the filtered noise of the first state.
        rebound: How much of the noise that a call removed is injected again with its sign turned.
            This cancels part of what that noise did, and pushes on in the denoiser's direction.
        last_correction: How much of the last correction is kept when the measurement is noisy.
            0 returns the prior's own prediction.
        smoothing: Iterations spent on filling the null space of the first state smoothly, in
            place of the back-projection's zeros.
        reuse: How many calls after each full one reuse its deep features.
    """

    steps: int = 10
    v_start: float = 1.0
    v_end: float = 0.1
    curve: float = 1.0
    relative: bool = False
    start_gain: float = 1.0
    rebound: float = 0.0
    last_correction: float = 1.0
    smoothing: int = 0
    reuse: int = 0
    v: list[float] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("v_start", "v_end", "curve"):
            require(getattr(self, name) > 0, f"schedule.{name} must be positive")
        for name in ("start_gain", "reuse"):
            require(getattr(self, name) >= 0, f"schedule.{name} must not be negative")
        require(
            0 <= self.smoothing <= MAX_STEPS, f"schedule.smoothing must be from 0 to {MAX_STEPS}"
        )
        require(
            self.v is None or (len(self.v) == self.steps and min(self.v) > 0),
            f"schedule.v needs a positive level for each of the schedule.steps={self.steps} calls",
        )

    def timesteps(self, alpha_bar: Tensor, method: Method, sigma: float) -> list[int]:
        position = torch.linspace(0, 1, self.steps, dtype=torch.float64) ** self.curve
        wanted = self.v_start * (self.v_end / self.v_start) ** position
        if self.v:
            wanted = torch.tensor(self.v, dtype=torch.float64)
        if self.relative:
            wanted *= sigma
        v = (1 / alpha_bar - 1).sqrt()
        return [*(v - wanted[:, None]).abs().argmin(1).tolist(), -1]

    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        # The back-projection brings noise of its own; z only tops it up to v.
        v, gain = step.now.v, problem.inverse_gain(step.now.v)
        noise = problem.operator.weigh(
            z, lambda s: (1 - (problem.sigma * gain(s) / v) ** 2).clamp(min=0).sqrt(), null=1
        )
        noise = noise_filter(noise, replace(step, fresh=noise))
        signal = problem.estimate(v)
        if self.smoothing:
            signal += smooth_filling(problem.operator, signal, self.smoothing)
        return signal.add_(noise, alpha=self.start_gain * v).mul_(step.now.a)

    def carried(self, prediction: Prediction, signal: Tensor) -> Tensor | float:
        return prediction.noise_around(signal).mul_(-self.rebound) if self.rebound else 0.0

    def full_call_every(self) -> int:
        return self.reuse + 1

    def finish(self, problem: Problem, x0: Tensor, signal: Tensor) -> Tensor:
        if problem.sigma == 0:
            return problem.correct(signal, lambda s: 1 / s)
        return x0.lerp(signal, self.last_correction)


@dataclass(frozen=True)
class OnePass(FromMeasurement):
    """A reference: the back-projection, denoised once."""

    steps: int = field(default=1, init=False)
    last_correction: float = 0.0


@dataclass(frozen=True)
class BackProjection(Schedule):
    """A reference: no call of the prior at all."""

    steps: int = field(default=1, init=False)

    def timesteps(self, alpha_bar: Tensor, method: Method, sigma: float) -> list[int]:
        return [-1]

    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        return problem.estimate()
