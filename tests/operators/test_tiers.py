"""Operators that give only A, beside the spectral ones."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

import nfcds
from nfcds.operators import Linear, Operator, Tier
from nfcds.operators.blur import Blur
from nfcds.operators.colour import Greyscale
from nfcds.operators.downsampling import Downsampling
from nfcds.operators.masking import Inpainting
from nfcds.sampling.state import Problem

QUICK = {"prior": "gaussian", "progress": False}
RELEASED = """
from nfcds.operators import Operator

class Dimming(Operator):
    def __call__(self, x):
        return x / 2
    def back_project(self, y, gain):
        return y * gain(y.new_tensor(0.5))
"""


class OnlyForward(Linear):
    def __init__(self, function):
        self.function = function

    def __call__(self, x):
        return self.function(x).flatten(1)


@pytest.fixture(autouse=True)
def _examples(root, _own_folder, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples")


@pytest.fixture
def image(cat):
    return torch.from_numpy(np.array(cat.crop((80, 50, 112, 82)))).permute(2, 0, 1) / 255


def psnr(a, b):
    return float(-10 * (a - b).square().mean().log10())


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


@pytest.mark.parametrize(
    ("spectral", "rho"),
    [(Downsampling(4), 0), (Inpainting(), 0), (Greyscale(), 0.1), (Blur(), 0.003)],
    ids=repr,
)
def test_the_linear_tier_agrees_with_the_spectral_one(spectral, rho):
    x = torch.randn(2, 3, 24, 32)
    linear, y = OnlyForward(spectral).sized(x), spectral(x) + 0.1 * torch.randn_like(spectral(x))
    assert (linear.tier, spectral.tier) == (Tier.LINEAR, Tier.SPECTRAL)
    torch.testing.assert_close(linear.adjoint(y.flatten(1)), spectral.adjoint(y))
    for gain in (lambda s: s / (s**2 + rho), lambda s: 0.3 * s):
        found = linear.back_project(y.flatten(1), gain)
        torch.testing.assert_close(found, spectral.back_project(y, gain), atol=1e-3, rtol=0)


@pytest.mark.parametrize("method", ["dd_nrlg", "diffpir", "ddpg", "pigdm", "daps"])
def test_whole_runs_agree_across_the_tiers(method, image):
    spectral = Downsampling(4)
    y = spectral(image[None]) + 0.02 * torch.randn(1, 3, 8, 8)
    recipe = QUICK | {"method": method, "schedule": "paper", "steps": 4, "sigma_y": 0.02}
    recipe |= {"method.langevin_steps": 5} if method == "daps" else {}
    recipe |= {"filter": "none", "method.relative": True} if method == "daps" else {}

    class Unnamed(Operator):  # so that neither gets the values of a task
        __call__, back_project = spectral.__call__, spectral.back_project

    found = nfcds.solve(y.flatten(1), OnlyForward(spectral), **recipe)
    expected = nfcds.solve(y, Unnamed(), shape=(3, 32, 32), **recipe)
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=0)


def test_a_complex_matrix_against_its_dense_solution():
    matrix, x = torch.randn(30, 48, dtype=torch.complex64), torch.randn(3, 3, 4, 4)
    operator = OnlyForward(lambda x: x.flatten(1).to(matrix) @ matrix.T).sized(x)
    y = torch.randn(3, 30, dtype=torch.complex64) * torch.tensor([[1], [0], [1e3]])
    real, wanted = torch.cat([matrix.real, matrix.imag]).double(), torch.cat([y.real, y.imag], 1)

    def dense(y, rho):
        return torch.linalg.solve(real.T @ real + rho * torch.eye(48), real.T @ y.double().T).T

    found = operator.back_project(y, lambda s: s / (s**2 + 2))
    assert (
        (found.flatten(1) - dense(wanted, 2)).norm(dim=1) <= 1e-3 * found.norm(dim=(2, 3)).sum(1)
    ).all()
    alone = operator.back_project(y[:1], lambda s: s / (s**2 + 2))
    torch.testing.assert_close(alone, found[:1], atol=1e-4, rtol=0)

    rho, first = torch.tensor(2.0, requires_grad=True), wanted[:1].clone().requires_grad_()
    ours = operator.back_project(torch.complex(*first.chunk(2, 1)), lambda s: s / (s**2 + rho))
    gradients = (
        torch.autograd.grad(each.sum(), [rho, first]) for each in (ours, dense(first, rho))
    )
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-2)


@pytest.mark.parametrize("factor", [1e-3, 1, 300])
def test_steepness_is_the_largest_singular_value(factor):
    operator = OnlyForward(lambda x: factor * Downsampling(2)(x)).sized(torch.zeros(1, 3, 16, 16))
    problem = Problem(operator, torch.zeros(2, 192), 0, size=(16, 16))
    assert problem.steepness.flatten().tolist() == pytest.approx([factor / 2] * 2, rel=0.03)


@pytest.mark.parametrize("method", ["dd_nrlg", "daps"])
def test_a_flat_complex_measurement_runs_with_no_other_setting(cli, pixels, method):
    words = ("evaluate", *cli.quick, "task._target_=my_operators.FourierSamples")
    cli(*words, f"method={method}", "--out", "run")
    cli(*words, "schedule=back_projection", "--out", "plain")
    assert summary("run")["psnr"] > summary("plain")["psnr"] - 0.5 > 15
    assert np.abs(pixels("run/degraded") - pixels("plain/images")).max() <= 1


def test_a_nonlinear_plug_in_gets_a_method_that_suits_it(cli):
    out = cli("evaluate", *cli.quick, "task._target_=my_operators.Saturating", "--out", "run").out
    assert "method=daps" in out
    assert summary("run")["psnr"] > 25


def test_an_operator_that_gives_back_project_is_spectral(cli, pixels):
    Path("released.py").write_text(RELEASED)
    cli("evaluate", *cli.quick, "task._target_=released.Dimming", "method=ddrm", "--out", "run")
    assert (pixels("run/images") == pixels("run/reference")).all()


@pytest.mark.parametrize(
    ("words", "able"),
    [
        ("task=phase method=dd_nrlg", "daps, dps, red_diff"),
        ("task=phase method=pigdm", "daps, dps, red_diff"),
        ("task=hdr method=ddnm", "daps, dps, pigdm, red_diff"),
        (
            "task._target_=my_operators.FourierSamples method=ddrm",
            "daps, dd_nrlg, ddnm, ddpg, diffpir, dps, idpg, pigdm, red_diff",
        ),
        (
            "task=tomography method=ddnm task.sigma_y=0.1",
            "daps, dd_nrlg, ddpg, diffpir, dps, idpg, pigdm, red_diff",
        ),
    ],
)
def test_a_pair_that_cannot_work_names_those_that_can(cli, words, able):
    assert cli.refuses("evaluate", *words.split()).endswith(f"these can: {able}")


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: x.abs(), "is not linear"),
        (lambda x: x.detach(), "is not differentiable"),
        (lambda x: x.flatten(1) @ torch.ones(5, 5), "cannot measure images of 3 × 32 × 32"),
        (lambda x: x.view(1, -1), "the batch as its first axis"),
    ],
)
def test_a_faulty_operator_is_refused(function, reason):
    with pytest.raises(nfcds.UserError, match=reason):
        nfcds.evaluate("prior=gaussian", task=OnlyForward(function))


def test_restore_refuses_a_measurement_that_is_no_picture(cli, photos):
    for task in ("task._target_=my_operators.FourierSamples", "task=phase", "task=mri"):
        assert "not a picture" in cli.refuses("restore", photos(1), task)


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("method", ["dd_nrlg", "ddpg", "daps", "dps", "pigdm"])
def test_solve_finds_the_image_behind_a_dense_matrix(image, method, channels):
    x = image[:channels, :16, :16]
    matrix = 40 * torch.randn(x.numel() // 2, x.numel(), dtype=torch.float64)
    y = (matrix @ x.flatten().double() + 5 * torch.randn(len(matrix))).numpy()
    operator = OnlyForward(lambda x: x.flatten(1) @ matrix.float().T)
    recipe = QUICK | {"sigma_y": 5, "shape": x.shape, "prior.size": 16}
    found = nfcds.solve(y, operator, method=method, **recipe)
    plain = nfcds.solve(y, operator, schedule="back_projection", **recipe)
    assert found.shape == x.shape
    assert psnr(torch.from_numpy(found), x) > psnr(torch.from_numpy(plain), x) + 2


def test_an_operator_may_hold_trainable_weights(image):
    layer = torch.nn.Conv2d(3, 2, 3, bias=False)
    y = layer(image).flatten().detach().numpy()
    found = nfcds.solve(y, OnlyForward(layer), schedule="back_projection", **QUICK)
    np.testing.assert_allclose(layer(torch.from_numpy(found)).flatten().detach(), y, atol=1e-2)


def test_solve_takes_a_plain_function_on_the_unit_scale(image):
    batch = torch.stack([image, image.flip(-1)])
    found = nfcds.solve((batch + 0.5) ** 2, lambda x: (x + 0.5) ** 2, **QUICK)
    assert psnr(found, batch) > 30


@pytest.mark.parametrize(
    ("y", "more", "reason"),
    [
        (torch.zeros(7), {}, r"give the image's shape=\(C, H, W\)"),
        (torch.full([3072], torch.nan), {}, "NaN"),
        (torch.zeros(3072, dtype=torch.uint8), {}, "not floats"),
        (torch.zeros(3072, dtype=torch.complex64), {}, "y is complex"),
        (torch.zeros(3072), {"shape": (32, 32)}, "must be"),
        (torch.zeros(3072), {"sigma_y": "auto"}, "sigma_y should be a valid number"),
    ],
)
def test_solve_refuses_what_it_cannot_use(y, more, reason):
    with pytest.raises(nfcds.UserError, match=reason):
        nfcds.solve(y, OnlyForward(lambda x: x), **QUICK, **more)
