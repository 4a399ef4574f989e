from dataclasses import dataclass
from typing import Literal

from torch import Tensor

from nfcds.operators.base import Tier
from nfcds.sampling.method import Method, Noise, require_not_negative
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class IDPG(Method):
    """Iterative denoising and preconditioned guidance (Garber and Tirer, arXiv:2312.16519).

        x̂ = x₀ + μ·[(1−δ)·Aᵀ(AAᵀ + ηI)⁻¹ + δ·Aᵀ](y − Ax₀),    δ = ᾱ′^γ,  η = max(10⁻⁴, η̃σ²)

    No noise is injected.

    Attributes:
        gamma: γ. The larger, the later the step turns from back-projection to least squares.
        eta_tilde: η̃, which regularises the back-projection.
        step_size: μ is 1 if it is `constant`, and b′²/b² if it is `decaying`.
    """

    needs = Tier.LINEAR

    gamma: float = 8.0
    eta_tilde: float = 0.7
    step_size: Literal["constant", "decaying"] = "constant"

    def __post_init__(self) -> None:
        require_not_negative(gamma=self.gamma, eta_tilde=self.eta_tilde)

    def delta(self, problem: Problem, step: Step) -> float:
        return step.next.alpha_bar**self.gamma if problem.sigma else 0.0

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        if problem.sigma and step.next.clean:
            return prediction.x0
        delta, eta = self.delta(problem, step), max(1e-4, self.eta_tilde * problem.sigma**2)
        mu = (step.next.b / step.now.b) ** 2 if self.step_size == "decaying" else 1.0

        def gain(s: Tensor) -> Tensor:
            top = s.max().square()
            plain = s / top.where(top > 2, 1)  # else Aᵀ would overshoot
            return mu * ((1 - delta) * s / (s**2 + eta) + delta * plain)

        return problem.correct(prediction.x0, gain)

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        return 0.0, 0.0
