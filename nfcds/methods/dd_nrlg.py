from dataclasses import dataclass
from typing import ClassVar, Literal

from torch import Tensor

from nfcds.operators.base import Tier
from nfcds.sampling.method import Method, Noise, mix, require_fraction, require_not_negative
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class DDNRLG(Method):
    """Our reconstruction of DD-NRLG (arXiv:2506.13391), from Eq. 10 of the NFCDS paper.

        x̂ = x₀ + μ·v²·Aᵀ(v²AAᵀ + σ²I)⁻¹(y − Ax₀)

    The likelihood's score refines ε, which brings a factor b²/a that Algorithm 1 leaves out;
    without it no constant μ is stable.

    Attributes:
        mu: μ, the strength of the correction.
        zeta: ζ, the share of the injected noise's variance that is fresh.
        direction: The predicted noise: the `refined` ε̂, or the network's `raw` ε.
    """

    default_filter: ClassVar[str] = "nfcds"
    needs = Tier.LINEAR

    mu: float = 1.0
    zeta: float = 1.0
    direction: Literal["refined", "raw"] = "refined"

    def __post_init__(self) -> None:
        require_not_negative(mu=self.mu)
        require_fraction(zeta=self.zeta)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        rho = (problem.sigma / step.now.v) ** 2
        return problem.correct(prediction.x0, lambda s: self.mu * s / (s**2 + rho))

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        raw = self.direction == "raw"
        return mix(prediction.epsilon if raw else prediction.noise_around(signal), z, self.zeta)
