"""Degrade, restore and score one batch: what every evaluation, trial and cell does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from nfcds.config.spec import Spec
from nfcds.data.datasets import Source
from nfcds.data.pictures import Photo, to_levels
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.solving import solve
from nfcds.metrics.scores import SCORES
from nfcds.operators.borders import mirror_to
from nfcds.operators.identity import Nothing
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


def load(sources: Sequence[Source]) -> Batch:
    return [(source, source.read()) for source in sources]


def degrade(spec: Spec, references: Tensor, names: Sequence[str]) -> Problem:
    """y = Ax + σn, neither clipped nor rounded. Sides are mirrored to a multiple of the scale."""
    scale, sigma = spec.operator.scale, 2 * spec.sigma_y
    h, w = (-(-side // scale) * scale for side in references.shape[-2:])
    y = spec.operator(mirror_to(2 * references - 1, h, w))
    if sigma:
        y = Streams(spec.seed, names, "measurement").normal(y).mul_(sigma).add_(y)
    return Problem(spec.operator, y, sigma)


def evaluate_batch(
    engine: Engine, spec: Spec, batch: Batch, watch: Callable[[State], None] | None = None
) -> list[Outcome]:
    scorer, prior = engine.scorer(spec), engine.prior(spec)
    names = [source.name for source, _ in batch]
    references = torch.stack([photo.pixels for _, photo in batch]).to(engine.device)
    h, w = references.shape[-2:]

    problem = degrade(spec, references, names)
    with engine.metered(prior) as cost:
        restored = solve(spec, prior, problem, names, watch)[..., :h, :w]
    if spec.metrics.rounded:
        restored = to_levels(restored).float().div_(255)

    if isinstance(spec.operator, Nothing):  # a generated image has no reference
        scores = [dict.fromkeys(SCORES, float("nan"))] * len(batch)
    else:
        scores = scorer(restored, references)
    spent = {"nfe": cost.nfe, "seconds": cost.seconds / len(batch)}
    degraded = spec.operator.picture(problem.y)[..., :h, :w].add(1).div_(2)
    return [Outcome(restored[i], degraded[i], scores[i] | spent) for i in range(len(batch))]


def mean_scores(engine: Engine, spec: Spec, sources: Sequence[Source]) -> dict[str, list[float]]:
    """For each score a value per image, averaged over `sweep.seeds` seeds. Nothing is saved."""
    totals = {source.name: np.zeros(len(SCORES)) for source in sources}
    for seed in range(spec.seed, spec.seed + spec.sweep.seeds):
        seeded = spec.changed({"seed": seed})
        for batch in Workload.of(spec).batches(sources, engine.device):
            work = partial(evaluate_batch, engine, seeded)
            for source, outcome in zip(batch, engine.within_memory(work, load(batch)), strict=True):
                totals[source.name] += [outcome.row[name] for name in SCORES]
    means = np.array(list(totals.values())).T / spec.sweep.seeds
    return dict(zip(SCORES, means.tolist(), strict=True))
