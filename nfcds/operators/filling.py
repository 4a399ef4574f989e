"""Filling smoothly what an operator does not measure."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from nfcds.operators.base import Operator
from nfcds.operators.krylov import conjugate_gradients


def smooth_filling(operator: Operator, x: Tensor, iterations: int) -> Tensor:
    """The part of the null space which, added to x, makes its squared gradient smallest.

    Between isolated samples that would leave a spike on each, so there it is the squared Laplacian.
    """

    def laplacian(u: Tensor) -> Tensor:
        """With mirrored borders."""
        down, across = u.diff(dim=-2), u.diff(dim=-1)
        return pad(down, (0, 0, 1, 1)).diff(dim=-2) + pad(across, (1, 1)).diff(dim=-1)

    def roughness(u: Tensor) -> Tensor:
        rough = laplacian(laplacian(u)) if operator.aliased else -laplacian(u)
        return operator.weigh(rough, torch.zeros_like, null=1)

    if operator.aliased:
        iterations *= max(1, operator.scale**2 // 8)  # the system's condition grows as scale⁴
    return conjugate_gradients(roughness, -roughness(x), iterations)
