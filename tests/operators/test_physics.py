"""deepinv's physics as tasks."""

import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from skimage.data import shepp_logan_phantom
from skimage.transform import resize

import nfcds
from nfcds.operators.physics import adapted

deepinv = pytest.importorskip("deepinv")

PHANTOM = torch.from_numpy(resize(shepp_logan_phantom(), (32, 32))).float()[None, None]
QUICK = {"prior": "gaussian", "progress": False}


def error(x):
    return float((x[:, :1].clamp(0, 1) - PHANTOM).square().mean())


@pytest.fixture
def phantom():
    Image.fromarray((255 * PHANTOM[0, 0]).round().byte().numpy()).save("phantom.png")
    return "phantom.png"


@pytest.mark.parametrize("task", ["mri", "tomography"])
def test_a_scan_beats_its_plain_reconstruction(cli, pixels, phantom, task):
    cli("evaluate", phantom, *cli.quick, f"task={task}", "task.sigma_y=0.01", "--out", "run")
    restored, plain = (pixels(f"run/{k}") - pixels(phantom) for k in ("images", "degraded"))
    assert np.mean(restored**2) < np.mean(plain**2)


def test_a_sweep_over_a_scan(cli, phantom):
    Path("s.yaml").write_text("overrides: [task=mri]\nspace: {filter.gain: [0.1, 3]}")
    found = nfcds.sweep("s.yaml", phantom, *cli.quick, "sweep.objective=psnr", "sweep.holdout=0")
    best = nfcds.evaluate(phantom, *cli.quick, preset=found.preset)
    assert best.summary["psnr"] == pytest.approx(found.trials["psnr"].max())
    zero_filled = nfcds.score(best.path / "degraded", cli.quick[1], reference=phantom)
    assert best.summary["psnr"] > zero_filled.summary["psnr"]


def test_solve_takes_their_measurements_in_their_units():
    physics = deepinv.physics.Tomography(12, 32, normalize=False)
    y = physics.A(PHANTOM) + 0.3 * torch.randn(1, 1, 46, 12)
    found = nfcds.solve(y, physics, sigma_y=0.3, **QUICK)
    assert found.shape == PHANTOM.shape
    assert error(found) < error(physics.A_dagger(y, fbp=True))


@pytest.mark.parametrize("channels", [1, 2, 3])
def test_mri_is_complex_with_a_prior_of_two_channels(channels):
    x = torch.cat([PHANTOM, PHANTOM.mT * (channels == 2)], 1)
    physics = deepinv.physics.MRI((torch.rand(32) < 0.5).float().expand(32, 32).contiguous())
    found = nfcds.solve(physics.A(x), physics, {"prior.channels": channels}, **QUICK)
    torch.testing.assert_close(physics.A(found), physics.A(x), atol=1e-3, rtol=0)


def test_a_decomposable_physics_is_spectral(dense):
    kernel = torch.rand(1, 1, 3, 3)
    x = torch.randn(1, 3, 5, 6)
    operator = adapted(deepinv.physics.BlurFFT((3, 5, 6), kernel / kernel.sum())).sized(x)
    u, s, vt = torch.linalg.svd(dense(operator, 5, 6))
    expected = vt.T @ ((s > 0.2) / s * (u.T @ x.flatten().double()))
    found = operator.back_project(x, lambda s: (s > 0.2) / s)
    torch.testing.assert_close(found.flatten(), expected.float(), atol=1e-4, rtol=0)


def test_any_physics_is_a_task_that_resumes(cli):
    physics = deepinv.physics.Physics(A=torch.sin)
    runs = [nfcds.evaluate(*cli.quick, "data.limit=1", task=physics) for _ in range(2)]
    assert runs[0].path == runs[1].path
    assert "method=daps" in runs[0].summary["recipe"]
    assert runs[0].summary["psnr"] > 30
    named = ("task._target_=deepinv.physics.Tomography", "task.angles=8", "task.img_width=32")
    cli("evaluate", *cli.quick, *named, "task.normalize=true", "data.limit=1", "schedule.steps=2")


def test_without_deepinv_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "deepinv", None)
    assert "nfcds with [physics]" in cli.refuses("evaluate", "task=mri", "task.seed=77")
