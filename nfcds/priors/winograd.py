"""3×3 convolution with a quarter of the multiplications, for CPUs."""

from functools import cached_property
from itertools import product
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from nfcds.priors.products import Products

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
# Six samples of a doubled signal repeat four. Its transform at −1 is zero, which saves a product.
DOUBLING = [0, 1, 1, 2, 2, 3]

CHUNK = 192  # tiles worked on at once, so that the temporaries stay in cache
FEWEST_TILES = 4  # below this, reading the larger kernel costs more than it saves


def _per_tile(matrix: Tensor, tiles: Tensor) -> Tensor:
    # Twice as fast as one wide product, whose rows would collide in the cache.
    return torch.bmm(matrix.expand(len(tiles), -1, -1), tiles)


class WinogradConv(nn.Module):
    """Stands in for a frozen, zero-padded 3×3 convolution of stride 1; equal up to rounding.

    With `upsample`, it also stands in for the nearest-neighbour doubling before it.
    """

    def __init__(self, conv: nn.Conv2d, upsample: bool = False, packed: bool = False) -> None:
        super().__init__()
        self.conv, self.scale, self.packed = conv, 2 if upsample else 1, packed
        self.product = Winograd(conv.weight, conv.bias, self.scale, packed)

    def forward(self, x: Tensor) -> Tensor:
        h, w = (side * self.scale for side in x.shape[-2:])
        if h % 4 or w % 4 or len(x) * h * w < 16 * FEWEST_TILES:
            return self.conv(functional.interpolate(x, (h, w)) if self.scale > 1 else x)
        return _Frozen.apply(x, self) if x.requires_grad else self.product(x)

    @cached_property
    def turned(self) -> Winograd:
        """The adjoint of the convolution, which gives its gradient."""
        return Winograd(self.conv.weight.transpose(0, 1).flip(2, 3), None, 1, self.packed)


class _Frozen(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: WinogradConv) -> Tensor:
        context.layer = layer
        return layer.product(x).detach()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        layer = context.layer
        if gradient.requires_grad:  # a gradient of the gradient is wanted
            back = functional.conv_transpose2d(gradient, layer.conv.weight, padding=1)
        else:
            back = layer.turned(gradient)
        return functional.avg_pool2d(back, 2, divisor_override=1) if layer.scale > 1 else back, None


class Winograd(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, scale: int, packed: bool) -> None:
        super().__init__()
        encode, kernel, decode = (torch.tensor(m).float() for m in (INPUT, KERNEL, OUTPUT))
        if scale > 1:
            encode = encode @ torch.eye(4)[DOUBLING]
            used = encode.any(1)
            encode, kernel, decode = encode[used], kernel[used], decode[:, used]
        self.scale, self.bias, (self.points, self.window) = scale, bias, encode.shape

        taps = weight.detach().float().permute(2, 3, 0, 1).reshape(9, -1)
        mixing = (torch.kron(kernel, kernel) / 24**2) @ taps
        self.channels = len(weight)
        self.mix = Products(mixing.view(-1, *weight.shape[:2]).to(weight.dtype), packed)
        self.encode = nn.Buffer(torch.kron(encode, encode).to(weight.dtype))
        self.decode = nn.Buffer(torch.kron(decode, decode).to(weight.dtype))

    def forward(self, x: Tensor) -> Tensor:
        (n, c, _, _), k = x.shape, self.channels
        h, w = (side * self.scale for side in x.shape[-2:])
        rows, columns, stride = h // 4, w // 4, 4 // self.scale
        x = x.permute(0, 2, 3, 1)
        out = x.new_empty(n, rows, 4, columns, 4, k)
        out_tiles = out.transpose(2, 3)

        band = max(1, CHUNK // columns)
        images = max(1, band // rows)
        for i, j in product(range(0, n, images), range(0, rows, band)):
            part = (slice(i, i + images), slice(j, j + band))
            top, bottom = j * stride - 1, min(j + band, rows) * stride + 1
            borders = (0, 0, 1, 1, int(top < 0), int(bottom > rows * stride))
            padded = functional.pad(x[part[0], max(top, 0) : bottom], borders)
            tiles = padded.unfold(1, self.window, stride).unfold(2, self.window, stride)
            tiles = tiles.permute(0, 1, 2, 4, 5, 3).reshape(-1, self.window**2, c)
            mixed = self.mix(_per_tile(self.encode, tiles))
            if self.bias is not None:
                # The product at the point (1, 1), which every output takes with weight 1.
                mixed[:, self.points + 1] += self.bias
            out_tiles[part] = _per_tile(self.decode, mixed).view(out_tiles[part].shape)
        return out.view(n, h, w, k).permute(0, 3, 1, 2)
