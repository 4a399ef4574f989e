"""Degrade, restore and score one batch: what every evaluation, trial and cell does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.data.pictures import Photo, to_levels
from nfcds.operators.borders import mirror_to
from nfcds.operators.identity import Nothing
from nfcds.recipes.recipe import Recipe
from nfcds.recipes.restoring import solve
from nfcds.runs.engine import Engine
from nfcds.runs.images import Source
from nfcds.runs.scores import SCORES
from nfcds.runs.settings import Settings
from nfcds.sampling.state import Problem, State
from nfcds.sampling.streams import Streams

Batch = Sequence[tuple[Source, Photo]]


@dataclass(frozen=True)
class Outcome:
    """Of one image. Pictures are (3, H, W) on the [0, 1] scale."""

    restored: Tensor
    degraded: Tensor
    row: dict[str, float]
    """The scores, `nfe` and `seconds`."""


def degrade(recipe: Recipe, references: Tensor, names: Sequence[str], seed: int) -> Problem:
    """y = Ax + σn, neither clipped nor rounded. Sides are mirrored to a multiple of the scale."""
    scale, sigma = recipe.operator.scale, 2 * recipe.sigma_y
    h, w = (-(-side // scale) * scale for side in references.shape[-2:])
    y = recipe.operator(mirror_to(2 * references - 1, h, w))
    if sigma:
        y = Streams(seed, names, "measurement").normal(y).mul_(sigma).add_(y)
    return Problem(recipe.operator, y, sigma)


def evaluate_batch(
    engine: Engine, settings: Settings, batch: Batch, watch: Callable[[State], None] | None = None
) -> list[Outcome]:
    recipe, seed = settings.recipe, settings.run.seed
    scorer, prior = engine.scorer(settings), engine.prior(settings)
    names = [source.name for source, _ in batch]
    references = torch.stack([photo.pixels for _, photo in batch]).to(engine.device)
    h, w = references.shape[-2:]

    problem = degrade(recipe, references, names, seed)
    with engine.metered(prior) as cost:
        restored = solve(recipe, prior, problem, names, seed, watch)[..., :h, :w]
    if settings.run.metrics.rounded:
        restored = to_levels(restored).float().div_(255)

    if isinstance(recipe.operator, Nothing):  # a generated image has no reference
        scores = [dict.fromkeys(SCORES, float("nan"))] * len(batch)
    else:
        scores = scorer(restored, references)
    spent = {"nfe": cost.nfe, "seconds": cost.seconds / len(batch)}
    degraded = recipe.operator.picture(problem.y)[..., :h, :w].add(1).div_(2)
    return [Outcome(restored[i], degraded[i], scores[i] | spent) for i in range(len(batch))]
