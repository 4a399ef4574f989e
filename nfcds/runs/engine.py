"""One process's prior and scorer, loaded once and kept on its device."""

import json
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import torch

from nfcds.errors import UserError
from nfcds.priors.base import Prior
from nfcds.recipes.recipe import build
from nfcds.runs.images import Source
from nfcds.runs.scores import Scorer
from nfcds.runs.settings import Settings

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Cost:
    """Of one batch."""

    nfe: int = 0
    seconds: float = 0.0


def find_prior(settings: Settings) -> Prior:
    """The prior with its files found, which tells its size and revision, but not yet loaded."""
    return _find_prior(json.dumps(settings.recipe.sections["prior"]))


@lru_cache(maxsize=4)
def _find_prior(section: str) -> Prior:
    return build("prior", json.loads(section))


def batch_size(settings: Settings, device: torch.device) -> int:
    wanted = settings.run.batch_size
    return find_prior(settings).best_batch_size(device) if wanted == "auto" else wanted


def tiles(settings: Settings, source: Source, scale: int = 1) -> int:
    return find_prior(settings).tiles(source.size[0] * scale, source.size[1] * scale)


def batches(
    sources: Sequence[Source], room: int, need: Callable[[Source], int]
) -> list[list[Source]]:
    """Images of one size, as many at a time as have `room` for the tiles that each `need`s."""
    by_size = defaultdict(list)
    for source in sources:
        by_size[source.size].append(source)
    planned = []
    for alike in by_size.values():
        count = max(1, room // need(alike[0]))
        planned += [alike[first : first + count] for first in range(0, len(alike), count)]
    return planned


class Engine:
    def __init__(self, device: torch.device, on_tiles: Callable[[int], object]) -> None:
        self.device, self.on_tiles = device, on_tiles
        self._prior: Prior | None = None
        self._scorer: Scorer | None = None
        self._most_tiles = 1 << 30  # lowered when memory runs out

    def prior(self, settings: Settings) -> Prior:
        prior = find_prior(settings)
        if prior is not self._prior:
            prior.prepare(self.device)
            self._prior = prior
        prior.on_tiles = self.on_tiles
        prior.batch_size = min(batch_size(settings, self.device), self._most_tiles)
        return prior

    def scorer(self, settings: Settings) -> Scorer:
        if self._scorer is None or self._scorer.lpips != settings.run.metrics.lpips:
            self._scorer = Scorer(settings.run.metrics.lpips, self.device)
        return self._scorer

    @contextmanager
    def metered(self, prior: Prior) -> Iterator[Cost]:
        cost, calls, start = Cost(), prior.calls, time.perf_counter()
        yield cost
        cost.nfe, cost.seconds = prior.calls - calls, time.perf_counter() - start

    def within_memory(
        self, work: Callable[[Sequence[Item]], list[Result]], batch: Sequence[Item]
    ) -> list[Result]:
        """`work(batch)`, halving the batch for the rest of the run whenever memory runs out."""
        if len(batch) <= self._most_tiles:
            try:
                return work(batch)
            except torch.OutOfMemoryError:
                used = self._prior.batch_size if self._prior else len(batch)
            if used == 1 and len(batch) == 1:
                raise UserError(f"{self.device} ran out of memory even at batch_size=1")
            self._most_tiles = max(1, used // 2)
            log.warning("Out of memory on %s: batch_size is now %d.", self.device, self._most_tiles)
        parts = (batch[i : i + self._most_tiles] for i in range(0, len(batch), self._most_tiles))
        return [result for part in parts for result in self.within_memory(work, part)]
