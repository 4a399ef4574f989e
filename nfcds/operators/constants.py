"""An operator's kernels and masks, kept on the device so that no step waits for a copy."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from torch import Tensor

KEPT = "_constants"
"""The attribute that holds them."""


def per_grid[Constant](
    method: Callable[[Any, Tensor], Constant],
) -> Callable[[Any, Tensor], Constant]:
    """For a method that depends only on its tensor's sides, type and device.

    Only the latest result is kept, since one can be as large as an image.
    """

    @wraps(method)
    def cached(operator: Any, like: Tensor) -> Constant:
        kept, grid = vars(operator).setdefault(KEPT, {}), (like.shape[-2:], like.dtype, like.device)
        if kept.get(method.__name__, [None])[0] != grid:
            kept[method.__name__] = grid, method(operator, like)
        return kept[method.__name__][1]

    return cached
