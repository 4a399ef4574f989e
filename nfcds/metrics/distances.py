"""FID and KID between a set of restored images and their references."""

import contextlib
import io
import warnings
from collections.abc import Iterable
from functools import lru_cache

import torch
from torch import Tensor, nn

from nfcds.data.pictures import to_image, to_levels
from nfcds.errors import UserError, first_line
from nfcds.priors.files import find

KID_SUBSET = 1000


class HubFeatures(nn.Module):
    """The pooled output of a vision model of `transformers`, after its own preprocessing."""

    def __init__(self, name: str) -> None:
        from transformers import AutoImageProcessor, AutoModel, logging

        super().__init__()
        names = ("config.json", "preprocessor_config.json", "model.safetensors")
        config, *others = (find(name, [file]) for file in names)
        if config is None or None in others:
            raise UserError(f"metrics.features: {name} lacks one of {', '.join(names)}")
        logging.disable_progress_bar()
        self.processor = AutoImageProcessor.from_pretrained(config.parent, trust_remote_code=False)
        self.network = AutoModel.from_pretrained(config.parent, trust_remote_code=False).eval()

    def forward(self, levels: Tensor) -> Tensor:
        batch = self.processor([to_image(image / 255) for image in levels], return_tensors="pt")
        return self.network(**batch.to(self.network.device)).pooler_output.flatten(1)


@lru_cache(maxsize=1)
def feature_network(name: str) -> nn.Module:
    """Maps 8-bit images to vectors. `name` is `inception`, or a hub id or folder."""
    try:
        if name != "inception":
            return HubFeatures(name)
        from torchmetrics.image.fid import FrechetInceptionDistance

        with contextlib.redirect_stdout(io.StringIO()):
            return FrechetInceptionDistance(2048).inception
    except ImportError:
        raise UserError("FID and KID need more packages: install nfcds with [features]") from None
    except OSError as error:
        raise UserError(f"cannot get the weights of {name}: {first_line(error)}") from None


class _Known(nn.Identity):
    """Hands torchmetrics features that are already there, so that FID and KID share one pass."""

    def __init__(self, num_features: int) -> None:
        super().__init__()
        self.num_features = num_features


@torch.no_grad()
def distances(
    name: str, pairs: Iterable[tuple[Tensor, Tensor]], count: int, device: torch.device
) -> dict[str, float]:
    """From `count` pairs of a restored image and its reference."""
    from torchmetrics.image.fid import FrechetInceptionDistance
    from torchmetrics.image.kid import KernelInceptionDistance

    network = feature_network(name).to(device)
    features = torch.stack([network(to_levels(torch.stack(p)).to(device)).cpu() for p in pairs], 1)
    known = _Known(features.shape[-1])
    with warnings.catch_warnings(action="ignore"), torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)  # KID draws subsets
        fid = FrechetInceptionDistance(known)
        kid = KernelInceptionDistance(known, subset_size=min(count, KID_SUBSET))
        for metric in (fid, kid):
            metric.update(features[0], real=False)
            metric.update(features[1], real=True)
        return {"fid": float(fid.compute()), "kid": float(kid.compute()[0])}
