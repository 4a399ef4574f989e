"""One process's prior and scorer, loaded once and kept on its device."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch

from nfcds.config.spec import Spec
from nfcds.errors import UserError, is_out_of_memory
from nfcds.execution.batching import Workload
from nfcds.execution.precision import network_precision, true_float32
from nfcds.metrics.scores import Scorer
from nfcds.priors.base import Prior
from nfcds.priors.unet import UNetPrior, auto_precision

log = logging.getLogger(__name__)


@dataclass
class Cost:
    """Of one batch."""

    nfe: int = 0
    seconds: float = 0.0


class Engine:
    """`on_tiles` hears how many tiles each call of the network has done."""

    def __init__(
        self, device: torch.device, on_tiles: Callable[[int], object] = lambda _: None
    ) -> None:
        self.device, self.on_tiles = device, on_tiles
        self.auto_precision = auto_precision(device)  # a folder may have begun in another
        self._prior: Prior | None = None
        self._scorer: Scorer | None = None
        self._most_tiles = 1 << 30  # lowered when memory runs out

    def prior(self, spec: Spec) -> Prior:
        workload = Workload.of(spec)
        if isinstance(workload.prior, UNetPrior):
            workload.prior.auto_precision = network_precision(spec, self.auto_precision)
        if workload.prior is not self._prior:
            workload.prior.prepare(self.device)
            self._prior = workload.prior
        self._prior.batch_size = min(workload.room(self.device), self._most_tiles)
        return self._prior

    def scorer(self, spec: Spec) -> Scorer:
        if self._scorer is None or self._scorer.lpips != spec.metrics.lpips:
            self._scorer = Scorer(spec.metrics.lpips, self.device)
        return self._scorer

    @contextmanager
    def metered(self, prior: Prior) -> Iterator[Cost]:
        cost, calls, start = Cost(), prior.calls, time.perf_counter()
        prior.on_tiles = self.on_tiles
        try:
            with true_float32():
                yield cost
        finally:
            prior.on_tiles = None
        cost.nfe, cost.seconds = prior.calls - calls, time.perf_counter() - start

    def within_memory[Item, Result](
        self, work: Callable[[Sequence[Item]], list[Result]], batch: Sequence[Item]
    ) -> list[Result]:
        """`work(batch)`, halving the batch for the rest of the run whenever memory runs out."""
        if len(batch) <= self._most_tiles:
            try:
                return work(batch)
            except (MemoryError, RuntimeError) as error:
                if not is_out_of_memory(error):
                    raise
                used = self._prior.batch_size if self._prior else len(batch)
            if used == 1 and len(batch) == 1:
                raise UserError(f"{self.device} ran out of memory even at batch_size=1")
            self._most_tiles = max(1, used // 2)
            log.warning("Out of memory on %s: batch_size is now %d.", self.device, self._most_tiles)
        parts = (batch[i : i + self._most_tiles] for i in range(0, len(batch), self._most_tiles))
        return [result for part in parts for result in self.within_memory(work, part)]
