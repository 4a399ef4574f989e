"""Convolution on the torus, and making a photo fit on one."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from nfcds.operators.krylov import conjugate_gradients

CUTOFF = 1e-3  # weaker frequencies count as null space: float32 could not invert them
LEAST_NOISE = 0.004  # rounding to 8 bits, and the guess at what lay beyond the borders


def wrapped(taps: Tensor, centre: tuple[int, int], size: tuple[int, int], like: Tensor) -> Tensor:
    """The kernel with its centre at the origin of a grid, around which a larger one wraps."""
    rows, columns = (torch.arange(side) - c for side, c in zip(taps.shape, centre, strict=True))
    return like.new_zeros(size).index_put_(
        (rows[:, None] % size[0], columns % size[1]), taps.to(like), accumulate=True
    )


def multiplied(x: Tensor, factor: Tensor) -> Tensor:
    return torch.fft.irfft2(torch.fft.rfft2(x) * factor, x.shape[-2:])


def with_margin(
    pixels: Tensor, reach: tuple[int, ...], sigma: float, passed: Callable[[Tensor], Tensor]
) -> Tensor:
    """The picture with a margin that joins its opposite edges, as a circular blur would have.

    A real photo does not wrap around, and deconvolving the jump would ring. The margin is the
    likeliest one for a blurred scene with a photograph's falling spectrum. `passed` gives the
    share of the scene's power that the blur leaves, for each frequency of a picture.
    """
    h, w = pixels.shape[-2:]
    below, beside = (
        side + 8 + -(side + size) % 8 for side, size in zip(reach, (h, w), strict=True)
    )
    y = functional.pad(pixels, (0, beside, 0, below))
    for axis, size, extra in ((-1, w, beside), (-2, h, below)):
        ramp = torch.linspace(0, 1, extra + 2)[1:-1].to(y).view([-1] + [1] * (-1 - axis))
        edges = y.narrow(axis, size - 1, 1), y.narrow(axis, 0, 1)
        y.narrow(axis, size, extra).copy_(torch.lerp(*edges, ramp))

    margin = torch.ones_like(y[0, 0])
    margin[:h, :w] = 0
    rows, columns = torch.fft.fftfreq(h + below), torch.fft.rfftfreq(w + beside)
    scene = 1e-3 / (rows[:, None] ** 2 + columns**2 + 1e-4)
    power = passed(y) * scene.to(y) + max(sigma, 2 * LEAST_NOISE) ** 2
    for channel in y.split(1, dim=1):  # one at a time, for memory
        channel += conjugate_gradients(
            lambda u: margin * multiplied(u, 1 / power),
            -margin * multiplied(channel, 1 / power),
            iterations=60,
        )
    return y
