from dataclasses import dataclass

from torch import Tensor

from nfcds.operators.base import Operator, Tier
from nfcds.operators.masking import Masking
from nfcds.sampling.method import (
    Method,
    Noise,
    every_multiple,
    fresh_share,
    mix,
    require_fraction,
    require_not_negative,
)
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class PiGDM(Method):
    """Pseudoinverse-guided diffusion (Song et al., ICLR 2023), as in NVlabs/RED-diff.

        x̂ = x₀ + w·a·Jᵀ(A⁺y − A⁺A(x₀)),    J = ∂x₀/∂x, then DDIM's step with η

    The bracket is held constant, so A need not be differentiable.

    Attributes:
        heeds_noise: Whether the bracket is Aᵀ(AAᵀ + σ²/b²·I)⁻¹(y − Ax₀) when y is noisy, as in
            InverseBench. The authors' code takes any y to be exact.
        weight: w, the strength of the guidance.
        eta: DDIM's η: 1 is the ancestral step, and 0 injects nothing fresh.
    """

    needs_gradient = True
    starts_on_estimate = True

    weight: float = 1.0
    eta: float = 1.0
    heeds_noise: bool = True

    def __post_init__(self) -> None:
        require_not_negative(weight=self.weight)
        require_fraction(eta=self.eta)

    @classmethod
    def suits(cls, operator: Operator, noisy: bool) -> bool:
        return operator.invertible

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        operator, x0 = problem.operator, prediction.x0
        rho = (self.heeds_noise * problem.sigma / step.now.b) ** 2
        measured = operator(x0 if prediction.fitted else x0.detach())
        if operator.tier >= Tier.LINEAR:
            bracket = operator.back_project(problem.y - measured, lambda s: s / (s**2 + rho))
        else:
            bracket = operator.pseudo_inverse(problem.y) - operator.pseudo_inverse(measured)
            bracket = bracket / (1 + rho / problem.steepness**2)
        signal = x0 + self.weight * step.now.a * prediction.gradient(x0, along=bracket)
        return problem.project(signal) if isinstance(operator, Masking) and not rho else signal

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        return mix(prediction.epsilon, z, self.eta**2 * fresh_share(step))

    def timesteps(self, steps: int, total: int) -> list[int]:
        return every_multiple(steps, total)
