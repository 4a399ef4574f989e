"""3×3 convolution with a quarter of the multiplications, for CPUs."""

from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional

# F(4, 3) on the points 0, ±1, ±2 and ∞ (Lavin and Gray, arXiv:1509.09308).
INPUT = [
    [4, 0, -5, 0, 1, 0],
    [0, -4, -4, 1, 1, 0],
    [0, 4, -4, -1, 1, 0],
    [0, -2, -1, 2, 1, 0],
    [0, 2, -1, -2, 1, 0],
    [0, 4, 0, -5, 0, 1],
]
KERNEL = [[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]  # × 24
OUTPUT = [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]]

CHUNK = 192  # tiles worked on at once, so that the temporaries stay in cache
FEWEST_TILES = 4  # below this, reading the larger kernel costs more than it saves


def _both_axes(matrix: list[list[int]]) -> Tensor:
    one_axis = torch.tensor(matrix, dtype=torch.float32)
    return torch.kron(one_axis, one_axis)


def _per_tile(matrix: Tensor, tiles: Tensor) -> Tensor:
    # Twice as fast as one wide product, whose rows would collide in the cache.
    return torch.bmm(matrix.expand(len(tiles), -1, -1), tiles)


class WinogradConv(nn.Module):
    """Stands in for a frozen, zero-padded 3×3 convolution of stride 1; equal up to rounding."""

    def __init__(self, conv: nn.Conv2d) -> None:
        super().__init__()
        self.conv = conv
        self.encode, self.decode = _both_axes(INPUT), _both_axes(OUTPUT)
        taps = conv.weight.detach().permute(2, 3, 1, 0).reshape(9, -1)
        self.kernel = ((_both_axes(KERNEL) / 24**2) @ taps).view(36, conv.in_channels, -1)

    def forward(self, x: Tensor) -> Tensor:
        n, c, h, w = x.shape
        rows, columns = h // 4, w // 4
        plain = x.requires_grad or torch.is_autocast_enabled("cpu")  # it needs float32's digits
        if plain or h % 4 or w % 4 or n * rows * columns < FEWEST_TILES:
            return self.conv(x)

        k = self.conv.out_channels
        padded = functional.pad(x.permute(0, 2, 3, 1), (0, 0, 1, 1, 1, 1))
        tiles = padded.unfold(1, 6, 4).unfold(2, 6, 4).permute(0, 1, 2, 4, 5, 3)
        out = x.new_empty(n, rows, 4, columns, 4, k)
        out_tiles = out.transpose(2, 3)

        band = max(1, CHUNK // columns)
        images = max(1, band // rows)
        for i, j in product(range(0, n, images), range(0, rows, band)):
            part = (slice(i, i + images), slice(j, j + band))
            encoded = _per_tile(self.encode, tiles[part].reshape(-1, 36, c))
            mixed = torch.bmm(encoded.transpose(0, 1), self.kernel)
            if self.conv.bias is not None:
                mixed[7] += self.conv.bias  # the one product that every output takes with weight 1
            decoded = _per_tile(self.decode, mixed.transpose(0, 1))
            out_tiles[part] = decoded.view(out_tiles[part].shape)
        return out.view(n, h, w, k).permute(0, 3, 1, 2)
