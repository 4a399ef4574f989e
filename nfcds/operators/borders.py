"""Reading past the edge of an image."""

import torch
from torch import Tensor


def mirrored(start: int, stop: int, length: int, device: torch.device) -> Tensor:
    """Positions start…stop−1 folded into 0…length−1 with the edge repeated: −1 → 0, −2 → 1."""
    positions = torch.arange(start, stop, device=device) % (2 * length)
    return torch.minimum(positions, 2 * length - 1 - positions)


def mirror_to(x: Tensor, height: int, width: int) -> Tensor:
    """`x` continued below and to the right, to at least this size."""
    for axis, wanted in ((-2, height), (-1, width)):
        if x.shape[axis] < wanted:
            x = x.index_select(axis, mirrored(0, wanted, x.shape[axis], x.device))
    return x
