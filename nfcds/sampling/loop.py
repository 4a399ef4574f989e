"""The sampling loop that every method shares (the paper's Algorithm 1)."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import torch
from torch import Tensor

from nfcds.sampling.filters import Filter
from nfcds.sampling.method import Method
from nfcds.sampling.schedules import Earlier, Schedule
from nfcds.sampling.state import CLEAN, Prediction, Problem, State, Step
from nfcds.sampling.streams import Streams


class NoisePredictor(Protocol):
    @property
    def alpha_bar(self) -> Tensor: ...

    def __call__(self, x: Tensor, t: int, kept: dict | None = None) -> Tensor: ...


@dataclass(frozen=True)
class Sampler:
    method: Method
    filter: Filter
    schedule: Schedule
    at: Callable[[Step], "Sampler"] | None = None
    """If some values are given per step: the sampler with one step's."""
    differentiable: bool = False
    """Whether the result keeps its graph, back to the values that are tensors."""

    def states(self, prior: NoisePredictor, problem: Problem, streams: Streams) -> Iterator[State]:
        """Yields the state after each call of the prior. The last one's `x` is the result."""
        steps = self.schedule.plan(prior.alpha_bar, self.method, problem.sigma)
        first = replace(
            steps[0] if steps else Step(0, 1, CLEAN, CLEAN), streams=streams, starts=True
        )
        x = self.schedule.start(
            problem, self.method, self.filter, first, streams.normal(problem.blank())
        )
        if not steps:
            yield State(first, x, problem.blank(), x)
        refresh = 1 if self.method.needs_gradient else self.schedule.full_call_every()
        earlier: Earlier = deque(maxlen=self.schedule.calls_remembered())
        for step in steps:
            if step.index % refresh == 0:
                worth_keeping = refresh > 1 and not step.next.clean
                predict = partial(prior, kept={}) if worth_keeping else prior
            sampler = self.at(step) if self.at else self
            with torch.set_grad_enabled(self.differentiable):
                state = sampler._advance(predict, problem, streams, step, x, earlier)
            x = state.x
            yield state

    def _advance(
        self,
        predict: Callable[[Tensor, int], Tensor],
        problem: Problem,
        streams: Streams,
        step: Step,
        x: Tensor,
        earlier: Earlier,
    ) -> State:
        """x′ = a′·x̂ + b′·filter(noise)."""
        guided = self.method.needs_gradient
        with torch.enable_grad() if guided else nullcontext():
            x = x.detach().requires_grad_() if guided else x
            epsilon = predict(x, step.now.t)
            x0 = (x - step.now.b * epsilon).div_(step.now.a)
            prediction = Prediction(x, epsilon, x0, step.now)
            signal = self.method.correct(problem, prediction, step)
        signal = signal.detach() if guided else signal
        earlier.appendleft((prediction, signal))
        estimate = self.schedule.combined(problem, step, signal, earlier)

        if step.next.clean:
            result = self.schedule.finish(problem, x0, estimate)
            return State(step, result, problem.blank(), result)

        predicted, fresh = self.method.noise(problem, prediction, signal, step, streams.normal(x))
        predicted = predicted + self.schedule.carried(prediction, signal)
        noise = self.filter(
            (problem.blank() + predicted).add_(fresh),
            replace(step, predicted=predicted, fresh=fresh, streams=streams),
        )
        return State(step, estimate, noise, (step.next.a * estimate).add_(step.next.b * noise))
