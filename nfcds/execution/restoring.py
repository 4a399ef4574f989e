"""Restoring people's pictures, whose noise may be unknown."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from nfcds.config.resolving import MAX_SIGMA_Y
from nfcds.config.spec import Spec
from nfcds.data.noise import estimate_noise
from nfcds.data.pictures import Photo
from nfcds.execution.engine import Engine
from nfcds.execution.solving import solve
from nfcds.sampling.state import Problem
from nfcds.sampling.streams import Streams

Noise = dict[str, Any]
"""What a photo's noise was taken to be, in a form that JSON can hold. It has a `sigma_y`."""


@dataclass(frozen=True)
class RestoredPhoto:
    """Attributes:
    spec: The one that ran.
    note: What the user should know about this photo, if anything.
    """

    pixels: Tensor
    spec: Spec
    noise: Noise
    note: str = ""


def restore_photos(
    engine: Engine,
    spec: Spec,
    photos: Sequence[Photo],
    names: Sequence[str],
    known: Sequence[Noise | None] = (),
) -> list[RestoredPhoto]:
    """Where a photo's noise is `known` from an earlier run, it is not estimated again."""
    alike = defaultdict(list)
    for i, (photo, noise) in enumerate(zip(photos, known or [None] * len(photos), strict=True)):
        grey = spec.operator.keeps_grey and photo.colourless
        sigma_y = noise["sigma_y"] if noise else noise_level(spec, photo)
        alike[sigma_y, grey, photo.pixels.shape].append(i)

    prior, results = engine.prior(spec), {}
    for (sigma_y, grey, (_, h, w)), members in alike.items():
        keys = [names[i] for i in members]
        y = torch.stack([photos[i].pixels for i in members]).to(engine.device).mul_(2).sub_(1)
        used = spec.at(min(MAX_SIGMA_Y, sigma_y * math.sqrt(3)) if grey else sigma_y)
        sigma, operator = 2 * used.sigma_y, used.operator
        if grey and sigma:
            # Three copies of one channel have noise √3·σ in brightness and none in colour. The
            # prior expects white noise, so colour gets as much, which the mean below removes.
            z = Streams(spec.seed, keys, "measurement").normal(y)
            y.add_(z.sub_(z.mean(1, keepdim=True)), alpha=sigma)
            del z
        problem = Problem(operator, operator.observe(y, sigma), sigma)
        with engine.metered(prior):
            restored = solve(used, prior, problem, keys)
        restored = restored[..., : h * operator.scale, : w * operator.scale]
        if grey:
            restored = restored.mean(1, keepdim=True).clamp_(0, 1).expand(-1, 3, -1, -1)
        else:
            restored.clamp_(0, 1)
        for i, pixels in zip(members, restored, strict=True):
            results[i] = RestoredPhoto(pixels, used, {"sigma_y": sigma_y})
    return [results[i] for i in range(len(photos))]


def noise_level(spec: Spec, photo: Photo) -> float:
    """σ_y as given, or else as estimated from the photo."""
    if not spec.estimates_noise:
        return spec.sigma_y
    observed = spec.operator.observed(photo.pixels)
    estimate = estimate_noise(photo.pixels.cpu(), observed, photo.lossy)
    return max(estimate, spec.operator.least_noise)
