"""Phase retrieval, clipping, JPEG and Poisson noise."""

import io
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image, ImageOps

import nfcds
from nfcds.config.resolving import resolve
from nfcds.data.pictures import Photo
from nfcds.execution.problems import degrade, observed
from nfcds.execution.restoring import with_own_tables
from nfcds.operators.hdr import HDR
from nfcds.operators.jpeg import JPEG
from nfcds.operators.phase import Phase


def signed(image):
    return 2 * Photo.from_image(image).pixels[None] - 1


def compressed(image, **options):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", **options)
    return Image.open(buffer)


def test_phase_is_the_padded_modulus_and_blind_to_a_half_turn():
    x = torch.rand(2, 3, 8, 12) * 2 - 1
    phase = Phase().sized(x)
    field = np.pad((x.numpy() + 1) / 2, [(0, 0), (0, 0), (2, 2), (3, 3)])
    expected = np.abs(np.fft.fftshift(np.fft.fft2(field, norm="ortho"), (-2, -1)))
    np.testing.assert_allclose(phase(x), expected, atol=1e-5)
    torch.testing.assert_close(phase(x.flip(-2, -1)), phase(x))
    torch.testing.assert_close(phase.first_guess(phase(x))[..., 0, 0], x.mean((2, 3)))


@pytest.mark.parametrize("size", [(32, 48), (21, 35)])
@pytest.mark.parametrize("operator", [HDR(), HDR(3), JPEG(), JPEG(60, "first", (1, 2))], ids=repr)
def test_projecting_gives_the_measurement_and_spares_what_has_it(operator, size):
    x, other = torch.rand(2, 1, 3, *size) * 2 - 1
    operator = operator.sized(x)
    y = operator(x)
    torch.testing.assert_close(operator.project(x, y), x, atol=1e-4, rtol=0)
    if size == (32, 48):  # a picture cut within a block does not tell all its coefficients
        torch.testing.assert_close(operator(operator.pseudo_inverse(y)), y)
        inside = operator.project(other, y).lerp(x, 0.01)
        torch.testing.assert_close(operator(inside), y)


@pytest.mark.parametrize(("size", "wrong", "off"), [((80, 48), 0.04, 0.006), ((75, 54), 0.1, 0.01)])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_files_coefficients_are_those_of_its_original(cat, orientation, size, wrong, off):
    """But for libjpeg's own rounding, and for blocks that the border cuts."""
    original, exif = cat.crop((60, 40, 60 + size[0], 40 + size[1])), Image.Exif()
    subsampling = ("4:2:0", "4:2:2", "4:4:4")[orientation % 3]
    exif[0x0112] = orientation
    file = compressed(original, quality=30, subsampling=subsampling, exif=exif)
    original.info["exif"] = exif.tobytes()
    spec = with_own_tables(resolve({"task": "jpeg"}), Photo.from_image(file).coding)
    problem = observed(spec, signed(file))
    expected = problem.operator(signed(ImageOps.exif_transpose(original)))
    assert (problem.y != expected).sum() < wrong * (expected != 0).sum()
    assert (problem.estimate() - signed(file)).abs().mean() < off


@pytest.mark.parametrize("operator", [Phase(), Phase(1, "grey"), HDR(3), JPEG(90)], ids=repr)
def test_the_stated_steepness_bounds_the_gradient(operator):
    """A step that is too long for it diverges. At this size JPEG repeats the edge 15 times."""
    x = torch.rand(1, 3, 17, 17) - 0.5
    direction = torch.randn_like(operator(x))
    assert (
        operator.transposed(x, lambda _: direction).norm() <= operator.steepness * direction.norm()
    )
    flat = torch.zeros_like(x)
    pulled = operator.transposed(flat, lambda y: operator(flat + 0.1) - y)
    assert pulled.norm() <= 1.1 * operator.steepness**2 * (flat + 0.1).norm()


def test_restore_reads_each_files_tables(cli, cat):
    Path("in").mkdir()
    crop = cat.crop((60, 40, 109, 73))
    crop.save("in/a.jpg", quality=10)
    crop.convert("L").save("in/b.jpg", quality=70, progressive=True)
    out = cli("restore", "in", "task=jpeg", "prior=gaussian", "--out", "out").out
    assert "near quality 10" in out and "near quality 70" in out
    in_memory = nfcds.restore(Image.open("in/a.jpg"), "jpeg", prior="gaussian", names=["a"])
    assert np.array_equal(in_memory, Image.open("out/a.png"))
    assert Image.open("out/b.png").mode == "L"

    crop.save("in/c.png")
    assert "c.png: it is no grey or YCbCr JPEG" in cli.refuses("restore", "in", "task=jpeg")
    cli("restore", "in/c.png", "task=jpeg", "task.quality=50", "prior=gaussian")


def test_poisson_noise_counts_photons():
    spec = resolve({"task": "denoise", "task.noise": "poisson"})
    shades = torch.tensor([0, 0.1, 0.5]).view(1, 3, 1, 1).expand(1, 3, 200, 200)
    counts = 255 * (degrade(spec, shades, ["a"]).y + 1) / 2
    torch.testing.assert_close(counts, counts.round(), atol=0.02, rtol=0)
    for moment in (counts.mean((0, 2, 3)), counts.var((0, 2, 3))):
        assert moment.tolist() == pytest.approx([0, 25.5, 127.5], rel=0.02)
    dimmer = degrade(spec.at(0.1), shades, ["a"]).y
    assert float(dimmer[0, 2].std()) == pytest.approx(0.2, rel=0.02)


@pytest.mark.parametrize("task", ["sensing", "phase", "jpeg"])
def test_poisson_noise_needs_intensities(cli, task):
    assert "intensities" in cli.refuses("evaluate", f"task={task}", "task.noise=poisson")


def test_a_run_does_not_go_on_under_another_noise(cli):
    words = ("evaluate", *cli.quick, "task=deblur", "task.sigma_y=0.05", "--out", "run")
    assert "(Poisson)" in cli(*words, "task.noise=poisson").out
    assert "task.noise was poisson, now gaussian" in cli.refuses(*words)
