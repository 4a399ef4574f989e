"""The scores of an image against its reference. To add one, add it to `SCORES`."""

import contextlib
import io
import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from nfcds.errors import UserError, first_line
from nfcds.priors.files import find

MAX_PSNR = 100.0  # of identical images, whose own is infinite
LUMA = (65.481, 128.553, 24.966)  # BT.601, in levels above 16
SSIM_WINDOW = 11
LPIPS_MIN_SIDE = {"vgg": 16, "alex": 31, "none": math.inf}
WHOLE = 1024**2  # an image of more pixels is scored in blocks, to bound memory
BLOCK = 512


class Scorer:
    """Scores batches (N, 3 or 1, H, W) on the [0, 1] scale. A score that is undefined is NaN."""

    def __init__(self, lpips: str, device: torch.device) -> None:
        self.lpips = lpips
        self.network = nn.Identity() if lpips == "none" else _load_lpips(lpips).to(device)

    @torch.no_grad()
    def __call__(
        self, images: Tensor, references: Tensor, channel: str = "rgb", border: int = 0
    ) -> list[dict[str, float]]:
        inside = slice(border, -border or None)
        images, references = images[..., inside, inside], references[..., inside, inside]
        columns = dict.fromkeys(SCORES, [math.nan] * len(images))
        with torch.autocast(images.device.type, enabled=False):
            for name, score in SCORES.items():
                if min(images.shape[-2:]) >= score.least_side(self.lpips):
                    on_luma = channel == "y" and not score.needs_colour
                    pair = (_luma(each) if on_luma else each for each in (images, references))
                    columns[name] = score.measure(self, *pair).tolist()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


@dataclass(frozen=True)
class Score:
    """Attributes:
    measure: From the scorer, images and references to a value per image.
    needs_colour: Whether it is taken on RGB even under `metrics.channel=y`.
    least_side: Of the images that it can score, given the LPIPS network.
    """

    title: str
    measure: Callable[[Scorer, Tensor, Tensor], Tensor]
    higher_is_better: bool
    decimals: int = 4
    needs_colour: bool = False
    least_side: Callable[[str], float] = lambda network: 1


def _luma(images: Tensor) -> Tensor:
    """Y from 16 to 235, unrounded. A grey image is its own Y, as in the SR papers' code."""
    if images.shape[1] == 1:
        return images
    weights = images.new_tensor(LUMA).view(3, 1, 1)
    return ((images.clamp(0, 1) * weights).sum(1, keepdim=True) + 16) / 255


def _psnr(scorer: Scorer, images: Tensor, references: Tensor) -> Tensor:
    from torchmetrics.functional.image import peak_signal_noise_ratio as psnr

    found = psnr(images.clamp(0, 1), references, 1.0, reduction="none", dim=(1, 2, 3))
    return found.view(-1).clamp(max=MAX_PSNR)


def _ssim(scorer: Scorer, images: Tensor, references: Tensor) -> Tensor:
    from torchmetrics.functional.image import structural_similarity_index_measure as ssim

    def score(a: Tensor, b: Tensor) -> Tensor:
        _, full = ssim(a.clamp(0, 1), b, data_range=1.0, return_full_image=True)
        pad = SSIM_WINDOW // 2  # torchmetrics would average over its reflected border too
        return full[..., pad:-pad, pad:-pad].mean((1, 2, 3)).clamp(max=1)

    return _blockwise(score, images, references, overlap=SSIM_WINDOW - 1)


def _lpips(scorer: Scorer, images: Tensor, references: Tensor) -> Tensor:
    network = scorer.network
    images, references = images.expand(-1, 3, -1, -1), references.expand(-1, 3, -1, -1)
    return _blockwise(lambda a, b: network(a, b, normalize=True).flatten(), images, references)


SCORES = {
    "psnr": Score("PSNR", _psnr, higher_is_better=True, decimals=2),
    "ssim": Score("SSIM", _ssim, higher_is_better=True, least_side=lambda _: SSIM_WINDOW),
    "lpips": Score(
        "LPIPS",
        _lpips,
        higher_is_better=False,
        needs_colour=True,
        least_side=LPIPS_MIN_SIDE.__getitem__,
    ),
}
"""Tables, reports, claims and sweeps all follow this list."""


def titles(network: str) -> dict[str, str]:
    """Each score's heading. That of LPIPS names its network."""
    named = {"vgg": "LPIPS-VGG", "alex": "LPIPS-Alex"}.get(network, "LPIPS")
    return {name: score.title for name, score in SCORES.items()} | {"lpips": named}


def number(value: float | None, score: str, signed: bool = False) -> str:
    if value is None or math.isnan(value):
        return "–"
    return f"{value:{'+' if signed else ''}.{SCORES[score].decimals}f}"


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
            bare = partial(lpips.LPIPS, net=name, pretrained=False, verbose=False)
            network = _load_vgg(bare) if name == "vgg" else bare()
        except (OSError, RuntimeError, SafetensorError) as error:
            raise UserError(
                f"cannot get the weights of LPIPS-{name} ({first_line(error)}): check the network "
                "and the cached file, or change metrics.lpips"
            ) from None
    # The heads come with lpips's own code, in a format that torch reads only as a trusted pickle.
    heads = torch.load(str(files("lpips") / f"weights/v0.1/{name}.pth"), "cpu", weights_only=False)
    network.load_state_dict(heads, strict=False, assign=True)
    network.scaling_layer = lpips.ScalingLayer()
    return network.eval().requires_grad_(False)


def _load_vgg(bare: Callable[..., Any]) -> Any:
    with torch.device("meta"):
        network = bare(pnet_rand=True)
    with safe_open(vgg_weights(), "pt") as file:
        names = network.net.state_dict()
        trunk = {name: file.get_tensor("features." + name.partition(".")[2]) for name in names}
    network.net.load_state_dict(trunk, assign=True)
    return network
