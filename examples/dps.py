"""A plug-in method: nfcds evaluate method._target_=dps.DPS schedule=paper"""

from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.sampling.method import Method, Noise, mix
from nfcds.sampling.state import Prediction, Problem, Step


@dataclass
class DPS(Method):
    """Diffusion posterior sampling (Chung et al., arXiv:2209.14687).

    An ancestral DDPM step, minus ζ·∇ₓ‖y − Ax₀‖. The gradient passes through the network.
    """

    needs_gradient = True

    zeta: float = 1.0

    def correct(self, problem: Problem, prediction: Prediction, step: Step) -> Tensor:
        distances = (problem.y - problem.operator(prediction.x0)).flatten(1).norm(dim=1)
        (gradient,) = torch.autograd.grad(distances.sum(), prediction.x)
        return prediction.x0 - self.zeta * gradient / step.next.a

    def noise(
        self, problem: Problem, prediction: Prediction, signal: Tensor, step: Step, z: Tensor
    ) -> Noise:
        fresh_share = (1 - step.now.alpha_bar / step.next.alpha_bar) / step.now.b**2
        return mix(prediction.epsilon, z, fresh_share)
