import math
from dataclasses import dataclass

from torch import Tensor

from nfcds.errors import require
from nfcds.operators.base import Tier
from nfcds.sampling.method import Method, Noise, mix, require_fraction
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class DiffPIR(Method):
    """Diffusion plug-and-play image restoration (Zhu et al., arXiv:2305.08995).

        x̂ = argmin ‖y − Ax‖² + ρ‖x − clip(x₀)‖²,    ρ = λ·max(σ_y, 0.001)²/v²

    As in the authors' code, σ_y is on the [0, 1] scale here, and the run ends on the state at
    t = 0. They call the network there and discard the answer; we save that call.

    Attributes:
        lam: λ, the weight of the prediction against the measurement.
        zeta: ζ, the share of the injected noise's variance that is fresh.
    """

    needs = Tier.LINEAR
    starts_on_estimate = True

    lam: float = 7.0
    zeta: float = 0.3

    def __post_init__(self) -> None:
        require(self.lam > 0, f"method.lam must be positive, not {self.lam}")
        require_fraction(zeta=self.zeta)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        rho = self.lam * (max(problem.sigma / 2, 0.001) / step.now.v) ** 2
        return problem.correct(prediction.x0.clamp(-1, 1), lambda s: s / (s**2 + rho))

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        return mix(prediction.noise_around(signal), z, self.zeta)

    def timesteps(self, steps: int, total: int) -> list[int]:
        require(steps > 1, "DiffPIR's published grid needs schedule.steps of 2 or more")
        return [max(0, total - 1 - int(total * math.sqrt(k / (steps - 1)))) for k in range(steps)]
