from dataclasses import dataclass
from typing import Literal

from torch import Tensor

from nfcds.operators.krylov import norms
from nfcds.sampling.method import Method, Noise, fresh_share, mix, require_not_negative
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass(frozen=True)
class DPS(Method):
    """Diffusion posterior sampling (Chung et al., arXiv:2209.14687).

        x̂ = x₀ − (S/a′)·∇ₓ‖y − A(x₀)‖,    with x₀ clipped, then DDPM's ancestral step

    Attributes:
        scale: S. Under Poisson noise the authors' code multiplies it by the mean of 1/|y|.
        variance: DDPM's smaller or larger one.
        relative: Whether to take the step S·a·∇ₓ½‖y − A(x₀)‖²/(‖A‖² + σ²/v²) instead. The authors'
            has one length whatever the residual and the image's size, and needs hundreds of calls.
    """

    needs_gradient = True

    scale: float = 1.0
    variance: Literal["small", "large"] = "small"
    relative: bool = True

    def __post_init__(self) -> None:
        require_not_negative(scale=self.scale)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        x0 = prediction.x0.clamp(-1, 1)
        if self.relative:
            gradient = prediction.gradient(x0, along=problem.gradient(x0))
            return x0 - self.scale * step.now.a * problem.trust(step.now.v) * gradient
        distances = norms(problem.y - problem.operator(x0))
        if problem.noise == "poisson":
            weights = 1 / problem.y.abs().clamp(min=1 / 255)
            distances = distances * weights.flatten(1).mean(1)
        return x0 - self.scale / step.next.a * prediction.gradient(distances.sum())

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        z = z if self.variance == "small" else step.now.b / step.next.b * z
        return mix(prediction.noise_around(prediction.x0.clamp(-1, 1)), z, fresh_share(step))

    def timesteps(self, steps: int, total: int) -> list[int]:
        stride = (total - 1) / max(1, steps - 1)
        return [*(round(k * stride) for k in reversed(range(steps))), -1]
