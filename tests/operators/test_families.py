from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from scipy.linalg import hadamard

from nfcds.data.pictures import Photo
from nfcds.errors import UserError
from nfcds.operators.blur import Blur
from nfcds.operators.downsampling import Downsampling
from nfcds.operators.filling import smooth_filling
from nfcds.operators.masking import Inpainting
from nfcds.operators.sensing import Sensing


def test_bicubic_taps_at_scale_four(dense):
    half = torch.tensor([-7, -45, -75, -49, 93, 399, 745, 987]) / 4096
    row = dense(Downsampling(4), 4, 32)[3].view(3, 4, 32)[0].sum(0)
    torch.testing.assert_close(row[6:22].float(), torch.cat([half, half.flip(0)]))


@pytest.mark.parametrize("scale", range(2, 8))
def test_no_half_pixel_shift(scale):
    ramp = torch.arange(12.0 * scale).expand(1, 3, scale, -1)
    centres = (torch.arange(12) + 0.5) * scale - 0.5
    torch.testing.assert_close(Downsampling(scale)(ramp)[0, 0, 0, 2:-2], centres[2:-2])
    x = torch.randn(1, 3, 5 * scale, 7 * scale)
    torch.testing.assert_close(Downsampling(scale)(x.flip(2, 3)), Downsampling(scale)(x).flip(2, 3))


def test_bicubic_singular_values_at_256_pixels():
    seen = []
    Downsampling(4).back_project(torch.zeros(1, 3, 64, 64), lambda s: seen.append(s) or s)
    real = seen[0][:64, :64]
    assert (real.min().item(), real.max().item()) == pytest.approx((0.12146, 0.25), abs=1e-5)


def test_hadamard_is_in_natural_order_and_keeps_the_mean():
    x = torch.randn(1, 3, 4, 8)
    expected = x.flatten(2) @ torch.tensor(hadamard(32)).float() / 32**0.5
    torch.testing.assert_close(Sensing(ratio=1)(x).flatten(2), expected)
    y = Sensing(ratio=0.25)(x)[0, 0]
    assert y.count_nonzero() == 8 and y[0, 0] != 0


@pytest.mark.parametrize("blur", [Blur(), Blur("motion")], ids=repr)
def test_deblurring_a_crop_does_not_ring_at_its_borders(blur, cat):
    scene = 2 * Photo.from_image(cat).pixels[None] - 1
    crop = (..., slice(30, 110), slice(40, 160))
    sharp, photo = scene[crop], blur(scene)[crop]

    def border_error(y):
        error = (blur.back_project(y, lambda s: s / (s**2 + 1e-3))[..., :80, :120] - sharp) ** 2
        error[..., 6:-6, 6:-6] = torch.nan
        return error.nanmean()

    blurred_error = ((photo - sharp) ** 2).mean()
    assert border_error(photo) > 5 * blurred_error
    assert border_error(blur.observe(photo, 0.008)) < blurred_error


@pytest.mark.parametrize("text", ["1,2\n3,4\n", "\ufeff1, 2\r\n3, 4\r\n\r\n"])
def test_a_kernel_from_a_spreadsheet(text):
    Path("k.csv").write_text(text, encoding="utf-8")
    torch.testing.assert_close(Blur(Path("k.csv")).taps, torch.tensor([[0.1, 0.2], [0.3, 0.4]]))


@pytest.mark.parametrize("values", [np.zeros((3, 3)), np.ones((2, 2, 2)), np.array([{}])])
def test_a_useless_kernel_is_refused(values):
    np.save("k.npy", values)
    with pytest.raises(UserError, match=r"task\.kernel"):
        Blur(Path("k.npy"))


@pytest.mark.parametrize("form", ["255", "1", "bits", "transparent"])
def test_every_form_of_mask_marks_the_same_hole(form):
    hole = np.zeros((6, 9), np.uint8)
    hole[2:4, 1:5] = 1
    forms = {"255": 255 * hole, "1": hole, "bits": hole > 0}
    forms["transparent"] = np.dstack([hole * 0 + 90] * 3 + [255 - 255 * hole])
    Image.fromarray(forms[form]).save("mask.png")
    assert (Inpainting(Path("mask.png")).observed(torch.empty(6, 9)).numpy() == (hole == 0)).all()


def test_smooth_filling_continues_a_ramp_across_a_hole():
    ramp, box = torch.linspace(-1, 1, 24).expand(1, 3, 24, 24), Inpainting("box")
    torch.testing.assert_close(
        box(ramp) + smooth_filling(box, box(ramp), 50), ramp, atol=1e-3, rtol=0
    )
