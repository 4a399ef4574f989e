"""A small network that tells noise from texture, given the statistics of a picture's blocks.

A scene differs from place to place, has edges, and changes colour where it changes brightness.
Noise lays the same floor under every block. The network picks the blocks that show that floor,
and says how much of their power is noise. `benchmarks/noise_fit.py` fits it, on simulated noise.
"""

import math
from functools import cache
from importlib.resources import files

import torch
from safetensors.torch import load
from scipy import ndimage
from torch import Tensor, nn

from nfcds.data.bands import BLOCK, band_powers, block_powers, blocks_of, to_axes

WEIGHTS = files("nfcds.data") / "noise_reader.safetensors"
ROUNDING = 1 / 255**2 / 12  # the power that 8 bits add to any picture
TYPICAL = 0.03**2  # powers are given to the network as logarithms of their ratio to this
LEAST_OBSERVED = 0.06  # of a block's pixels
LARGEST_AREA = 128**2  # that the network was fitted on
FEATURES, WIDTH, HEADS = 31, 64, 4


def filled(pixels: Tensor, observed: Tensor) -> Tensor:
    """Each pixel that is not `observed` takes the value of the nearest one that is."""
    if observed.all():
        return pixels
    rows, columns = ndimage.distance_transform_edt(
        ~observed.numpy(), return_distances=False, return_indices=True
    )
    return torch.from_numpy(pixels.numpy()[:, rows, columns])


def telling_blocks(pixels: Tensor, observed: Tensor) -> tuple[Tensor, Tensor]:
    """The blocks that can say something about the noise, and the share observed of each."""
    blocks = blocks_of(filled(pixels, observed))
    seen = blocks_of(observed[None]).float().mean((1, 2, 3))
    varied = (blocks != blocks[..., :1, :1]).flatten(1).any(1)  # not saturated, nor painted
    telling = varied & (seen >= LEAST_OBSERVED)
    return blocks[telling], seen[telling]


def describe(blocks: Tensor, seen: Tensor, area: int) -> Tensor:
    """(N, FEATURES). The first twelve are the blocks' log powers."""
    planes = to_axes(blocks - blocks.mean((2, 3), keepdim=True))
    light, colour = planes[:, :1], planes[:, 1:]
    tint = _mean(colour * light) / (_mean(light**2) + ROUNDING)
    own_colour = band_powers(colour - tint[..., None, None] * light).mean(1)
    powers = torch.cat([block_powers(blocks).flatten(1), own_colour], 1)

    down, across = light.diff(dim=2)[..., 1:], light.diff(dim=3)[..., 1:, :]
    slopes = down**2 + across**2 + ROUNDING
    upright, slanted = (_mean(x) / _mean(slopes) for x in (down**2 - across**2, 2 * down * across))
    bends = down.diff(dim=2)[..., :-1] + across.diff(dim=3)[..., :-1, :]
    bends, heights = _standard(bends), _standard(light)
    shapes = [
        2 * upright,
        2 * slanted,
        2 * torch.hypot(upright, slanted),
        2 * (_mean(slopes**2) / _mean(slopes) ** 2).log() - 1,
        4 * _mean(bends.abs()) - 3,
        _mean(bends**3),
        _mean(heights**3),
        _mean(heights**4).add(1).log() - 1.4,
    ]
    levels = blocks.mean((2, 3))
    circumstances = [
        4 * levels.mean(1).clamp(0, 1) - 2,
        2 * (levels.amax(1) - levels.amin(1)).clamp(max=1),
        4 * ((blocks == 0) | (blocks == 1)).float().mean((1, 2, 3)),
        seen.log(),
        torch.full_like(seen, math.log(min(area, LARGEST_AREA) / (8 * BLOCK) ** 2) / 2),
    ]
    logs = ((powers + ROUNDING) / TYPICAL).log() / 4
    return torch.cat([logs, *shapes, torch.stack(circumstances, 1)], 1)


class NoiseReader(nn.Module):
    """From (…, N, FEATURES): the log odds of noise and of its being white, and its amplitudes."""

    def __init__(self) -> None:
        super().__init__()
        self.alone = _layers(FEATURES, WIDTH + HEADS)
        self.whole = nn.Linear(WIDTH, WIDTH)
        self.again = _layers(WIDTH, WIDTH + HEADS + 2)
        self.verdict = _layers(2 * WIDTH + 12, 14, 2 * WIDTH)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        alone, weights = self.alone(features).split([WIDTH, HEADS], -1)
        first = _pooled(alone, weights)
        again = self.again(alone + self.whole(first)[..., None, :])
        again, weights, quiet = again.split([WIDTH, HEADS, 2], -1)
        floor = _pooled(features[..., :12], quiet)
        verdict = self.verdict(torch.cat([first, _pooled(again, weights), floor], -1))
        amplitudes = (2 * floor + verdict[..., 2:]).exp() * TYPICAL**0.5
        return verdict[..., 0], verdict[..., 1], amplitudes.unflatten(-1, (2, 6))


@cache
def fitted_reader() -> NoiseReader:
    with torch.device("meta"):  # random initial weights would advance the caller's generator
        reader = NoiseReader()
    reader.load_state_dict(load(WEIGHTS.read_bytes()), assign=True)
    return reader.requires_grad_(False)


def _mean(planes: Tensor) -> Tensor:
    return planes.mean((2, 3))


def _standard(planes: Tensor) -> Tensor:
    return planes / (_mean(planes**2) + ROUNDING).sqrt()[..., None, None]


def _layers(inputs: int, outputs: int, width: int = WIDTH) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.SiLU(), nn.Linear(width, outputs))


def _pooled(values: Tensor, logits: Tensor) -> Tensor:
    """Means over the blocks. Each column of `logits` weighs its own part of the values."""
    parts = values.unflatten(-1, (logits.shape[-1], -1))
    return (parts * logits.softmax(-2)[..., None]).sum(-3).flatten(-2)
