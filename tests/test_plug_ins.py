import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch

OWN = """
import torch
from nfcds.operators import TightFrame
from nfcds.priors import Prior

class TopHalf(TightFrame):
    def __call__(self, x):
        return x * (torch.arange(x.shape[-2])[:, None] < x.shape[-2] // 2)
    def adjoint(self, y):
        return self(y)

class White(Prior):
    size = 8
    def predict(self, x, t):
        return (1 - float(self.alpha_bar[t])) ** 0.5 * x

def shrinking(position):
    return 60 * (1 - position)
"""


@pytest.fixture(autouse=True)
def _examples(root, _own_folder, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples")


def psnr(folder):
    return json.loads(Path(folder, "summary.json").read_text())["psnr"]


def test_dps_is_guided_by_gradients(cli, tiny_unet):
    words = ("evaluate", "metrics.lpips=none", "method._target_=dps.DPS", "schedule=paper")
    cli(*words, "prior=gaussian", "-m", "method.zeta=0,1", "--out", "m")
    assert psnr("m/method.zeta=1") > psnr("m/method.zeta=0") + 3
    out = cli(*words, f"prior.source={tiny_unet}", "schedule.steps=2", "data.size=20").out
    assert "method=dps.DPS filter=none" in out


def test_the_filter_in_a_diffusers_loop(tiny_unet):
    from diffusers import UNet2DModel
    from diffusers_loop import refine

    def brightness_noise(radius):
        unet = UNet2DModel.from_pretrained(tiny_unet / "unet")
        torch.nn.init.zeros_(unet.conv_out.weight)
        torch.manual_seed(0)
        return refine(unet, torch.zeros(8, 3, 16, 16), radius=radius).mean((2, 3)).std(0).mean()

    assert brightness_noise(35) < brightness_noise(0)


def test_an_operator_a_prior_and_a_radius_of_ones_own(cli, pixels):
    Path("own.py").write_text(OWN)
    own = ("task._target_=own.TopHalf", "prior._target_=own.White", "filter.r_thresh=own.shrinking")
    cli("evaluate", *own, "metrics.lpips=none", "--out", "run")
    assert (pixels("run/images")[:, :4] == pixels("run/reference")[:, :4]).all()
    assert (pixels("run/images")[:, 4:] != pixels("run/reference")[:, 4:]).any()


def test_a_plug_ins_own_setting_can_be_swept_and_kept(cli, root):
    shutil.copy(root / "examples/my_filter.py", "swept.py")
    Path("s.yaml").write_text(
        "overrides: [filter._target_=swept.Ring]\nspace: {filter.inner: [10, 90]}"
    )
    cli("sweep", "s.yaml", *cli.quick, "sweep.objective=psnr", "sweep.holdout=0", "--out", "s")
    cli("evaluate", *cli.quick, "--preset", "s/best.yaml", "--out", "run")
    trials = pd.read_csv("s/trials.csv")
    assert psnr("run") == pytest.approx(trials[trials["reference"] != "unfiltered"]["psnr"].max())
