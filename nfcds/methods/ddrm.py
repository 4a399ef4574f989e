from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.operators.base import Tier
from nfcds.sampling.method import Method, Noise, every_multiple, require_fraction, root
from nfcds.sampling.state import Level, Prediction, Problem, Step


@dataclass(frozen=True)
class DDRM(Method):
    """Denoising diffusion restoration models (Kawar et al., arXiv:2201.11793).

    Each singular value s follows one of three rules: the measurement is cleaner than the next
    state (s·v′ > σ), it is noisier, or it says nothing (s = 0).

    Attributes:
        eta: η, the deviation of the fresh part of the injected noise.
        eta_b: η_b, how far the measurement replaces the prediction where it is cleaner.
    """

    needs = Tier.SPECTRAL

    eta: float = 0.85
    eta_b: float = 1.0

    def __post_init__(self) -> None:
        require_fraction(eta=self.eta, eta_b=self.eta_b)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        sigma, v = problem.sigma, step.next.v
        noisier = root(1 - self.eta**2) * v / sigma if sigma else 0.0
        return problem.correct(
            prediction.x0, lambda s: torch.where(s * v > sigma, self.eta_b / s, noisier)
        )

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        ratio = problem.sigma / step.next.v

        def fresh(s: Tensor) -> Tensor:
            return torch.where(s > ratio, root(1 - (self.eta_b * ratio / s) ** 2), self.eta)

        weigh = problem.operator.weigh
        predicted = weigh(prediction.epsilon, torch.zeros_like, null=root(1 - self.eta**2))
        return predicted, weigh(z, fresh, null=self.eta)

    def timesteps(self, steps: int, total: int) -> list[int]:
        return every_multiple(steps, total)

    def start(self, problem: Problem, level: Level, z: Tensor) -> Tensor:
        ratio, operator = problem.sigma / level.v, problem.operator
        signal = operator.back_project(problem.y, lambda s: (s > ratio) / (s * level.v))
        return signal + operator.weigh(
            z, lambda s: torch.where(s > ratio, root(1 - (ratio / s) ** 2), 1.0), null=1
        )
