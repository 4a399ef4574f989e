"""The sampling loop that every method shares (the paper's Algorithm 1)."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Protocol

import torch
from torch import Tensor

from nfcds.sampling.filters import Filter
from nfcds.sampling.method import Denoise, Method
from nfcds.sampling.schedules import Earlier, Schedule
from nfcds.sampling.state import CLEAN, Level, Prediction, Problem, State, Step
from nfcds.sampling.streams import Streams


class NoisePredictor(Protocol):
    any_level: bool

    @property
    def alpha_bar(self) -> Tensor: ...

    def time_of(self, level: Level) -> Any: ...

    def __call__(self, x: Tensor, t: Any, kept: dict | None = None, tile: int = 0) -> Tensor: ...


@dataclass(frozen=True)
class _Denoise:
    """`kept` holds the deep features that its calls share, if they do."""

    prior: NoisePredictor
    kept: dict | None
    tile: int
    fitted: bool

    @property
    def alpha_bar(self) -> Tensor:
        return self.prior.alpha_bar

    def __call__(self, x: Tensor, level: Level) -> Prediction:
        epsilon = self.prior(x, self.prior.time_of(level), self.kept, self.tile)
        return Prediction(x, epsilon, (x - level.b * epsilon).div_(level.a), level, self.fitted)


@dataclass(frozen=True)
class Sampler:
    method: Method
    filter: Filter
    schedule: Schedule
    at: Callable[[Step], Sampler] | None = None
    """If some values are given per step: the sampler with one step's."""
    differentiable: bool = False
    """Whether the result keeps its graph, back to the values that are tensors."""

    def states(self, prior: NoisePredictor, problem: Problem, streams: Streams) -> Iterator[State]:
        """Yields the state after each step. The last one's `x` is the result."""
        error = math.hypot(problem.sigma, problem.operator.distortion)
        planned = self.schedule.plan(prior.alpha_bar, self.method, error, not prior.any_level)
        shared: dict[str, Any] = {"streams": streams, "sigma": problem.sigma, "memory": {}}
        steps = [replace(step, **shared) for step in planned]
        first = replace(steps[0] if steps else Step(0, 1, CLEAN, CLEAN, **shared), starts=True)
        x = self.schedule.start(
            problem, self.method, self.filter, first, streams.normal(problem.blank())
        )
        if not steps:
            yield State(first, x, problem.blank(), x)
        reuses = not self.method.needs_gradient and self.method.calls_per_step == 1
        refresh = self.schedule.full_call_every() if reuses else 1
        earlier: Earlier = deque(maxlen=self.schedule.calls_remembered())
        for step in steps:
            if step.index % refresh == 0:
                worth_keeping = refresh > 1 and not step.next.clean
                kept: dict | None = {} if worth_keeping else None
                denoise = _Denoise(prior, kept, self.schedule.tile_side(), self.differentiable)
            sampler = self.at(step) if self.at else self
            with torch.set_grad_enabled(self.differentiable):
                state = sampler._advance(denoise, problem, streams, step, x, earlier)
            x = state.x
            yield state

    def _advance(
        self,
        denoise: Denoise,
        problem: Problem,
        streams: Streams,
        step: Step,
        x: Tensor,
        earlier: Earlier,
    ) -> State:
        """x′ = a′·x̂ + b′·filter(noise)."""
        guided = self.method.needs_gradient
        with torch.enable_grad() if guided else nullcontext():
            x = x.detach().requires_grad_() if guided and not x.requires_grad else x
            prediction = self.method.predict(denoise, x, step)
            signal = self.method.correct(problem, prediction, step)
        if guided and not self.differentiable:
            signal, prediction = signal.detach(), prediction.detached()
        signal = self.schedule.faded(problem, prediction, signal, step)
        earlier.appendleft((prediction, signal))
        estimate = self.schedule.combined(problem, step, signal, earlier)

        if step.next.clean:
            result = self.schedule.finish(problem, prediction.x0, estimate)
            return State(step, result, problem.blank(), result)

        predicted, fresh = self.method.noise(problem, prediction, signal, step, streams.normal(x))
        predicted = predicted + self.schedule.carried(prediction, signal)
        noise = self.filter(
            (problem.blank() + predicted).add_(fresh),
            replace(step, predicted=predicted, fresh=fresh),
        )
        return State(step, estimate, noise, (step.next.a * estimate).add_(step.next.b * noise))
