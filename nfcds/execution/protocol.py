"""Measure, restore and score one batch: what every evaluation, trial and cell does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from nfcds.config.spec import Spec
from nfcds.data.datasets import Source
from nfcds.data.pictures import Photo, as_saved
from nfcds.execution.batching import Workload
from nfcds.execution.damaged import with_own_mask
from nfcds.execution.engine import Engine
from nfcds.execution.problems import degrade, grey_channels
from nfcds.execution.restoring import restore_photos
from nfcds.execution.solving import solve
from nfcds.metrics.posterior import COVERAGE, OF_MEAN, Posterior, coverage, summarised
from nfcds.metrics.scores import SCORES
from nfcds.operators.identity import Nothing
from nfcds.sampling.state import State

Batch = Sequence[tuple[Source, Photo]]
Watch = Callable[[State], None] | None


@dataclass(frozen=True)
class Outcome:
    """Of one image. Pictures are (3, H, W), or (1, H, W) if grey, on the [0, 1] scale."""

    restored: Tensor
    degraded: Tensor
    reference: Tensor
    row: dict[str, float]
    """The scores, `nfe` and `seconds`. With several samples, also `posterior.COLUMNS`."""
    mean: Tensor
    std: Tensor


def load(sources: Sequence[Source]) -> Batch:
    return [(source, source.read()) for source in sources]


def is_grey(spec: Spec, source: Source) -> bool:
    """Whether it is measured and scored as one channel."""
    return source.grey and spec.data.grey == "one" and spec.operator.keeps_grey


def spec_for(spec: Spec, source: Source) -> Spec:
    """The mean of three channels that each have the noise √3·σ is one channel with the noise σ,
    and for a grey image the three tell no more than their mean does."""
    simulated = is_grey(spec, source) and not source.partner and spec.sigma_y
    return spec.at(math.sqrt(grey_channels(spec)) * spec.sigma_y) if simulated else spec


def evaluate_batch(engine: Engine, spec: Spec, batch: Batch, watch: Watch = None) -> list[Outcome]:
    """Its images have one size, and are all grey or all in colour."""
    scorer, sources = engine.scorer(spec), [source for source, _ in batch]
    references = torch.stack([photo.pixels for _, photo in batch]).to(engine.device)
    if spec.calls:
        engine.prior(spec).warm_up(references)
    if sources[0].partner:
        found, degraded, spent = _from_files(engine, spec, sources)
    else:
        found, degraded, spent = _simulated(engine, spec, sources, references, watch)

    if is_grey(spec, sources[0]):
        found = Posterior(*(each.mean(1, keepdim=True) for each in found))
        degraded, references = degraded.mean(1, keepdim=True), references[:, :1]

    def scored(images: Tensor) -> tuple[Tensor, list[dict[str, float]]]:
        images = as_saved(images) if spec.metrics.rounded else images
        if isinstance(spec.operator, Nothing):  # a generated image has no reference
            return images, [dict.fromkeys(SCORES, math.nan)] * len(batch)
        return images, scorer(images, references, spec.metrics.channel, spec.metrics.border)

    restored, scores = scored(found.sample)
    rows = [row | cost for row, cost in zip(scores, spent, strict=True)]
    if spec.samples > 1 and not isinstance(spec.operator, Nothing):
        shares = coverage(found, references, spec.metrics.border).tolist()
        for row, share, means in zip(rows, shares, scored(found.mean)[1], strict=True):
            row |= {COVERAGE: share} | {OF_MEAN.format(name): means[name] for name in SCORES}
    each = zip(restored, degraded, references, rows, found.mean, found.std, strict=True)
    return [Outcome(*parts) for parts in each]


def mean_scores(
    engine: Engine,
    spec: Spec,
    sources: Sequence[Source],
    look: Callable[[Source, Outcome], None] | None = None,
) -> dict[str, list[float]]:
    """For each score a value per image, averaged over `sweep.seeds` seeds.

    Nothing is saved, but `look` is shown each outcome of the first seed.
    """
    totals = {source.name: np.zeros(len(SCORES)) for source in sources}
    for seed in range(spec.seed, spec.seed + spec.sweep.seeds):
        work = partial(evaluate_batch, engine, spec.changed({"seed": seed}))
        for batch in Workload.of(spec).batches(sources, engine.device):
            for source, outcome in zip(batch, engine.within_memory(work, load(batch)), strict=True):
                totals[source.name] += [outcome.row[name] for name in SCORES]
                if look and seed == spec.seed:
                    look(source, outcome)
    means = np.array(list(totals.values())).T / spec.sweep.seeds
    return dict(zip(SCORES, means.tolist(), strict=True))


def _simulated(
    engine: Engine, spec: Spec, sources: Sequence[Source], references: Tensor, watch: Watch
) -> tuple[Posterior, Tensor, list[dict[str, float]]]:
    prior, names, (h, w) = engine.prior(spec), [s.name for s in sources], sources[0].size
    grey, used = is_grey(spec, sources[0]), spec_for(spec, sources[0])
    problem = degrade(used, references[:, : grey_channels(spec) if grey else None], names)
    degraded = problem.picture()[..., :h, :w].add(1).div_(2)

    def sample(draw: int) -> Tensor:
        restored = solve(used, prior, problem, names, None if draw else watch, draw)[..., :h, :w]
        return restored.mean(1, keepdim=True) if grey else restored

    with engine.metered(prior) as cost:
        first = sample(0)
        clipped = (each.clamp(0, 1) for each in chain([first], map(sample, range(1, spec.samples))))
        found = summarised(clipped)._replace(sample=first)
    return found, degraded, [{"nfe": cost.nfe, "seconds": cost.seconds / len(names)}] * len(names)


def _from_files(
    engine: Engine, spec: Spec, sources: Sequence[Source]
) -> tuple[Posterior, Tensor, list[dict[str, float]]]:
    """Given measurements are restored just as `restore` would."""
    photos, (h, w) = [source.read_partner() for source in sources], sources[0].size
    names = [source.name for source in sources]
    specs = [with_own_mask(spec, name) for name in names]
    with engine.metered(engine.prior(spec)) as cost:
        if specs[0] is spec:
            results = restore_photos(engine, spec, photos, names)
        else:
            each = zip(specs, photos, names, strict=True)
            results = [restore_photos(engine, own, [p], [name])[0] for own, p, name in each]
    parts = zip(*(result.posterior for result in results), strict=True)
    found = Posterior(*(torch.stack(each)[..., :h, :w].to(engine.device) for each in parts))
    measured = torch.stack([photo.pixels for photo in photos])
    degraded = spec.operator.for_images(names).picture(measured)[..., :h, :w]
    seconds = cost.seconds / len(sources)
    spent = [{"nfe": r.calls, "seconds": seconds, "sigma_y": r.noise["sigma_y"]} for r in results]
    return found, degraded, spent
