"""PSNR, SSIM and LPIPS, per image."""

import contextlib
import io
import math
import warnings
from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import pairwise, product
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from nfcds.errors import UserError, first_line
from nfcds.priors.files import find

SCORES = ("psnr", "ssim", "lpips")
SSIM_WINDOW = 11
LPIPS_MIN_SIDE = {"vgg": 16, "alex": 31}
WHOLE = 1024**2  # an image of more pixels is scored in blocks, to bound memory
BLOCK = 512


class Scorer:
    """Scores batches (N, 3, H, W) on the [0, 1] scale. A score that is undefined is NaN."""

    def __init__(self, lpips: str, device: torch.device) -> None:
        self.lpips = lpips
        self.network = None if lpips == "none" else _load_lpips(lpips).to(device)

    @torch.no_grad()
    def __call__(self, images: Tensor, references: Tensor) -> list[dict[str, float]]:
        with torch.autocast(images.device.type, enabled=False):
            columns = {
                "psnr": _psnr(images.clamp(0, 1), references),
                "ssim": self._ssim(images, references),
                "lpips": self._lpips(images, references),
            }
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def _ssim(self, images: Tensor, references: Tensor) -> Tensor:
        from torchmetrics.functional.image import structural_similarity_index_measure as ssim

        def score(a: Tensor, b: Tensor) -> Tensor:
            _, full = ssim(a.clamp(0, 1), b, data_range=1.0, return_full_image=True)
            pad = SSIM_WINDOW // 2  # torchmetrics would average over its reflected border too
            return full[..., pad:-pad, pad:-pad].mean((1, 2, 3)).clamp(max=1)

        if min(images.shape[-2:]) < SSIM_WINDOW:
            return torch.full((len(images),), math.nan)
        return _blockwise(score, images, references, overlap=SSIM_WINDOW - 1)

    def _lpips(self, images: Tensor, references: Tensor) -> Tensor:
        network = self.network
        if network is None or min(images.shape[-2:]) < LPIPS_MIN_SIDE[self.lpips]:
            return torch.full((len(images),), math.nan)
        return _blockwise(lambda a, b: network(a, b, normalize=True).flatten(), images, references)


def _psnr(images: Tensor, references: Tensor) -> Tensor:
    from torchmetrics.functional.image import peak_signal_noise_ratio

    return peak_signal_noise_ratio(images, references, 1.0, reduction="none", dim=(1, 2, 3)).view(
        -1
    )


def _blockwise(
    score: Callable[[Tensor, Tensor], Tensor], a: Tensor, b: Tensor, overlap: int = 0
) -> Tensor:
    """The mean of `score` over blocks, weighted by area."""

    def spans(length: int) -> Iterator[tuple[slice, float]]:
        inner, count = length - overlap, math.ceil(length / BLOCK)
        for start, stop in pairwise(round(i * inner / count) for i in range(count + 1)):
            yield slice(start, stop + overlap), (stop - start) / inner

    if a[0, 0].numel() <= WHOLE:
        return score(a, b)
    blocks = product(spans(a.shape[-2]), spans(a.shape[-1]))
    parts = [score(a[..., ys, xs], b[..., ys, xs]) * wy * wx for (ys, wy), (xs, wx) in blocks]
    return torch.stack(parts).sum(0)


def vgg_weights() -> Path:
    """timm's copy of torchvision's VGG-16, which can be read without its large classifier."""
    path = find("timm/vgg16.tv_in1k", ["model.safetensors"])
    assert path is not None
    return path


def _load_lpips(name: str) -> nn.Module:
    import lpips

    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.filterwarnings("ignore", module="torchvision")  # lpips uses an old argument
        try:
            network = _load_vgg() if name == "vgg" else lpips.LPIPS(net=name, verbose=False)
        except (OSError, RuntimeError, SafetensorError) as error:
            raise UserError(
                f"cannot get the weights of LPIPS-{name} ({first_line(error)}): check the network "
                "and the cached file, or change metrics.lpips"
            ) from None
    return network.eval().requires_grad_(False)


def _load_vgg() -> nn.Module:
    import lpips

    with torch.device("meta"):
        network = lpips.LPIPS(net="vgg", pnet_rand=True, pretrained=False, verbose=False)
    with safe_open(vgg_weights(), "pt") as file:
        names = network.net.state_dict()
        trunk = {name: file.get_tensor("features." + name.partition(".")[2]) for name in names}
    network.net.load_state_dict(trunk, assign=True)
    heads = torch.load(str(files("lpips") / "weights/v0.1/vgg.pth"), "cpu", weights_only=True)
    network.load_state_dict(heads, strict=False, assign=True)
    network.scaling_layer = lpips.ScalingLayer()
    return network
