"""Posing a spec's problem: from clean images, degraded pictures or a raw measurement."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from nfcds.config.priors import find_prior
from nfcds.config.resolving import MAX_SIGMA_Y
from nfcds.config.spec import Spec
from nfcds.errors import require
from nfcds.operators.adapters import EachChannel, check_operator, is_on_unit_scale, posed
from nfcds.operators.base import Shape, Tier
from nfcds.operators.borders import mirror_to
from nfcds.operators.noise import check_countable, photons
from nfcds.operators.physics import Scan
from nfcds.sampling.state import Problem
from nfcds.sampling.streams import Streams


def grey_channels(spec: Spec) -> int:
    """Those in which a grey picture is sampled: one, if the prior and the operator allow it."""
    own = find_prior(spec.prior).channels == 1 and spec.operator.channels_taken(1) == 1
    return 1 if own else 3


def degrade(spec: Spec, references: Tensor, names: Sequence[str]) -> Problem:
    """y = A(x) + σn, neither clipped nor rounded, or else a count of photons up to white's.

    Sides are mirrored to a multiple of the scale.
    """
    scale, sigma = spec.operator.scale, 2 * spec.sigma_y
    h, w = (-(-side // scale) * scale for side in references.shape[-2:])
    x = mirror_to(2 * references - 1, h, w)
    operator = posed(spec.operator.for_images(names), x)
    y, draws = operator(x).detach(), Streams(spec.seed, names, "measurement")
    if sigma and spec.noise == "poisson":
        counts = draws.poisson(photons(sigma) * (y.clamp(-1, 1) + 1) / 2)
        y = (2 * counts / photons(sigma) - 1).clamp_(max=1)
    elif sigma:
        y = draws.normal(y).mul_(sigma).add_(y)
    return Problem(operator, y, sigma, x.shape[1], (h, w), spec.noise)


def observed(spec: Spec, pictures: Tensor) -> Problem:
    """What degraded pictures on [−1, 1] stand for. Its image may reach further below and right."""
    operator, sigma, (n, channels, *size) = spec.operator, 2 * spec.sigma_y, pictures.shape
    y = operator.observe(pictures, sigma)
    h, w = (side * operator.scale for side in (y.shape[-2:] if y.ndim == 4 else size))
    like = pictures.new_zeros(()).expand(n, channels, h, w)
    return Problem(posed(operator, like), y, sigma, channels, (h, w), spec.noise)


def from_raw(
    spec: Spec, y: Tensor, sigma_y: float, shape: Shape, names: Sequence[str]
) -> tuple[Spec, Problem, Callable[[Tensor], Tensor]]:
    """For measurements of images on [0, 1]: the spec to run, its problem, and what turns its
    results into images of this shape."""
    offered, own = find_prior(spec.prior).channels, spec.operator
    real_part = shape[0] == 2 != offered and own.channels_taken(2) > own.channels_taken(offered)
    channels = 1 if real_part else shape[0]
    white = torch.ones(len(y), channels, *shape[1:], device=y.device)
    operator = posed(own, white)
    measured = operator(white).detach()
    if own.tier >= Tier.LINEAR:
        y = 2 * y - measured
    else:
        require(is_on_unit_scale(own), f"task={spec.task.label} is for evaluate and restore")
        y = 2 * y - 1
    y = y.to(torch.promote_types(y.dtype, measured.dtype))

    copies = offered if channels == 1 else 1
    sigma = 2 * sigma_y * math.sqrt(copies)
    if copies > 1:
        operator, draws = EachChannel(operator, copies), Streams(spec.seed, names, "measurement")
        y = with_colour_noise(torch.cat([y] * copies, 1), sigma, draws, copies)

    def finished(images: Tensor) -> Tensor:
        images = images.mean(1, keepdim=True) if copies > 1 else images
        return torch.cat([images, torch.zeros_like(images)], 1) if real_part else images

    problem = Problem(operator, y, sigma, channels * copies, shape[1:], spec.noise)
    # Tuned values go by the noise in the image's units, which need not be those of y.
    unit = float(problem.steepness.max()) if sigma and not spec.task.kind else 1.0
    return spec.at(min(MAX_SIGMA_Y, sigma / 2 / unit)), problem, finished


def check_channels(spec: Spec) -> None:
    count = find_prior(spec.prior).channels
    require(
        count in (1, 3),
        f"the prior is for images of {count} channels, and pictures are grey or RGB: nfcds.solve "
        "takes such images, but a latent model is not supported",
    )


def check_simulated(spec: Spec, size: tuple[int, int], name: str) -> None:
    """Refuses a task that cannot measure an image of this size, or not with its noise."""
    check_channels(spec)
    operator = spec.operator.for_images([name])
    sides = [-(-side // operator.scale) * operator.scale for side in size]
    white = torch.ones(()).expand(2, 3, *sides)
    if spec.task.plug_in or isinstance(operator, Scan):
        check_operator(operator, white)
    if spec.noise == "poisson":
        check_countable(posed(operator, white)(white[:1]))


def check_pictured(spec: Spec, size: tuple[int, int]) -> None:
    """Refuses a task whose measurement no picture of this size stands for."""
    spec.operator.observe(torch.zeros(1, 3, 1, 1), 0)
    check_channels(spec)
    if spec.task.plug_in and not spec.task.kind:
        problem = observed(spec, torch.zeros(1, 3, *size))
        require(
            problem.operator(problem.blank() + 0).shape == problem.y.shape,
            f"the measurement of {spec.task.label} is not a picture: use `nfcds evaluate` or "
            "nfcds.solve",
        )


def with_colour_noise(y: Tensor, sigma: float, draws: Streams, copies: int = 3) -> Tensor:
    """In place, for copies of one channel's measurement, whose noise is σ/√copies.

    They have the noise σ in brightness and none in colour. The prior expects white noise, so colour
    gets as much, which the mean of the restored channels is free of.
    """
    z = draws.normal(y).unflatten(1, (copies, -1))
    return y.add_(z.sub_(z.mean(1, keepdim=True)).flatten(1, 2), alpha=sigma)
