import logging
import subprocess
import sys

import numpy as np
import pytest
import torch

import nfcds
from nfcds.data.pictures import Photo
from nfcds.execution import solving
from nfcds.methods.ddrm import DDRM
from nfcds.operators.blur import Blur
from nfcds.operators.downsampling import Downsampling
from nfcds.priors.gaussian import GaussianPrior


def restore(*arguments, **options):
    return nfcds.restore(*arguments, **{"prior": "gaussian"} | options)


def test_images_come_back_in_the_form_they_came_in(cat):
    small = cat.resize((9, 7))
    assert restore(torch.rand(3, 8, 9)).shape == (3, 32, 36)
    assert restore(torch.rand(2, 1, 8, 9), scale=3).shape == (2, 1, 24, 27)
    assert restore(torch.rand(1, 8, 9), "colorize").shape == (3, 8, 9)
    results = restore([small, small.convert("LA")], scale=2)
    assert [(image.mode, image.size) for image in results] == [("RGB", (18, 14)), ("LA", (18, 14))]


def test_it_gives_the_commands_pixels(cli, cat, pixels):
    cat.resize((20, 12)).save("cat.png")
    cli("restore", "cat.png", "prior=gaussian", "--out", "out")
    assert (np.asarray(restore(cat.resize((20, 12)), names=["cat"])) == pixels("out/cat.png")).all()


def test_names_dictionaries_and_objects_are_interchangeable():
    y, options = torch.rand(3, 8, 8), {"schedule": "paper", "steps": 5, "sigma_y": 0}
    by_name = restore(y, method="ddrm", filter={"r_thresh": 50}, **options)
    objects = {"method": DDRM(), "filter": nfcds.NFCDS(lambda _: 50), "prior": GaussianPrior()}
    assert torch.equal(restore(y, Downsampling(4), **objects, **options), by_name)
    assert torch.equal(restore(y, method=DDRM(), **options), restore(y, method="ddrm", **options))


@pytest.mark.parametrize("method", ["dd_nrlg", "ddrm", "ddnm", "ddpg", "idpg", "diffpir"])
def test_noiseless_super_resolution_gives_its_input_back(method):
    y = 0.4 + 0.2 * torch.rand(1, 3, 8, 8)
    restored = restore(y, sigma_y=0, method=method, prior={"name": "gaussian", "variance": 0.02})
    torch.testing.assert_close(Downsampling(4)(restored), y, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "change", [lambda x: 255 * x, lambda x: (255 * x).byte(), lambda x: 2 * x - 1]
)
def test_other_ranges_are_refused(cat, change):
    with pytest.raises(ValueError, match=r"range \[0, 1\]"):
        restore(change(Photo.from_image(cat).pixels))


def test_unclipped_noise_is_not_mistaken_for_another_range():
    assert restore(0.5 * torch.randn(3, 33, 33), "denoise", sigma_y=0.5).isfinite().all()


def test_a_misspelt_setting_is_refused():
    with pytest.raises(ValueError, match="did you mean r_thresh"):
        restore(torch.rand(3, 8, 8), filter={"r_tresh": 3})


@pytest.mark.parametrize("task", ["sr", "denoise", "deblur", "inpaint", "colorize"])
def test_a_large_image_in_regions_is_as_good_as_in_one_piece(task, cat, monkeypatch):
    clean = Photo.from_image(cat).pixels[None, :, :148, :224]
    degraded = {"sr": Downsampling(4), "deblur": Blur()}.get(task, torch.clone)(clean)
    task = {"name": task, "mask": "box"} if task == "inpaint" else task
    whole = restore(degraded, task, sigma_y=0.02)
    monkeypatch.setattr(solving, "REGION", 128)
    prior = GaussianPrior()
    parts = restore(degraded, task, sigma_y=0.02, prior=prior)
    assert (parts - clean).std() < 1.1 * (whole - clean).std()
    assert 0 < prior.calls <= 20


def test_it_imports_no_hydra_lightning_or_wandb():
    code = (
        "import sys, torch, nfcds; nfcds.restore(torch.rand(3, 8, 8), prior='gaussian');"
        "print({'hydra', 'pytorch_lightning', 'wandb', 'optuna'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_picture_that_is_left_alone_is_said_so_and_costs_no_call(cli, cat, caplog):
    cat.save("clean.png")
    assert "calls=0" in cli("restore", "clean.png", "prior=gaussian", "task=denoise").out
    with caplog.at_level("WARNING"):
        logging.getLogger("nfcds").addHandler(caplog.handler)
        restore(cat, "denoise")
    assert "1 of 1 image(s) unchanged" in caplog.text
