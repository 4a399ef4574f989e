"""Which noise levels a run visits, where it starts and what it returns."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import pairwise

import torch
from torch import Tensor

from nfcds.configurable import Configurable
from nfcds.errors import require
from nfcds.operators.base import Tier
from nfcds.operators.filling import smooth_filling
from nfcds.sampling.curves import Curves, as_curves, weighed_without_wrapping
from nfcds.sampling.filters import Filter
from nfcds.sampling.levels import levels_at, on_timesteps
from nfcds.sampling.method import Method, root
from nfcds.sampling.state import CLEAN, Level, Prediction, Problem, Step

MAX_STEPS = 1000
WEIGHTS = ("on_estimates", "on_noise", "on_corrections")

Earlier = deque[tuple[Prediction, Tensor]]
"""The latest calls, newest first: each one's prediction and the method's correction of it."""


@dataclass(frozen=True)
class Schedule(Configurable, ABC):
    """The levels of a run, its start and its end.

    Attributes:
        steps: The noise levels that are visited. Each takes one call of the prior, except in DAPS.
    """

    steps: int = 100

    def __post_init__(self) -> None:
        require(
            1 <= self.steps <= MAX_STEPS,
            f"schedule.steps must be from 1 to {MAX_STEPS}, not {self.steps}",
        )

    def plan(
        self, alpha_bar: Tensor, method: Method, sigma: float, rounded: bool = True
    ) -> list[Step]:
        """The steps, on the prior's own timesteps if they must be `rounded`."""
        levels = self.levels(alpha_bar, method, sigma, rounded)
        return [Step(i, len(levels) - 1, *pair) for i, pair in enumerate(pairwise(levels))]

    @abstractmethod
    def levels(self, alpha_bar: Tensor, method: Method, sigma: float, rounded: bool) -> list[Level]:
        """From the first call of the prior down to the level that the run ends on."""

    @abstractmethod
    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        """The first state, given standard normal z."""

    def faded(self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step) -> Tensor:
        """As much of the method's correction as the step takes."""
        return signal

    def carried(self, prediction: Prediction, signal: Tensor) -> Tensor | float:
        """What the schedule adds to the method's predicted noise."""
        return 0.0

    def calls_remembered(self) -> int:
        """How many of the latest calls `combined` needs."""
        return 0

    def combined(self, problem: Problem, step: Step, signal: Tensor, earlier: Earlier) -> Tensor:
        """The estimate to go on from."""
        return signal

    def full_call_every(self) -> int:
        """The calls in between reuse the last full one's deep features, if the prior can."""
        return 1

    def tile_side(self) -> int:
        """0 is the prior's own."""
        return 0

    def finish(self, problem: Problem, x0: Tensor, signal: Tensor) -> Tensor:
        """The image to return, from the last prediction and the method's correction of it."""
        return signal


class Published(Schedule):
    """The grid and the start of the method's authors."""

    def levels(self, alpha_bar: Tensor, method: Method, sigma: float, rounded: bool) -> list[Level]:
        total = len(alpha_bar)
        require(self.steps <= total, f"schedule.steps is above the prior's {total} timesteps")
        return method.levels(self.steps, alpha_bar)

    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        return method.start(problem, step.now, z)


