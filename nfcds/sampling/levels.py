"""Noise levels on and between a prior's own timesteps."""

from typing import Any

import torch
from torch import Tensor

from nfcds.sampling.state import CLEAN, Level

LINEAR_ALPHA_BAR = (1 - torch.linspace(1e-4, 0.02, 1000, dtype=torch.float64)).cumprod(0)
LEAST_V = 1e-3  # float32 could not tell ᾱ from 1 much below it


def on_timesteps(alpha_bar: Tensor, timesteps: list[int]) -> list[Level]:
    return [Level(t, float(alpha_bar[t])) if t >= 0 else CLEAN for t in timesteps]


def levels_at(alpha_bar: Tensor, v: Tensor) -> list[Level]:
    """Each v as it is, with its t interpolated in log v and held within the prior's."""
    grid, logs = (1 / alpha_bar - 1).log().clamp(max=30) / 2, v.clamp(min=LEAST_V).log()
    within = logs.clamp(grid[0], grid[-1])
    above = torch.searchsorted(grid, within.detach()).clamp(1, len(grid) - 1)
    t: Any = above - (grid[above] - within) / (grid[above] - grid[above - 1])
    signal: Any = torch.sigmoid(-2 * logs)
    return list(
        map(Level, t.float(), signal.float() if v.requires_grad else signal.tolist(), strict=True)
    )
