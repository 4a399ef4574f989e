"""What the loop asks of a diffusion prior."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from nfcds.configurable import Configurable
from nfcds.errors import require
from nfcds.priors.tiling import Tiling
from nfcds.sampling.levels import LINEAR_ALPHA_BAR
from nfcds.sampling.state import Level

# Pixels per call: a CPU is fastest while activations fit its cache, a GPU when it is kept full.
CPU_BATCH_PIXELS = 12 * 32**2
GPU_BATCH_PIXELS = 16 * 256**2
MPS_BATCH_PIXELS = 4 * 256**2  # it runs in float32, in memory that the system needs too


class Prior(Configurable, nn.Module, ABC):
    """Predicts the noise in images of any size. A subclass gives `size` and `predict`."""

    passing_state = ("batch_size", "calls", "on_tiles", "recomputes", "training", "_warm")

    size: int
    channels: int = 3
    """With 1, it sees each channel of an image by itself."""
    revision: str = ""
    """Identifies the weights, so that a resumed run can tell if they changed."""

    continuous: bool = False
    """Whether `predict` also takes a fractional t, as a tensor. It helps in fitting the levels."""
    any_level: bool = False
    """Whether schedules should leave their levels as they are, and not round them to a t."""

    any_size: bool = False
    """Whether `predict` also takes larger tiles, whose sides are multiples of 16."""

    def __init__(self) -> None:
        super().__init__()
        self.batch_size = 1
        self.calls = 0
        self.recomputes = False  # activations are made again for the gradient, to save memory
        self.on_tiles: Callable[[int], object] | None = None
        self._warm: set[torch.device] = set()

    @cached_property
    def alpha_bar(self) -> Tensor:
        """ᾱ for each timestep, in float64 on the CPU; by default DDPM's linear β."""
        return LINEAR_ALPHA_BAR

    def alpha_bar_at(self, t: Any) -> Any:
        """A number, or for a fractional t a tensor that is interpolated."""
        if not isinstance(t, Tensor):
            return float(self.alpha_bar[t])
        below = min(int(t.detach()), len(self.alpha_bar) - 2)
        return self.alpha_bar[below].lerp(self.alpha_bar[below + 1], (t - below).double()).float()

    def time_of(self, level: Level) -> Any:
        """The t that `predict` gets."""
        return level.t

    @abstractmethod
    def predict(self, x: Tensor, t: int) -> Tensor:
        """ε for a batch (N, channels, size, size) at timestep t."""

    def predict_reusing(
        self, x: Tensor, t: int, deep: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """ε, and features that make a later call on these tiles cheaper when given as `deep`."""
        return self.predict(x, t), None

    def prepare(self, device: torch.device) -> None:
        """Gets ready to run on `device`. Anything slow belongs here, and not in the constructor."""
        self.to(device).eval().requires_grad_(False)

    @torch.no_grad()
    def warm_up(self, images: Tensor) -> None:
        """One call that is not counted, so that a device's start-up is in nobody's timing."""
        if images.device not in self._warm:
            self._warm.add(images.device)
            tiles = min(self.batch_size, len(images) * self.tiles(*images.shape[-2:]))
            x = images.new_zeros(tiles, self.channels, self.size, self.size)
            self.predict(x, self.time_of(Level(0, float(self.alpha_bar[0])))).sum().item()

    def best_batch_size(self, device: torch.device) -> int:
        pixels = {"cpu": CPU_BATCH_PIXELS, "mps": MPS_BATCH_PIXELS}.get(
            device.type, GPU_BATCH_PIXELS
        )
        return max(1, pixels // self.size**2)

    def tiling(self, tile: int = 0) -> Tiling:
        return Tiling(self.size, tile if self.any_size else 0)

    def tiles(self, height: int, width: int, tile: int = 0) -> int:
        return self.tiling(tile).count(height, width)

    def forward(
        self, x: Tensor, t: int, kept: dict[int, Tensor | None] | None = None, tile: int = 0
    ) -> Tensor:
        """`kept` collects each batch's deep features if it is empty, and else supplies them.

        Under a gradient only the last batch keeps its activations, and the others make them again.
        """
        require(
            self.channels in (1, x.shape[1]),
            f"the prior is for images of {self.channels} channels, and these have {x.shape[1]}",
        )
        images, tiling = x.reshape(-1, self.channels, *x.shape[2:]), self.tiling(tile)
        numbers, left = count(), len(images) * tiling.count(*x.shape[2:])
        if isinstance(t, Tensor) and not self.continuous:
            t = round(t.item())

        def predict(tiles: Tensor) -> Tensor:
            nonlocal left
            work = len(tiles) * tiling.worth(*tiles.shape[-2:])
            left -= work
            again = self.recomputes or (tiles.requires_grad and left > 0)
            call: Callable = partial(checkpoint, use_reentrant=False) if again else operator.call
            if kept is None:
                epsilon = call(self.predict, tiles, t)
            else:
                number = next(numbers)
                epsilon, kept[number] = call(self.predict_reusing, tiles, t, kept.get(number))
            if self.on_tiles:
                self.on_tiles(work)
            return epsilon

        self.calls += 1
        return tiling.apply(predict, images, self.batch_size).reshape(x.shape)
