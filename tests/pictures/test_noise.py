import io

import pytest
import torch
from PIL import Image, ImageOps
from skimage import data

from nfcds.data.noise import estimate_noise
from nfcds.data.pictures import Photo, to_image


def estimate(image):
    photo = Photo.from_image(image)
    return estimate_noise(photo.pixels, torch.ones(image.size[::-1], dtype=bool), photo.lossy)


def noisy(image, sigma):
    pixels = Photo.from_image(image).pixels[: len(image.getbands())]
    return to_image(pixels + sigma * torch.randn_like(pixels))


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("sigma", [0.05, 0.1, 0.2, 0.3])
def test_within_15_percent_on_clipped_8_bit_noise(cat, mode, sigma):
    assert estimate(noisy(cat.convert(mode), sigma)) == pytest.approx(sigma, rel=0.15)


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_clean_photo_has_none(cat, mode):
    assert estimate(cat.convert(mode)) == 0


@pytest.mark.parametrize("texture", ["grass", "gravel"])
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_fine_texture_is_not_taken_for_noise(texture, kind):
    grey = Image.fromarray(getattr(data, texture)()).resize((128, 128), Image.Resampling.LANCZOS)
    buffer = io.BytesIO()
    ImageOps.colorize(grey, "black", (204, 255, 128)).save(buffer, kind, quality=90)
    assert estimate(Image.open(buffer)) == 0


def test_noise_that_jpeg_has_smoothed_in_colour_is_found_in_brightness(cat):
    buffer = io.BytesIO()
    noisy(cat, 0.1).save(buffer, "JPEG", quality=90)
    assert estimate(Image.open(buffer)) == pytest.approx(0.1, rel=0.2)


@pytest.mark.parametrize("size", [(1, 1), (3, 40), (9, 9)])
def test_flat_and_tiny_pictures(size):
    assert estimate(Image.new("RGB", size, "teal")) == 0
