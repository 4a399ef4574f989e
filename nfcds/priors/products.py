"""Products with frozen matrices, for CPUs."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

GEOMETRY = [0, 0], [1, 1], [1, 1]  # a 1×1 convolution's padding, stride and dilation
MOST_PADDED = 3  # batches in a row, after which the matrices are laid out for the smaller count


class Products(nn.Module):
    """Rows (N, points, C) times a matrix (K, C) for each point.

    `packed` ones run in float32 as a grouped convolution, on matrices that stay in oneDNN's layout.
    That is two to four times as fast as `bmm`, whose MKL uses no AVX-512 on AMD's processors. The
    layout suits one count of rows and is slow to change, so a passing smaller batch is padded.
    """

    passing_state = ("packed", "rows", "padded")

    def __init__(self, matrices: Tensor, packed: bool) -> None:
        super().__init__()
        self.packed = matrices.flatten(0, 1)[..., None, None] if packed else None
        self.rows = self.padded = 0
        if not packed:
            self.matrices = nn.Buffer(matrices)

    def forward(self, rows: Tensor) -> Tensor:
        if self.packed is None:
            return torch.bmm(rows.transpose(0, 1), self.matrices.mT).transpose(0, 1)
        (n, points, channels), kernels = rows.shape, torch.ops.mkldnn
        self.padded = self.padded + 1 if n < self.rows else 0
        if n > self.rows or self.padded > MOST_PADDED:
            plain, shape = self.packed.to_dense(), [1, points * channels, n, 1]
            self.packed = kernels._reorder_convolution_weight(plain, *GEOMETRY, points, shape)
            self.rows = n
        full = rows if n == self.rows else functional.pad(rows, (0, 0, 0, 0, 0, self.rows - n))
        out = kernels._convolution_pointwise(
            _as_image(full.float()), self.packed, None, *GEOMETRY, points, "none", [], ""
        )
        return out.permute(0, 2, 3, 1).reshape(self.rows, points, -1)[:n]


class Pointwise(nn.Module):
    """Stands in for a frozen linear layer or 1×1 convolution, and runs it through oneDNN."""

    def __init__(self, layer: nn.Linear | nn.Conv2d) -> None:
        super().__init__()
        self.layer, self.axis = layer, -1 if isinstance(layer, nn.Linear) else 1

    def forward(self, x: Tensor) -> Tensor:
        x, matrix = x.movedim(self.axis, -1), self.layer.weight.flatten(1)
        out = _Frozen.apply(x.flatten(0, -2).float(), matrix, self.layer.bias)
        return out.unflatten(0, x.shape[:-1]).movedim(-1, self.axis)


class _Frozen(torch.autograd.Function):
    """Rows times a matrix's transpose. Its gradient is one too, to any order."""

    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: Tensor, bias: Tensor | None) -> Tensor:
        context.matrix, weight = matrix, matrix.contiguous()[..., None, None]
        out = torch.mkldnn_convolution(_as_image(rows), weight, bias, *GEOMETRY, 1)
        return out.permute(0, 2, 3, 1).reshape(len(rows), -1).detach()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _Frozen.apply(gradient, context.matrix.T, None), None, None


def _as_image(rows: Tensor) -> Tensor:
    """One column of pixels, with its channels last."""
    return rows.contiguous().view(1, len(rows), 1, -1).permute(0, 3, 1, 2)
