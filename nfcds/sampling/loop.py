"""The sampling loop that every method shares (the paper's Algorithm 1)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import torch
from torch import Tensor

from nfcds.sampling.filters import Filter
from nfcds.sampling.method import Method
from nfcds.sampling.schedules import Schedule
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

    def states(self, prior: NoisePredictor, problem: Problem, streams: Streams) -> Iterator[State]:
        """Yields the state after each call of the prior. The last one's `x` is the result."""
        steps = self.schedule.plan(prior.alpha_bar, self.method, problem.sigma)
        first = replace(steps[0] if steps else Step(0, 1, CLEAN, CLEAN), streams=streams)
        x = self.schedule.start(
            problem, self.method, self.filter, first, streams.normal(problem.blank())
        )
        if not steps:
            yield State(first, x, problem.blank(), x)
        refresh = 1 if self.method.needs_gradient else self.schedule.full_call_every()
        for step in steps:
            if step.index % refresh == 0:
                worth_keeping = refresh > 1 and not step.next.clean
                predict = partial(prior, kept={}) if worth_keeping else prior
            sampler = self.at(step) if self.at else self
            state = sampler._advance(predict, problem, streams, step, x)
            x = state.x
            yield state

    @torch.no_grad()
    def _advance(
        self,
        predict: Callable[[Tensor, int], Tensor],
        problem: Problem,
        streams: Streams,
        step: Step,
        x: Tensor,
    ) -> State:
        """x′ = a′·x̂ + b′·filter(noise)."""
        with torch.set_grad_enabled(self.method.needs_gradient):
            x = x.detach().requires_grad_(self.method.needs_gradient)
            epsilon = predict(x, step.now.t)
            x0 = x.sub(epsilon, alpha=step.now.b).div_(step.now.a)
            prediction = Prediction(x, epsilon, x0, step.now)
            signal = self.method.correct(problem, prediction, step).detach()

        if step.next.clean:
            result = self.schedule.finish(problem, x0, signal)
            return State(step, result, problem.blank(), result)

        predicted, fresh = self.method.noise(problem, prediction, signal, step, streams.normal(x))
        predicted = predicted + self.schedule.carried(prediction, signal)
        noise = self.filter(
            (problem.blank() + predicted).add_(fresh),
            replace(step, predicted=predicted, fresh=fresh, streams=streams),
        )
        return State(step, signal, noise, (step.next.a * signal).add_(noise, alpha=step.next.b))
