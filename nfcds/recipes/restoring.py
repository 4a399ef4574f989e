"""Running a recipe on measurements, and on people's pictures."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product

import torch
from torch import Tensor

from nfcds.data.noise import estimate_noise
from nfcds.data.pictures import Photo
from nfcds.errors import DivergedError
from nfcds.priors.base import Prior
from nfcds.priors.tiling import fades
from nfcds.recipes.recipe import MAX_SIGMA_Y, Recipe
from nfcds.sampling.state import Problem, State
from nfcds.sampling.streams import Streams

REGION = 1536  # a larger image is sampled in regions, which bounds the loop's memory
OVERLAP = 64


def solve(
    recipe: Recipe,
    prior: Prior,
    problem: Problem,
    names: Sequence[str],
    seed: int,
    watch: Callable[[State], None] | None = None,
) -> Tensor:
    """The restored batch on the [0, 1] scale, unclipped. `watch` sees every state."""

    def sample(part: Problem, purpose: str) -> Tensor:
        for state in recipe.sampler.states(prior, part, Streams(seed, names, purpose)):
            if watch:
                watch(state)
        if not torch.isfinite(state.x).all():
            raise DivergedError(f"sampling gave NaN or infinity ({recipe.label})")
        return (state.x + 1).div_(2)

    out, scale = problem.blank(), problem.operator.scale
    if out[0, 0].numel() <= REGION**2 or not problem.operator.local:
        return sample(problem, "sampling")

    out, calls = torch.zeros_like(out), prior.calls
    spans = (_regions(length, scale, out) for length in problem.y.shape[-2:])
    for (ys, down), (xs, across) in product(*spans):
        prior.calls = calls  # the regions' calls together are one call on the whole image
        rows, columns = (slice(span.start // scale, span.stop // scale) for span in (ys, xs))
        operator, y = problem.operator.region(problem.y, rows, columns, problem.sigma)
        part = sample(Problem(operator, y, problem.sigma), f"sampling {ys.start} {xs.start}")
        out[..., ys, xs].addcmul_(part[..., : len(down), : len(across)], torch.outer(down, across))
    return out


def restore_photos(
    recipe: Recipe,
    prior: Prior,
    photos: Sequence[Photo],
    names: Sequence[str],
    seed: int,
    device: torch.device,
) -> list[tuple[Tensor, Recipe]]:
    """Each photo's restored pixels, and the recipe at its noise level."""
    alike = defaultdict(list)
    for i, photo in enumerate(photos):
        grey = recipe.operator.keeps_grey and photo.colourless
        alike[noise_level(recipe, photo), grey, photo.pixels.shape].append(i)

    results: dict[int, tuple[Tensor, Recipe]] = {}
    for (sigma_y, grey, (_, h, w)), members in alike.items():
        keys = [names[i] for i in members]
        y = torch.stack([photos[i].pixels for i in members]).to(device).mul_(2).sub_(1)
        used = recipe.at(min(MAX_SIGMA_Y, sigma_y * math.sqrt(3)) if grey else sigma_y)
        sigma, operator = 2 * used.sigma_y, used.operator
        if grey and sigma:
            # Three copies of one channel have noise √3·σ in brightness and none in colour. The
            # prior expects white noise, so colour gets as much, which the mean below removes.
            z = Streams(seed, keys, "measurement").normal(y)
            y.add_(z.sub_(z.mean(1, keepdim=True)), alpha=sigma)
            del z
        problem = Problem(operator, operator.observe(y, sigma), sigma)
        restored = solve(used, prior, problem, keys, seed)
        restored = restored[..., : h * operator.scale, : w * operator.scale]
        if grey:
            restored = restored.mean(1, keepdim=True).clamp_(0, 1).expand(-1, 3, -1, -1)
        else:
            restored.clamp_(0, 1)
        results |= {
            i: (image, recipe.at(sigma_y)) for i, image in zip(members, restored, strict=True)
        }
    return [results[i] for i in range(len(photos))]


def noise_level(recipe: Recipe, photo: Photo) -> float:
    """σ_y as given, or else as estimated from the photo."""
    if not recipe.estimates_noise:
        return recipe.sigma_y
    observed = recipe.operator.observed(photo.pixels)
    estimate = estimate_noise(photo.pixels.cpu(), observed, photo.lossy)
    return max(estimate, recipe.operator.least_noise)


def _regions(length: int, scale: int, like: Tensor) -> list[tuple[slice, Tensor]]:
    """Spans of the image that start on the measurement's pixels, with their cross-fades."""
    overlap = max(4, OVERLAP // scale)
    count = math.ceil(length * scale / REGION)
    size = math.ceil((length + (count - 1) * overlap) / count)
    starts = [round(i * (length - size) / max(1, count - 1)) * scale for i in range(count)]
    return fades(starts, size * scale, like)
