"""Priors at any level and with any number of channels."""

import numpy as np
import pytest
import torch
from torch import nn

import nfcds
from nfcds.config.resolving import resolve
from nfcds.operators.identity import Identity
from nfcds.priors import Denoiser
from nfcds.priors.gaussian import GaussianPrior

VARIANCE = 0.25


class ExactDenoiser(nn.Module):
    """For white Gaussian images, as is the next."""

    def forward(self, u, sigma):
        return u * (VARIANCE / (VARIANCE + sigma**2)).view(-1, 1, 1, 1)


class ExactVelocity(nn.Module):
    def forward(self, x, tau):
        slope = (tau - (1 - tau) * VARIANCE) / ((1 - tau) ** 2 * VARIANCE + tau**2)
        return x * slope.view(-1, 1, 1, 1)


class Recording(Denoiser):
    size = 8

    def __init__(self, channels=3):
        super().__init__()
        self.channels, self.seen = channels, []

    def denoise(self, u, v):
        self.seen.append((len(u), u.shape[1], v))
        return u * VARIANCE / (VARIANCE + v**2)


@pytest.fixture(autouse=True)
def _examples(root, _own_folder, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples")


@pytest.mark.parametrize("method", ["dd_nrlg", "dps"])
def test_the_edm_and_flow_examples_equal_the_prior_that_they_model(method):
    from my_priors import EDM, Flow

    image, recipe = torch.rand(3, 4, 4), {"method": method, "schedule": "paper", "steps": 5}
    white = GaussianPrior(8, variance=VARIANCE, knee=1e9)
    expected = nfcds.restore(image, "sr", scale=2, sigma_y=0.05, prior=white, **recipe)
    for prior in (EDM(ExactDenoiser, size=8), Flow(ExactVelocity, size=8)):
        found = nfcds.restore(image, "sr", scale=2, sigma_y=0.05, prior=prior, **recipe)
        torch.testing.assert_close(found, expected, atol=2e-3, rtol=0)


def test_a_denoiser_gets_the_very_levels_that_were_asked_for():
    prior, levels = Recording(), [500, 0.12345, 0.004]
    schedule = {"steps": 3, "v": levels, "relative": False}
    nfcds.solve(torch.rand(3, 8, 8), Identity(), schedule=schedule, prior=prior)
    assert [v for *_, v in prior.seen] == pytest.approx(levels, rel=1e-6)


@pytest.mark.parametrize("channels", [1, 2, 7])
def test_solve_with_any_number_of_channels(channels):
    prior, y = Recording(channels), torch.rand(2, channels, 8, 8)
    found = nfcds.solve(y, Identity(), sigma_y=0.25, prior=prior)
    torch.testing.assert_close(found - 0.5, (y - 0.5) / 2)  # Wiener's answer
    assert prior.seen == [(2, channels, pytest.approx(0.5))]


def test_a_grey_prior_sees_each_channel_by_itself():
    prior = Recording(channels=1)
    for image in (torch.rand(3, 8, 8), torch.rand(1, 8, 8)):
        found = nfcds.restore(image, "denoise", sigma_y=0.25, prior=prior)
        torch.testing.assert_close(found - 0.5, (image - 0.5) / 2)
    assert [count for count, *_ in prior.seen] == [3, 1]


def test_the_example_without_weights_denoises(cli, cat, pixels):
    cat.convert("L").crop((60, 40, 100, 80)).save("grey.png")
    words = ("task=denoise", "prior._target_=my_priors.Shrinkage", "metrics.lpips=none")
    cli("evaluate", "grey.png", *words, "--out", "run")
    restored, noisy = (pixels(f"run/{k}") - pixels("grey.png") for k in ("images", "degraded"))
    assert np.std(noisy) == pytest.approx(25.5, rel=0.1)
    assert np.std(restored) < 0.7 * np.std(noisy)


def test_pictures_need_a_prior_for_grey_or_rgb(cli):
    assert "images of 4 channels" in cli.refuses("evaluate", *cli.quick, "prior.channels=4")


def test_a_diffusers_network_for_one_channel():
    from diffusers import UNet2DModel

    blocks = {"down_block_types": ("DownBlock2D",), "up_block_types": ("UpBlock2D",)}
    network = UNet2DModel(8, 1, 2, block_out_channels=(32,), layers_per_block=1, **blocks)
    network.save_pretrained("grey")
    prior = resolve({"prior.source": "grey"}).prior.build()
    prior.prepare(torch.device("cpu"))
    x = torch.randn(1, 3, 8, 8)
    expected = network(x.transpose(0, 1), 50).sample[:, :1].transpose(0, 1)
    torch.testing.assert_close(prior(x, 50), expected, atol=1e-4, rtol=0)
