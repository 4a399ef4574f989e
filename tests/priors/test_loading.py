import json
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
import torch

from nfcds.errors import UserError
from nfcds.priors.checkpoints import ARCHITECTURES, convert
from nfcds.priors.unet import UNetPrior

CPU = torch.device("cpu")
WEIGHTS = "unet/diffusion_pytorch_model.safetensors"


def loaded(source, **options):
    prior = UNetPrior(str(source), **options)
    prior.prepare(CPU)
    return prior


def edited(folder, file, **changes):
    copy = Path(shutil.copytree(folder, "copy"))
    (copy / file).write_text(json.dumps(json.loads((copy / file).read_text()) | changes))
    return copy


def test_a_pipeline_and_its_bare_unet_agree_with_diffusers(tiny_unet):
    from diffusers import UNet2DModel

    x = torch.randn(3, 3, 16, 16)
    expected = UNet2DModel.from_pretrained(tiny_unet / "unet")(x, 300).sample
    for prior in (loaded(tiny_unet), loaded(tiny_unet / "unet", accelerate=False)):
        assert prior.size == 16
        torch.testing.assert_close(prior(x, 300), expected, atol=1e-4, rtol=0)


def test_the_schedulers_betas_and_prediction_type_are_used(tiny_unet):
    changes = {"prediction_type": "v_prediction", "beta_end": 0.01}
    prior = loaded(edited(tiny_unet, "scheduler/scheduler_config.json", **changes))
    alpha_bar, x = (1 - torch.linspace(1e-4, 0.01, 1000)).cumprod(0)[300], torch.randn(1, 3, 16, 16)
    expected = alpha_bar.sqrt() * loaded(tiny_unet)(x, 300) + (1 - alpha_bar).sqrt() * x
    torch.testing.assert_close(prior(x, 300), expected)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"_class_name": "UNet2DConditionModel"}, "only UNet2DModel"),
        ({"in_channels": 4}, "takes 4 channels and gives 3"),
        ({"num_class_embeds": 10}, "class-conditional"),
        ({"layers_per_block": 2}, "do not fit|cannot load"),
    ],
)
def test_an_unsupported_folder_is_refused_with_the_reason(tiny_unet, changes, reason):
    with pytest.raises(UserError, match=reason):
        loaded(edited(tiny_unet, "unet/config.json", **changes))


def test_truncated_weights_end_in_one_line(tiny_unet, cli):
    copy = Path(shutil.copytree(tiny_unet, "copy"))
    (copy / WEIGHTS).write_bytes((copy / WEIGHTS).read_bytes()[:5000])
    assert "fetch it again" in cli.refuses("evaluate", f"prior.source={copy}", "metrics.lpips=none")


def test_no_network_and_an_empty_cache_end_in_one_line(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    process = cli.start("evaluate")
    (line,) = process.communicate()[0].splitlines()
    assert process.returncode == 1 and "cannot download google/ddpm-cifar10-32" in line


def test_a_mirror_s_endless_timeout_is_no_crash(cli, monkeypatch, tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        (line,) = cli.start("fetch").communicate()[0].splitlines()
        server.shutdown()
    assert "cannot download" in line


def test_a_command_s_last_line_is_its_own(cli):
    assert cli.apart("evaluate", "prior=gaussian", "data.limit=1").endswith("W&B is disabled.\n")


@pytest.mark.parametrize("name", ["celeba_hq", "ffhq", "imagenet"])
def test_converters_match_the_original_networks(name, root):
    reference = np.load(root / "tests/data/checkpoints.npz")
    weights = {
        key: np.random.RandomState(i).standard_normal(shape) / np.sqrt(np.prod(shape[1:]))
        for i, (key, shape) in enumerate(json.loads(str(reference[f"{name}/shapes"])).items())
    }
    network = convert({key: torch.from_numpy(weights.pop(key)).float() for key in list(weights)})
    with torch.no_grad():
        output = network(torch.from_numpy(reference["x"]).float(), int(reference["t"])).sample
    np.testing.assert_allclose(output, reference[f"{name}/output"], atol=1e-4, rtol=0)


class Marker:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (Marker(), "pickled code"),
        ({"weight": torch.ones(1)}, "neither SDEdit"),
        ({"time_embed.0.weight": torch.ones(4, 4)}, "none of the 256-pixel"),
        ({"label_emb.weight": torch.ones(1)}, "class-conditional"),
        ([1], "not a bare state dict"),
    ],
)
def test_an_unknown_checkpoint_is_refused_with_the_reason(content, reason):
    torch.save(content, "model.pt")
    with pytest.raises(UserError, match=reason):
        loaded("model.pt")
    assert not Path("unpickled").exists()


def test_a_checkpoint_in_torch_s_old_format_is_refused_with_the_remedy():
    torch.save({"weight": Marker()}, "model.pt", _use_new_zipfile_serialization=False)
    with pytest.raises(UserError, match=r"before torch 1\.6.*convert it"):
        loaded("model.pt")
    assert not Path("unpickled").exists()


def test_the_papers_setup_runs_on_its_architecture(cli, photos, pixels):
    from diffusers import UNet2DModel

    network = UNet2DModel(**ARCHITECTURES["celeba_hq"])
    assert network.num_parameters() == 113_673_219
    network.save_pretrained("random")
    words = ("setup=paper", "prior.source=random", "schedule.steps=1", "metrics.lpips=none")
    cli("evaluate", photos(1), *words, "--out", "run")
    shutil.rmtree("random")
    assert pixels("run/images").shape == (1, 256, 256, 3)
    assert json.loads(Path("run/summary.json").read_text())["scored_on"] == "float"
