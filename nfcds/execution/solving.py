"""Running a spec's sampler on measurements of any size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

import torch
from torch import Tensor

from nfcds.config.spec import Spec
from nfcds.errors import DivergedError
from nfcds.priors.base import Prior
from nfcds.priors.tiling import fades
from nfcds.sampling.state import Problem, State
from nfcds.sampling.streams import Streams

REGION = 1536  # a larger image is sampled in regions, which bounds the loop's memory
OVERLAP = 64


def solve(
    spec: Spec,
    prior: Prior,
    problem: Problem,
    names: Sequence[str],
    watch: Callable[[State], None] | None = None,
    draw: int = 0,
) -> Tensor:
    """The restored batch on the [0, 1] scale, unclipped. `watch` sees every state.

    Each `draw` is another sample for the same measurement.
    """

    def sample(part: Problem, purpose: str) -> Tensor:
        streams = Streams(spec.seed, names, purpose + f" draw {draw}" * bool(draw))
        for state in spec.sampler.states(prior, part, streams):
            if watch:
                watch(state)
        if not torch.isfinite(state.x).all():
            raise DivergedError(f"sampling gave NaN or infinity ({spec.label})")
        return (state.x + 1).div_(2)

    out, scale = problem.blank(), problem.operator.scale
    divisible = problem.operator.local and problem.operator.image_shape is None
    if out[0, 0].numel() <= REGION**2 or not divisible:
        return sample(problem, "sampling")

    out, calls = torch.zeros_like(out), prior.calls
    spans = (_regions(length, scale, out) for length in problem.y.shape[-2:])
    for (ys, down), (xs, across) in product(*spans):
        prior.calls = calls  # the regions' calls together are one call on the whole image
        rows, columns = (slice(span.start // scale, span.stop // scale) for span in (ys, xs))
        operator, y = problem.operator.region(problem.y, rows, columns, problem.sigma)
        region = replace(problem, operator=operator, y=y, size=None)
        part = sample(region, f"sampling {ys.start} {xs.start}")
        out[..., ys, xs].addcmul_(part[..., : len(down), : len(across)], torch.outer(down, across))
    return out


def _regions(length: int, scale: int, like: Tensor) -> list[tuple[slice, Tensor]]:
    """Spans of the image that start on the measurement's pixels, with their cross-fades."""
    overlap = max(4, OVERLAP // scale)
    count = math.ceil(length * scale / REGION)
    size = math.ceil((length + (count - 1) * overlap) / count)
    starts = [round(i * (length - size) / max(1, count - 1)) * scale for i in range(count)]
    return fades(starts, size * scale, like)
