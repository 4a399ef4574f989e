"""`torch.compile` for a network whose batches come in many sizes."""

from typing import Any

import torch
from torch import Tensor, nn


class Compiled:
    """It is compiled for any number of tiles at once, and once more if a single tile comes.

    With `one_shape`, it is compiled for the first shape that it meets, and runs others eagerly.
    """

    def __init__(self, network: nn.Module, one_shape: bool) -> None:
        self._eager, self._one_shape = network, one_shape
        self._compiled = torch.compile(network, mode="reduce-overhead")
        self._shape: torch.Size | None = None

    def __call__(self, x: Tensor, t: Tensor, *deep: Tensor | None) -> Any:
        if self._one_shape:
            self._shape = self._shape or x.shape
            return (self._compiled if x.shape == self._shape else self._eager)(x, t, *deep)
        for batch in (each for each in (x, *deep) if each is not None):
            torch._dynamo.maybe_mark_dynamic(batch, 0)
        return self._compiled(x, t, *deep)
