from dataclasses import dataclass
from typing import Literal

from torch import Tensor

from nfcds.methods.idpg import IDPG
from nfcds.sampling.method import Noise, mix, require_fraction
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class DDPG(IDPG):
    """IDPG's correction inside a stochastic sampler (Garber and Tirer, arXiv:2312.16519).

    The predicted noise is weighted by δ when the measurement is noisy.

    Attributes:
        zeta: ζ, the share of the injected noise's variance that is fresh.
    """

    step_size: Literal["constant", "decaying"] = "decaying"
    zeta: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require_fraction(zeta=self.zeta)

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        weight = self.delta(problem, step) if problem.sigma else 1.0
        return mix(prediction.noise_around(signal).mul_(weight), z, self.zeta)
