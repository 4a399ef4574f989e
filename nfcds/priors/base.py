"""What the loop asks of a diffusion prior."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from nfcds.configurable import Configurable
from nfcds.priors.tiling import Tiling

# Pixels per call: a CPU is fastest while activations fit its cache, a GPU when it is kept full.
CPU_BATCH_PIXELS = 12 * 32**2
GPU_BATCH_PIXELS = 16 * 256**2
MPS_BATCH_PIXELS = 4 * 256**2  # it runs in float32, in memory that the system needs too

LINEAR_ALPHA_BAR = (1 - torch.linspace(1e-4, 0.02, 1000, dtype=torch.float64)).cumprod(0)


class Prior(Configurable, nn.Module, ABC):
    """Predicts the noise in images of any size. A subclass gives `size` and `predict`."""

    passing_state = ("batch_size", "calls", "on_tiles", "recomputes", "training")

    size: int
    revision: str = ""
    """Identifies the weights, so that a resumed run can tell if they changed."""

    continuous: bool = False
    """Whether `predict` also takes a fractional t, as a tensor. It helps in fitting the levels."""

    any_size: bool = False
    """Whether `predict` also takes larger tiles, whose sides are multiples of 16."""

    def __init__(self) -> None:
        super().__init__()
        self.batch_size = 1
        self.calls = 0
        self.recomputes = False  # activations are made again for the gradient, to save memory
        self.on_tiles: Callable[[int], object] | None = None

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

    @abstractmethod
    def predict(self, x: Tensor, t: int) -> Tensor:
        """ε for a batch (N, 3, size, size) at timestep t."""

    def predict_reusing(
        self, x: Tensor, t: int, deep: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """ε, and features that make a later call on these tiles cheaper when given as `deep`."""
        return self.predict(x, t), None

    def prepare(self, device: torch.device) -> None:
        """Gets ready to run on `device`. Anything slow belongs here, and not in the constructor."""
        self.to(device).eval().requires_grad_(False)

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
        """`kept` collects each batch's deep features if it is empty, and else supplies them."""
        numbers, tiling = count(), self.tiling(tile)
        if isinstance(t, Tensor) and not self.continuous:
            t = round(t.item())

        def call(function: Callable, *arguments: Any) -> Any:
            if self.recomputes:
                return checkpoint(function, *arguments, use_reentrant=False)
            return function(*arguments)

        def predict(tiles: Tensor) -> Tensor:
            if kept is None:
                epsilon = call(self.predict, tiles, t)
            else:
                number = next(numbers)
                epsilon, kept[number] = call(self.predict_reusing, tiles, t, kept.get(number))
            if self.on_tiles:
                self.on_tiles(len(tiles) * tiling.worth(*tiles.shape[-2:]))
            return epsilon

        self.calls += 1
        return tiling.apply(predict, x, self.batch_size)
