from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

import torch
from torch import Tensor

from nfcds.errors import require
from nfcds.sampling.levels import LINEAR_ALPHA_BAR, levels_at
from nfcds.sampling.method import Denoise, Method, require_not_negative, root
from nfcds.sampling.state import CLEAN, Level, Prediction, Problem, Step

V_START, V_END, V_LEAST = 100.0, 0.1, 0.01


@dataclass(frozen=True)
class DAPS(Method):
    """Decoupled annealing posterior sampling (Zhang et al., arXiv:2407.01521).

    At each level, K Euler steps of the diffusion's ODE give x₀. From there, L Langevin steps

        x̂ ← x̂ − h·[c·∇‖y − A(x̂)‖²/τ² + (x̂ − x₀)/v²] + √(2h)·z

    give x̂, and fresh noise takes it to the next level. A filter changes only that last noise.

    Attributes:
        rate: The first h. It falls to a hundredth over the run.
        version: Of the authors' code, which in 2025 changed both grids, h's fall and c from ½ to 1.
        rounded: Whether the network gets whole timesteps.
        relative: Whether c is ½, τ is max(σ, tau·‖A‖), and h is `rate` times the step that the
            curvature allows, so that the same values suit any A and σ.
        temperature: A factor on the variance of the Langevin noise.
        ode_steps: K, the calls of the prior at each level.
        langevin_steps: L, at each level.
        tau: τ, the deviation that the measurement is taken to have.
    """

    ode_steps: int = 1
    langevin_steps: int = 20
    rate: float = 1.0
    tau: float = 0.01
    version: Literal[2024, 2025] = 2024
    rounded: bool = False
    relative: bool = True
    temperature: float = 0.01

    def __post_init__(self) -> None:
        require(1 <= self.ode_steps <= 100, "method.ode_steps must be from 1 to 100")
        require(0 <= self.langevin_steps <= 10_000, "method.langevin_steps must be 0 to 10000")
        require(self.tau > 0, f"method.tau must be positive, not {self.tau}")
        require_not_negative(rate=self.rate, temperature=self.temperature)

    @property
    def calls_per_step(self) -> int:
        return self.ode_steps

    def predict(self, denoise: Denoise, x: Tensor, step: Step) -> Prediction:
        inner = self._grid(step.now.v, V_LEAST, self.ode_steps, denoise.alpha_bar)
        end = 0.0 if self.version == 2024 else min(V_LEAST, step.now.v)
        u, levels = x / step.now.a, [step.now, *inner[1:]]
        for level, (v, lower) in zip(levels, pairwise([*(n.v for n in levels), end]), strict=True):
            u = u + (lower - v) * denoise(level.a * u, level).epsilon
        return Prediction(x, (x - step.now.a * u) / step.now.b, u, step.now)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        assert step.streams
        v, late = step.now.v, self.version == 2025
        weight: Any
        if self.relative:
            weight = (self.tau * problem.steepness).clamp(min=problem.sigma) ** -2
            h = self.rate / (weight * problem.steepness**2 + 1 / v**2)
        else:
            weight = (1 + late) / self.tau**2
            h = self.rate * (1 - 0.99 * step.index / (step.count + late))
        x, spread = prediction.x0, root(2 * h * self.temperature)
        for _ in range(self.langevin_steps):
            gradient = weight * problem.gradient(x) + (x - prediction.x0) / v**2
            x = x - h * gradient + spread * step.streams.normal(x)
        return x

    def levels(self, steps: int, alpha_bar: Tensor) -> list[Level]:
        return [*self._grid(V_START, V_END, steps, alpha_bar), CLEAN]

    def start(self, problem: Problem, level: Level, z: Tensor) -> Tensor:
        return level.b * z

    def _grid(self, first: Any, last: float, count: int, alpha_bar: Tensor) -> list[Level]:
        """Evenly spaced in v^(1/7). On DDPM's linear β, t is that of the continuous process."""
        share = torch.arange(count).double() / max(1, count - (self.version == 2024))
        v = ((1 - share) * first ** (1 / 7) + share * min(first, last) ** (1 / 7)) ** 7
        levels = levels_at(alpha_bar, v)
        t: Any = torch.stack([torch.as_tensor(level.t) for level in levels])
        if len(alpha_bar) == 1000 and torch.allclose(alpha_bar, LINEAR_ALPHA_BAR, rtol=1e-3):
            t = (999 * ((0.01 + 39.8 * v.square().log1p()).sqrt() - 0.1) / 19.9).clamp(max=999)
        times = (t.round() if self.rounded else t).float()
        return [replace(level, t=time) for level, time in zip(levels, times, strict=True)]
