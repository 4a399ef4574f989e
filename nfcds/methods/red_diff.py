from dataclasses import dataclass

from torch import Tensor

from nfcds.sampling.method import Method, every_multiple, require_not_negative
from nfcds.sampling.state import Prediction, Problem, Step

BETAS, EPSILON = (0.9, 0.99), 1e-8  # Adam's


@dataclass(frozen=True)
class REDDiff(Method):
    """Regularisation by the denoising diffusion process (Mardani et al., arXiv:2305.04391).

    Adam moves an image μ, which starts as A⁺y. With x = a·μ + b·z, its gradient is

        G = λv(ε − z)/D + ∇½‖y − A(μ)‖²/M,    for D values in μ and M in y.

    A filter changes z in both places. The authors return μ as it was before their last call, so
    their grid ends one call early here.

    Attributes:
        relative: Whether D is 1 and M is ‖A‖² + σ²/v² instead, so that one λ suits any A and σ.
            Below v = 0.1 the step size then falls with v, since Adam's steps never shrink.
        lam: λ, the weight of the prior.
        rate: Adam's step size.
    """

    starts_on_estimate = True

    lam: float = 1.0
    rate: float = 0.03
    relative: bool = True

    def __post_init__(self) -> None:
        require_not_negative(lam=self.lam, rate=self.rate)

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        v, count = step.now.v, step.index + 1
        mu, mean, square = step.memory.get("adam") or (self._first(problem, prediction), 0.0, 0.0)
        prior = self.lam * v * (prediction.epsilon - prediction.noise_around(mu))
        if self.relative:
            gradient = prior + problem.trust(v) * problem.gradient(mu)
            rate = self.rate * min(10 * v, 1.0)
        else:
            gradient = prior / mu[0].numel() + problem.gradient(mu) / problem.y[0].numel()
            rate = self.rate

        mean = BETAS[0] * mean + (1 - BETAS[0]) * gradient
        square = BETAS[1] * square + (1 - BETAS[1]) * gradient**2
        size = (square / (1 - BETAS[1] ** count)).clamp(min=1e-30).sqrt() + EPSILON
        mu = mu - rate * mean / (1 - BETAS[0] ** count) / size
        step.memory["adam"] = mu, mean, square
        return mu

    def _first(self, problem: Problem, prediction: Prediction) -> Tensor:
        """With `relative`, x₀ stands in for an A⁺y that is noisier than the first state."""
        v = prediction.level.v
        plain = problem.estimate(min(v, 1.0))
        if not self.relative:
            return plain
        return prediction.x0.where(problem.sigma > 1.2 * v * problem.steepness, plain)

    def timesteps(self, steps: int, total: int) -> list[int]:
        return [t for t in every_multiple(steps, total) if t]
