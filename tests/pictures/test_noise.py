"""The estimate, on noise that is made here and on photos that its network was not fitted on."""

import json

import numpy as np
import pytest
import torch
from hypothesis import given, strategies
from PIL import Image, ImageOps
from scipy import ndimage
from skimage import data

from nfcds.data.bands import block_powers, blocks_of, filtered, variance
from nfcds.data.noise import Noise, estimate_noise


def tensor(image):
    return torch.from_numpy(np.array(image.convert("RGB"))).permute(2, 0, 1) / 255


def estimate(pixels, observed=None):
    everything = torch.ones(pixels.shape[1:], dtype=bool)
    return estimate_noise(pixels, everything if observed is None else observed)


def saved(pixels):
    return pixels.clamp(0, 1).mul(255).round() / 255


def amplitudes(noise):
    return block_powers(blocks_of(noise)).mean(0).sqrt()


def test_white_noise_has_its_deviation_in_every_band():
    found = amplitudes(0.1 * torch.randn(3, 200, 200))
    assert found.numpy() == pytest.approx(0.1, rel=0.05)
    assert variance(found**2) == pytest.approx(0.01, rel=0.02)


@given(strategies.integers(1, 40), strategies.integers(1, 40))
def test_gains_weigh_brightness_and_colour_apart(height, width):
    x = torch.rand(3, height, width)
    torch.testing.assert_close(filtered(x, torch.ones(2, 6)), x)
    only_brightness = torch.tensor([[1.0], [0]]).expand(2, 6)
    torch.testing.assert_close(filtered(x, only_brightness), x.mean(0).expand_as(x))


def test_only_the_noises_share_of_a_band_is_taken_for_noise():
    grain = 0.1 * torch.randn(1, 96, 96).expand(3, -1, -1)
    colour = 0.1 * torch.randn(3, 96, 96)
    noise = Noise(0.1, ((0.1 * 3**0.5,) * 6, (0.0,) * 6))
    assert (noise.part_of(grain + colour - colour.mean(0)) - grain).std() < 0.002


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("sigma", [0.02, 0.05, 0.1, 0.2, 0.4])
def test_white_noise_is_read_as_clipping_left_it(cat, mode, sigma):
    x = tensor(cat.convert(mode))
    y = saved(x + sigma * torch.randn_like(x[: len(mode)]))
    noise = estimate(y)
    assert noise.sigma_y == pytest.approx(float((y - x).std()), rel=0.15) and not noise.bands


@pytest.mark.parametrize("sigma", [0.3, 0.8])
def test_unclipped_noise_that_is_not_gaussian(cat, sigma):
    x = tensor(cat)
    noise = estimate(x + sigma * 12**0.5 * (torch.rand_like(x) - 0.5))
    assert noise.sigma_y == pytest.approx(sigma, rel=0.15)


def test_coloured_noise_is_read_band_by_band(cat):
    x, z = tensor(cat), torch.randn(3, 150, 225).numpy()
    light, colour = z.mean(0), z - z.mean(0)
    added = ndimage.gaussian_filter(light, 0.6) + ndimage.gaussian_filter(colour, (0, 1.2, 1.2))
    y = saved(x + 0.15 * torch.from_numpy(added))
    noise = estimate(y)
    assert np.array(noise.bands) == pytest.approx(amplitudes(y - x).numpy(), rel=0.25, abs=0.004)
    assert Noise.from_record(json.loads(json.dumps(noise.record))) == noise


@pytest.mark.parametrize("pattern", ["half", "most", "lines", "box"])
@pytest.mark.parametrize("sigma", [0, 0.1])
def test_only_what_a_mask_leaves_counts(cat, pattern, sigma):
    x, draw, rows = tensor(cat), torch.rand(150, 225), torch.arange(150)[:, None].expand(-1, 225)
    masks = {"half": draw > 0.5, "most": draw > 0.8, "lines": rows % 4 > 0, "box": rows < 60}
    y, observed = saved(x + sigma * torch.randn_like(x)), masks[pattern]
    noise = estimate(y * observed, observed)
    assert noise.sigma_y == pytest.approx(sigma, rel=0.15)
    assert noise == estimate(torch.where(observed, y, torch.rand_like(y)), observed)


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("side", [32, 64, 128, 300])
@pytest.mark.parametrize("name", ["chelsea", "coffee"])
def test_a_clean_photo_has_none(name, side, mode):
    photo = ImageOps.fit(Image.fromarray(getattr(data, name)()), (side, side), Image.LANCZOS)
    assert estimate(tensor(photo.convert(mode))) == Noise(0)


@pytest.mark.parametrize("texture", ["grass", "gravel"])
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_fine_texture_is_not_taken_for_noise(texture, kind):
    """The network has seen these two, so this only guards against a worse fit."""
    grey = Image.fromarray(getattr(data, texture)()).resize((128, 128), Image.Resampling.LANCZOS)
    ImageOps.colorize(grey, "black", (204, 255, 128)).save("texture", kind, quality=90)
    assert estimate(tensor(Image.open("texture"))) == Noise(0)


@pytest.mark.parametrize("size", [(1, 1), (3, 40), (9, 9)])
def test_flat_tiny_and_unobserved_pictures(size):
    assert estimate(tensor(Image.new("RGB", size, "teal"))) == Noise(0)
    assert estimate(torch.rand(3, *size), torch.zeros(size, dtype=bool)) == Noise(0)
