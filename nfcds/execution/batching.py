"""How much work images are, and how they are put into batches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch

from nfcds.config.priors import find_prior
from nfcds.config.spec import Spec
from nfcds.priors.base import Prior
from nfcds.priors.gaussian import GaussianPrior


class Sized(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def pages(self) -> int: ...

    @property
    def grey(self) -> bool: ...


@dataclass(frozen=True)
class Workload:
    """Work is counted in calls of the network on one tile.

    Attributes:
        scale: The restored images' sides over those of the images that are counted.
    """

    prior: Prior
    calls: int
    scale: int = 1
    batch_size: int | str = "auto"
    tile: int = 0

    @classmethod
    def of(cls, spec: Spec, scale: int = 1) -> Workload:
        tile = spec.sampler.schedule.tile_side()
        return cls(find_prior(spec.prior), spec.calls, scale, spec.batch_size, tile)

    @classmethod
    def without_sampling(cls, spec: Spec) -> Workload:
        """Counts as one call on small tiles."""
        return cls(GaussianPrior(), 1, 1, spec.batch_size)

    def tiles(self, images: Iterable[Sized]) -> int:
        return sum(image.pages * self.tiles_of_a_page(image.size) for image in images)

    def tiles_of_a_page(self, size: tuple[int, int]) -> int:
        return self.prior.tiles(size[0] * self.scale, size[1] * self.scale, self.tile)

    def work(self, images: Iterable[Sized]) -> int:
        """A recipe with no calls still takes some."""
        return self.tiles(images) * max(1, self.calls)

    def room(self, device: torch.device) -> int:
        """Tiles per call of the network."""
        wanted = self.batch_size
        return wanted if isinstance(wanted, int) else self.prior.best_batch_size(device)

    def batches[Item: Sized](
        self, images: Sequence[Item], device: torch.device, ranks: int = 1
    ) -> list[list[Item]]:
        """Images of one kind, as many at a time as there is room for and leave no rank idle."""
        room = min(self.room(device), -(-self.tiles(images) // ranks))
        by_size = defaultdict(list)
        for image in images:
            by_size[image.size, image.pages, image.grey].append(image)
        planned = []
        for alike in by_size.values():
            count = max(1, room // self.tiles(alike[:1]))
            planned += [alike[first : first + count] for first in range(0, len(alike), count)]
        return planned
