from dataclasses import dataclass

from torch import Tensor

from nfcds.methods.ddrm import DDRM
from nfcds.operators.base import Operator, Tier
from nfcds.sampling.method import Method, Noise, mix, require_fraction
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class DDNM(Method):
    """The denoising diffusion null-space model (Wang et al., arXiv:2212.00490).

        x̂ = x₀ + A⁺(y − Ax₀)

    With noise it becomes DDNM+, whose step is DDRM's with η_b = 1.

    Attributes:
        eta: η, the deviation of the fresh part of the injected noise.
    """

    eta: float = 0.85

    def __post_init__(self) -> None:
        require_fraction(eta=self.eta)

    @classmethod
    def suits(cls, operator: Operator, noisy: bool) -> bool:
        return operator.tier >= (DDRM.needs if noisy else Tier.LINEAR)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        if problem.sigma:
            return DDRM(self.eta).correct(problem, prediction, step)
        return problem.correct(prediction.x0, lambda s: 1 / s)

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        if problem.sigma:
            return DDRM(self.eta).noise(problem, prediction, signal, step, z)
        return mix(prediction.epsilon, z, self.eta**2)
