"""Solving with maps that can only be applied.

`gained` is conjugate gradients in their Lanczos form (Golub–Kahan bidiagonalisation). For the gain
s/(s² + ρ) the iterates are those of CG on (AᵀA + ρI)x = Aᵀy, and the same basis serves any other
gain that is smooth.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import torch
from torch import Tensor

Gain = Callable[[Tensor], Tensor]
"""Maps a tensor of positive singular values to one factor each."""
Map = Callable[[Tensor], Tensor]

TOLERANCE = 1e-4  # of the result's relative change over its last third of the iterations
ROUNDING = 1e-4  # of the largest singular value: what is weaker counts as null space


def norms(x: Tensor) -> Tensor:
    """One for each item of the batch."""
    return torch.linalg.vector_norm(x.reshape(len(x), -1), dim=1)


def scaled(x: Tensor, factors: Tensor) -> Tensor:
    """Each item of the batch times its own factor."""
    return x * factors.to(x.real.dtype).view(-1, *[1] * (x.ndim - 1))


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


def gained(forward: Map, adjoint: Map, y: Tensor, gain: Gain, iterations: int) -> Tensor:
    """V·gain(Σ)·Uᵀy. Each image stops by itself, so that its result is the same in any batch."""
    basis, entries, check = [], [], 1
    weights, settled = [torch.zeros(0)] * len(y), [False] * len(y)
    for v, alpha, beta in _bidiagonalised(forward, adjoint, y.detach()):
        basis.append(v)
        entries.append(torch.stack([alpha, beta], 1))
        if len(basis) < min(check, iterations):
            continue
        check = max(check + 1, check * 3 // 2)
        for i, own in enumerate(torch.stack(entries, 1).cpu().double()):
            if not settled[i]:
                before, weights[i] = _padded(weights[i], len(own)), _weights(own, gain)
                change = (weights[i] - before).norm()
                settled[i] = not own[-1].all() or not change > TOLERANCE * before.norm()
        if all(settled) or len(basis) >= iterations:
            break

    table = torch.stack([_padded(each, len(basis)) for each in weights], 1).float().to(y.device)
    out = reduce(torch.add, map(scaled, basis, table * norms(y.detach()), strict=True))
    return with_transpose(y, out, lambda w: gained(adjoint, forward, w, gain, iterations))


def with_transpose(y: Tensor, out: Tensor, transpose: Map) -> Tensor:
    """Gives `out`, which is linear in y, its gradient without a graph of how it was found."""
    return _Transposing.apply(y, out, transpose) if y.requires_grad else out


@torch.no_grad()
def _bidiagonalised(forward: Map, adjoint: Map, y: Tensor) -> Iterator[tuple[Tensor, ...]]:
    """Orthonormal images v, with A·vₖ = αₖ·uₖ + βₖ·uₖ₊₁ and u₁ along y. Once spent, all are 0."""

    def unit(x: Tensor, against: Tensor | float) -> tuple[Tensor, Tensor]:
        size = norms(x).float()
        size = size.masked_fill(size <= ROUNDING / 10 * against, 0)
        return scaled(x, torch.where(size == 0, 0, 1 / size)), size

    u, _ = unit(y, 0.0)
    v, alpha = unit(adjoint(u), 0.0)
    largest = alpha
    while True:
        u, beta = unit(forward(v) - scaled(u, alpha), largest)
        yield v, alpha, beta
        largest = torch.maximum(largest, torch.hypot(alpha, beta))
        v, alpha = unit(adjoint(u) - scaled(v, beta), largest)


def _weights(entries: Tensor, gain: Gain) -> Tensor:
    """Of the basis, for one image whose y has length 1. `entries` has each step's α and β."""
    if not entries.isfinite().all():
        return entries[:, 0] * torch.nan
    count = len(entries)
    matrix = entries.new_zeros(count + 1, count)
    matrix.diagonal().copy_(entries[:, 0])
    matrix.diagonal(-1).copy_(entries[:, 1])
    left, s, right = torch.linalg.svd(matrix, full_matrices=False)
    kept = s > ROUNDING * s[0]
    return (left[0, kept] * gain(s[kept])) @ right[kept] if kept.any() else s


def _padded(weights: Tensor, length: int) -> Tensor:
    return torch.nn.functional.pad(weights.double(), (0, length - len(weights)))


class _Transposing(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, y: Tensor, out: Tensor, transposed: Map) -> Tensor:
        ctx.transposed = transposed
        return out.clone()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        return ctx.transposed(gradient), gradient, None
