"""`restore` with no σ_y given, on noise as it comes in people's files."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

import nfcds
from nfcds.priors.gaussian import GaussianPrior

PRIOR = "prior=gaussian"


def picture(x):
    return Image.fromarray(np.round(x.clip(0, 1) * 255).astype(np.uint8))


def psnr(image, clean):
    return -10 * np.log10(np.mean((np.asarray(image) / 255 - clean) ** 2))


def normal(shape):
    return np.random.default_rng(0).standard_normal(shape)


def jpeg(image, quality=75):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return Image.open(buffer)


def same_in_each_channel(x, sigma):
    return x, x + sigma * normal(x.shape[:2])[..., None]


def demosaiced(x, sigma):
    """Bilinearly, from a Bayer mosaic."""
    sites = np.zeros_like(x)
    sites[::2, ::2, 0] = sites[1::2, 1::2, 2] = 1
    sites[..., 1] = 1 - sites.sum(2)
    tent = np.outer([1, 2, 1], [1, 2, 1])[..., None]
    noise = ndimage.convolve(normal(x.shape) * sites, tent) / ndimage.convolve(sites, tent)
    return x, x + sigma * noise


def from_a_camera(x, sigma):
    """Stronger in the shadows, and blotchy in colour."""
    z = normal(x.shape) / (x + 0.2) ** 0.3
    light = z.mean(2, keepdims=True)
    noise = ndimage.gaussian_filter(light, (0.7, 0.7, 0))
    noise = noise + ndimage.gaussian_filter(z - light, (1.6, 1.6, 0))
    return x, x + sigma * noise / noise.std()


def sepia(x, sigma):
    grey = x.mean(2, keepdims=True)
    return tuple(each * [1, 0.85, 0.65] for each in same_in_each_channel(grey, sigma))


def labelled(x, sigma):
    """A grey scan with a small red label."""
    pair = [picture(each) for each in same_in_each_channel(x[..., [1, 1, 1]], sigma)]
    for each in pair:
        ImageDraw.Draw(each).rectangle([10, 10, 40, 22], "red")
    return tuple(np.asarray(each) / 255 for each in pair)


def compressed(x, sigma):
    return x, np.asarray(jpeg(picture(x + sigma * normal(x.shape)))) / 255


@pytest.fixture
def clean(cat):
    return np.asarray(cat)[:128, 40:168] / 255


@pytest.fixture
def calls(monkeypatch):
    """The timesteps at which the prior has been called."""
    seen, forward = [], GaussianPrior.forward

    def counted(self, x, t, *more, **keywords):
        seen.append(t)
        return forward(self, x, t, *more, **keywords)

    monkeypatch.setattr(GaussianPrior, "forward", counted)
    return seen


KINDS = [from_a_camera, same_in_each_channel, demosaiced, sepia, labelled, compressed]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("sigma", "gain"), [(0.05, 0.3), (0.2, 4)])
def test_noise_that_is_not_white_is_removed_in_one_call(clean, calls, kind, sigma, gain):
    x, y = kind(clean, sigma)
    noisy = picture(y)
    assert psnr(nfcds.restore(noisy, "denoise", PRIOR), x) > psnr(noisy, x) + gain
    assert len(calls) == 1


@pytest.mark.quality
@pytest.mark.parametrize("kind", KINDS)
def test_the_real_prior_gains_what_a_level_picked_by_hand_gains(clean, kind):
    x, y = kind(clean[:56, :56], 0.1)
    noisy = picture(y)
    found, *by_hand = (
        psnr(nfcds.restore(noisy, "denoise", sigma_y=level), x) - psnr(noisy, x)
        for level in ("auto", 0.1, 0.14, 0.2)
    )
    assert found > 0.8 * max(by_hand) > 1


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_faint_camera_noise_is_removed(clean, mode):
    soft = ndimage.zoom(clean[32:96, 32:96], (2, 2, 1))  # as a scene is at a sensor's resolution
    x, noisy = (picture(each).convert(mode) for each in from_a_camera(soft, 0.02))
    restored = nfcds.restore(noisy, "denoise", PRIOR)
    assert restored.mode == mode
    assert psnr(restored, np.asarray(x) / 255) > psnr(noisy, np.asarray(x) / 255) + 0.5


@pytest.mark.parametrize(("side", "quality"), [(40, 90), (128, 75)])
def test_the_pixels_decide_and_not_the_format(cli, clean, pixels, side, quality):
    x = clean[:side, :side]
    picture(x + 0.1 * normal(x.shape)).save("a.jpg", quality=quality)
    Image.open("a.jpg").save("b.png")
    cli("restore", "a.jpg", "b.png", "--out", "out", "task=denoise", PRIOR)
    converted = nfcds.restore(Image.open("a.jpg").convert("RGB"), "denoise", PRIOR)
    assert (pixels("out") == np.asarray(converted)).all()
    assert psnr(converted, x) > psnr(Image.open("a.jpg"), x) + 2


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_enlarging_a_noisy_jpeg_beats_bicubic(clean, mode):
    large = picture(clean).convert(mode)
    small = np.asarray(large.resize((64, 64), Image.BICUBIC)) / 255
    noisy, x = (
        jpeg(picture(small + 0.1 * normal(small.shape))).convert(mode),
        np.asarray(large) / 255,
    )
    bicubic = psnr(noisy.resize(large.size, Image.BICUBIC), x)
    assert psnr(nfcds.restore(noisy, "sr", PRIOR, scale=2), x) > bicubic + 0.5


@pytest.mark.parametrize("task", ["deblur", "inpaint task.mask=random", "colorize"])
def test_other_tasks_do_not_keep_coloured_noise(clean, task):
    x = clean[..., [1, 1, 1]] if task == "colorize" else clean
    measured = ndimage.gaussian_filter(x, (1.5, 1.5, 0)) if task == "deblur" else x
    noisy = picture(from_a_camera(measured, 0.06)[1])
    unaware = nfcds.restore(noisy, *task.split(), PRIOR, sigma_y=0)
    assert psnr(nfcds.restore(noisy, *task.split(), PRIOR), x) > psnr(unaware, x) + 0.3


def test_white_noise_is_restored_as_if_its_level_were_given(cli, clean, pixels):
    picture(clean + 0.1 * normal(clean.shape)).save("a.png")
    cli("restore", "a.png", "--out", "found", "task.scale=2", PRIOR)
    level = nfcds.load("found").results["a"]["sigma_y"]
    cli("restore", "a.png", "--out", "told", "task.scale=2", f"task.sigma_y={level}", PRIOR)
    assert level > 0.08 and (pixels("found") == pixels("told")).all()


def test_a_clean_photo_comes_back_as_it_was_and_restore_says_so(cli, cat, pixels, calls):
    cat.save("cat.png")
    words = "restore", "cat.png", "task=denoise", PRIOR
    said = " ".join(cli(*words, "--out", "left").out.split())
    assert (pixels("left") == pixels("cat.png")).all() and not calls
    assert "unchanged" in said and "task.sigma_y=0.05" in said
    assert "unchanged" not in cli(*words, "--out", "forced", "task.sigma_y=0.05").out
    assert (pixels("forced") != pixels("cat.png")).any()


def test_a_resumed_run_keeps_the_noise_that_it_had_found(cli, clean, pixels, monkeypatch):
    picture(from_a_camera(clean, 0.05)[1]).save("a.png")
    words = "restore", "a.png", "--out", "out", "task=denoise", PRIOR
    assert "coloured" in cli(*words).out
    first = pixels("out")
    Path("out/a.png").unlink()
    monkeypatch.delattr("nfcds.execution.restoring.estimate_noise")
    cli(*words)
    assert (pixels("out") == first).all()