@dataclass(frozen=True)
class FromMeasurement(Schedule):
    """Starts from the back-projection at a moderate noise level, and spends every call below it.

    Attributes:
        v_start: The noise-to-signal ratio v of the first call.
        v_end: The v of the last call of the `span`.
        curve: 1 spaces v geometrically; more than 1 lingers near `v_start`.
        span: The calls that take v from `v_start` to `v_end`; 0 is all. After them v falls as 1/n²,
            and corrections towards a noisy measurement fade as v², so that no number of calls can
            carry the picture far.
        v: The v of each call, in place of `v_start`, `v_end`, `curve` and `span`.
        relative: Whether the levels are multiples of the measurement's noise σ.
        start_gain: A factor on the filtered noise of the first state.
        start_weight: A factor on the back-projection in the first state. Below 1 it is drawn
            towards grey, which suits one that is mostly noise.
        rebound: How much of the noise that a call removed is injected again with its sign turned.
            This cancels part of what that noise did, and pushes on in the denoiser's direction.
        last_correction: How much of the last correction is kept when the measurement is noisy.
            0 returns the prior's own prediction.
        closing: When the measurement is noisy, the result is corrected towards it once more, as
            if its error had this v. 0 leaves it as it is.
        smoothing: Iterations spent on filling the null space of the first state smoothly, in
            place of the back-projection's zeros.
        reuse: How many calls after each full one reuse its deep features.
        tile: The side of the tiles on a larger image, a multiple of 16, if the prior takes more
            than its own size. 0 is its own.
        on_start: Curves that weigh the back-projection h, which is then added to the first state.
        on_estimates: For each call, and for it and each call before it, newest first: curves that
            weigh that call's x̂ − h, which is then added to the estimate.
        on_noise: As `on_estimates`, for the noise that the call removed. A constant on the newest
            is a rebound that passes no filter.
        on_corrections: As `on_estimates`, for what the method added to the call's x₀.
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
    closing: float = 0.0
    tile: int = 0
    v: list[float] | None = None
    on_start: Curves | None = None
    on_estimates: list[list[Curves]] | None = None
    on_noise: list[list[Curves]] | None = None
    on_corrections: list[list[Curves]] | None = None
    start_weight: float = 1.0
    span: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("v_start", "v_end", "curve"):
            require(getattr(self, name) > 0, f"schedule.{name} must be positive")
        for name in ("start_gain", "start_weight", "reuse", "closing", "span"):
            require(getattr(self, name) >= 0, f"schedule.{name} must not be negative")
        require(
            0 <= self.smoothing <= MAX_STEPS, f"schedule.smoothing must be from 0 to {MAX_STEPS}"
        )
        require(
            self.v is None or (len(self.v) == self.steps and min(self.v) > 0),
            f"schedule.v needs a positive level for each of the schedule.steps={self.steps} calls",
        )
        require(
            0 <= self.tile <= 1024 and self.tile % 16 == 0,
            f"schedule.tile must be a multiple of 16 up to 1024, not {self.tile}",
        )
        self._weights()
        if self.on_start is not None:
            as_curves("schedule.on_start", self.on_start)

    def wanted(self, sigma: float) -> Tensor:
        """The v of each call, before it is rounded to one of the prior's."""
        span = min(self.span or self.steps, self.steps)
        position = torch.linspace(0, 1, span, dtype=torch.float64) ** self.curve
        v = self.v_start * (self.v_end / self.v_start) ** position
        v = torch.cat([v, v[-1] * (span / torch.arange(span + 1, self.steps + 1)) ** 2])
        v = v if self.v is None else torch.as_tensor(self.v, dtype=torch.float64)
        return v * sigma if self.relative else v

    def levels(self, alpha_bar: Tensor, method: Method, sigma: float, rounded: bool) -> list[Level]:
        """While they are being fitted they are never rounded."""
        if not (wanted := self.wanted(sigma)).requires_grad and rounded:
            nearest = ((1 / alpha_bar - 1).sqrt() - wanted[:, None]).abs().argmin(1)
            return [*on_timesteps(alpha_bar, nearest.tolist()), CLEAN]
        return [*levels_at(alpha_bar, wanted), CLEAN]

    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        # The back-projection brings noise of its own; z only tops it up to v.
        v, gain = step.now.v, problem.inverse_gain(step.now.v)
        linear = problem.operator.tier >= Tier.LINEAR
        if linear:
            brought = self.start_weight * problem.sigma / v
            z = problem.operator.weigh(z, lambda s: root(1 - (brought * gain(s)) ** 2), null=1)
        noise = noise_filter(z, replace(step, fresh=z))
        signal = self.start_weight * problem.estimate(v)
        if self.smoothing and linear:
            signal = signal + smooth_filling(problem.operator, signal.detach(), self.smoothing)
        if self.on_start is not None:
            signal = signal + weighed_without_wrapping(signal, as_curves("", self.on_start))
        return (self.start_gain * v * noise).add_(signal).mul_(step.now.a)

    def faded(self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step) -> Tensor:
        """Towards a clipped x₀: DPS carries the rest over as noise, and it would count twice."""
        if not (0 < self.span <= step.index and self.v is None and problem.sigma):
            return signal
        return prediction.x0.clamp(-1, 1).lerp(signal, (self.span / (step.index + 1)) ** 4)

    def carried(self, prediction: Prediction, signal: Tensor) -> Tensor | float:
        idle = not isinstance(self.rebound, Tensor) and not self.rebound
        return 0.0 if idle else prediction.noise_around(signal).mul_(-self.rebound)

    def calls_remembered(self) -> int:
        return max((curves.shape[1] for curves in self._weights().values()), default=1)

    def combined(self, problem: Problem, step: Step, signal: Tensor, earlier: Earlier) -> Tensor:
        if step.next.clean and problem.sigma:
            signal = earlier[0][0].x0.lerp(signal, self.last_correction)
        plain = problem.estimate() if self.on_estimates is not None else signal
        for name, weights in self._weights().items():
            for curves, (prediction, corrected) in zip(weights[step.index], earlier, strict=False):
                first, second = {
                    "on_estimates": (corrected, plain),
                    "on_noise": (prediction.x / prediction.level.a, corrected),
                    "on_corrections": (corrected, prediction.x0),
                }[name]
                signal = signal + weighed_without_wrapping(first - second, curves)
        return signal

    def _weights(self) -> dict[str, Tensor]:
        given = {name: getattr(self, name) for name in WEIGHTS}
        return {
            name: as_curves(f"schedule.{name}", values, self.steps, None)
            for name, values in given.items()
            if values is not None
        }

    def full_call_every(self) -> int:
        return self.reuse + 1

    def tile_side(self) -> int:
        return self.tile

    def finish(self, problem: Problem, x0: Tensor, signal: Tensor) -> Tensor:
        if problem.sigma == 0:
            return problem.project(signal)
        if not self.closing or problem.operator.tier < Tier.LINEAR:
            return signal
        return problem.correct(signal, lambda s: s / (s**2 + (problem.sigma / self.closing) ** 2))


@dataclass(frozen=True)
class OnePass(FromMeasurement):
    """A reference: the back-projection, denoised once."""

    steps: int = field(default=1, init=False)
    last_correction: float = 0.0


@dataclass(frozen=True)
class BackProjection(Schedule):
    """A reference: no call of the prior at all."""

    steps: int = field(default=1, init=False)

    def levels(self, alpha_bar: Tensor, method: Method, sigma: float, rounded: bool) -> list[Level]:
        return [CLEAN]

    def start(
        self, problem: Problem, method: Method, noise_filter: Filter, step: Step, z: Tensor
    ) -> Tensor:
        return problem.estimate()
