"""Conjugate gradients, for the few systems that no transform diagonalises."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from nfcds.operators.base import Operator
from nfcds.operators.krylov import Map


def conjugate_gradients(apply: Map, target: Tensor, iterations: int) -> Tensor:
    """Approaches the u with apply(u) = target from zero, for each image of the batch by itself."""

    def dot(a: Tensor, b: Tensor) -> Tensor:
        return (a * b).sum((1, 2, 3), keepdim=True)

    u, residual = torch.zeros_like(target), target.clone()
    direction, size = target.clone(), dot(target, target)
    enough = 1e-9 * size + 1e-12  # further steps would follow rounding errors
    for _ in range(iterations):
        active = size > enough
        if not active.any():
            break
        image = apply(direction)
        step = torch.where(active, size / dot(direction, image), 0)
        u.addcmul_(step, direction)
        residual.addcmul_(step, image, value=-1)
        previous, size = size, dot(residual, residual)
        direction = residual.addcmul(torch.where(active, size / previous, 0), direction)
    return u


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
