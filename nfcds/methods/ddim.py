from dataclasses import dataclass

from torch import Tensor

from nfcds.sampling.method import Method, Noise, mix, require_fraction
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class DDIM(Method):
    """Generation, as in the NFCDS paper's Eq. 12: the measurement corrects nothing.

    Attributes:
        zeta: ζ, the share of the injected noise's variance that is fresh.
    """

    zeta: float = 0.5

    def __post_init__(self) -> None:
        require_fraction(zeta=self.zeta)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        return prediction.x0

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        return mix(prediction.epsilon, z, self.zeta)
