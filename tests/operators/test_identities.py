import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nfcds.operators.blur import Blur
from nfcds.operators.colour import Greyscale
from nfcds.operators.downsampling import Downsampling
from nfcds.operators.identity import Identity, Nothing
from nfcds.operators.masking import Inpainting
from nfcds.operators.sensing import Sensing

OPERATORS = [
    Identity(),
    Nothing(),
    *(Downsampling(scale) for scale in (1, 2, 3, 4, 5, 8)),
    Downsampling(3, "pool"),
    *(Downsampling(2, name) for name in ("lanczos", "bicubic_aliased", "nearest")),
    Downsampling(3, "bilinear"),
    Blur(),
    Blur("motion"),
    Inpainting("box"),
    Inpainting("random", 0.5),
    Greyscale(),
    Sensing("hadamard"),
    Sensing("block"),
]
each_operator = pytest.mark.parametrize("operator", OPERATORS, ids=repr)
sides = st.integers(1, 40)


def assert_adjoint(operator, x):
    y = torch.randn_like(operator(x))
    forward = (operator(x).double() * y).sum()
    for backward in (operator.adjoint(y), operator.back_project(y, lambda s: s)):
        assert abs(forward - (x.double() * backward).sum()) <= 1e-5 * y.norm()


@each_operator
@given(h=sides, w=sides)
def test_adjoint(operator, h, w):
    assert_adjoint(operator, torch.randn(2, 3, h * operator.scale, w * operator.scale))


@each_operator
@given(h=sides, w=sides)
def test_pseudo_inverse(operator, h, w):
    y = operator(torch.randn(1, 3, h * operator.scale, w * operator.scale))
    x = operator.pseudo_inverse(y)
    torch.testing.assert_close(operator(x), y, atol=1e-5, rtol=0)
    torch.testing.assert_close(operator.pseudo_inverse(operator(x)), x, atol=2e-4, rtol=0)


@each_operator
def test_any_gain_agrees_with_the_svd(operator, dense):
    h, w = 2 * operator.scale + 6 * (operator.scale == 1), 3 * operator.scale
    u, s, vt = torch.linalg.svd(dense(operator, h, w), full_matrices=False)
    x = torch.randn(1, 3, h, w)
    y = torch.randn_like(operator(x))

    expected = vt.T @ ((s > 1e-4) * (1 + s).log() * (u.T @ y.flatten().double()))
    found = operator.back_project(y, lambda s: (1 + s).log())
    torch.testing.assert_close(found.flatten(), expected.float(), atol=1e-4, rtol=0)

    change = vt.T @ ((s > 1e-4) * (s - 0.3) * (vt @ x.flatten().double()))
    found = operator.weigh(x, lambda s: s, null=0.3)
    torch.testing.assert_close(
        found.flatten(), 0.3 * x.flatten() + change.float(), atol=1e-4, rtol=0
    )


def test_a_random_kernel_file_has_an_adjoint_and_is_a_true_convolution(tmp_path):
    from scipy.ndimage import convolve

    kernel = np.random.default_rng(0).random((21, 21))
    np.save("kernel.npy", kernel)
    blur, x = Blur(tmp_path / "kernel.npy"), torch.randn(1, 3, 30, 37)
    assert_adjoint(blur, x)
    expected = convolve(x[0, 0].numpy(), kernel / kernel.sum(), mode="wrap")
    np.testing.assert_allclose(blur(x)[0, 0], expected, atol=5e-4)
