import math

import numpy as np
import pytest
import torch
from skimage.metrics import structural_similarity
from torchvision.models import AlexNet

from nfcds.metrics import scores
from nfcds.metrics.scores import Scorer

CPU = torch.device("cpu")


def test_psnr_is_per_image():
    references = torch.zeros(2, 3, 16, 16)
    rows = Scorer("none", CPU)(references + torch.tensor([0.1, 0.01]).view(2, 1, 1, 1), references)
    assert np.mean([row["psnr"] for row in rows]) == pytest.approx(30, abs=1e-4)


def test_ssim_in_blocks_is_ssim(monkeypatch):
    monkeypatch.setattr(scores, "BLOCK", 16)
    monkeypatch.setattr(scores, "WHOLE", 16)
    a = torch.rand(1, 3, 70, 93)
    b = (a + 0.2 * torch.randn_like(a)).clamp(0, 1)
    options = {"gaussian_weights": True, "use_sample_covariance": False, "data_range": 1}
    expected = structural_similarity(a[0].numpy(), b[0].numpy(), channel_axis=0, **options)
    assert Scorer("none", CPU)(a, b)[0]["ssim"] == pytest.approx(expected, abs=1e-5)


def test_ssim_stays_at_most_one_under_autocast():
    a = torch.full((1, 3, 32, 32), 0.9)
    with torch.autocast("cpu"):
        assert 0.99 < Scorer("none", CPU)(a + 1e-4 * torch.randn_like(a), a)[0]["ssim"] <= 1


def test_lpips_has_the_real_weights_and_is_undefined_on_tiny_images():
    scorer, black = Scorer("vgg", CPU), torch.zeros(1, 3, 64, 64)
    assert scorer(black + 0.5, black + 1)[0]["lpips"] == pytest.approx(0.494536, abs=1e-5)
    (row,) = scorer(black[..., :9, :9], black[..., :9, :9] + 0.1)
    assert math.isnan(row["lpips"]) and math.isnan(row["ssim"]) and row["psnr"] == pytest.approx(20)


@pytest.mark.parametrize("name", ["vgg", "alex"])
def test_lpips_has_its_trained_heads(name, monkeypatch):
    """Those are never negative, as random ones are."""
    monkeypatch.setattr("lpips.pretrained_networks.tv.alexnet", lambda **_: AlexNet())
    heads = Scorer(name, torch.device("cpu")).network.lins
    assert all(weight.min() >= 0 < weight.max() for weight in heads.parameters())
