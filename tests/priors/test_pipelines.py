"""A prior is what its folder says, or is refused by name."""

import json
import shutil
from pathlib import Path

import diffusers
import pytest
import torch

import nfcds
from nfcds.errors import UserError
from nfcds.priors.unet import UNetPrior


@pytest.fixture
def pipeline(tiny_unet):
    """Makes a copy of the tiny pipeline with a scheduler that diffusers itself saves."""

    def make(scheduler):
        folder = Path(shutil.copytree(tiny_unet, "pipeline"))
        scheduler.save_pretrained(folder / "scheduler")
        return folder

    return make


def prediction(source, x, t):
    prior = UNetPrior(str(source))
    prior.prepare(torch.device("cpu"))
    return prior(x, t)


@pytest.mark.parametrize("kind", ["v_prediction", "sample"])
@pytest.mark.parametrize("within", ["", "unet"])
def test_the_scheduler_beside_a_unet_is_used(pipeline, kind, within):
    scheduler = diffusers.DDIMScheduler(prediction_type=kind, beta_end=0.01, clip_sample=False)
    folder, x = pipeline(scheduler), torch.randn(1, 3, 16, 16)
    output = diffusers.UNet2DModel.from_pretrained(folder / "unet")(x, 300).sample
    scheduler.set_timesteps(10)
    x0, alpha_bar = (
        scheduler.step(output, 300, x).pred_original_sample,
        scheduler.alphas_cumprod[300],
    )
    expected = (x - alpha_bar.sqrt() * x0) / (1 - alpha_bar).sqrt()
    torch.testing.assert_close(prediction(folder / within, x, 300), expected, atol=1e-4, rtol=0)


def test_an_unrelated_scheduler_in_the_folder_above_is_not(tiny_unet):
    shutil.copytree(tiny_unet / "unet", "models/mine")
    diffusers.DDPMScheduler(prediction_type="v_prediction").save_pretrained("models")
    assert UNetPrior("models/mine").scheduler["prediction_type"] == "epsilon"


def test_zero_terminal_snr_is_honoured_and_samples_stay_finite(pipeline):
    scheduler = diffusers.DDPMScheduler(prediction_type="v_prediction", rescale_betas_zero_snr=True)
    prior = UNetPrior(str(pipeline(scheduler)))
    torch.testing.assert_close(prior.alpha_bar.float(), scheduler.alphas_cumprod)
    assert prior.alpha_bar[900] < 0.6 * diffusers.DDPMScheduler().alphas_cumprod[900]
    for method in ("dd_nrlg", "ddrm", "diffpir"):
        options = {"prior": prior, "method": method, "schedule": "paper", "steps": 3}
        assert nfcds.restore(torch.rand(3, 4, 4), sigma_y=0.05, **options).isfinite().all()


@pytest.mark.parametrize("within", ["", "unet"])
@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("CMStochasticIterativeScheduler", {}, "consistency model .CMStochastic"),
        ("LCMScheduler", {}, "consistency model"),
        ("ScoreSdeVeScheduler", {}, "variance-exploding"),
        ("EDMEulerScheduler", {}, "EDM model"),
        ("FlowMatchEulerDiscreteScheduler", {}, "flow model"),
        ("UniPCMultistepScheduler", {"use_flow_sigmas": True}, "flow or continuous"),
        ("DDPMScheduler", {"prediction_type": "score"}, "prediction_type=score"),
        ("IPNDMScheduler", {}, "another kind of model .IPNDM"),
    ],
)
def test_other_kinds_of_model_are_refused_by_name(pipeline, name, options, reason, within):
    with pytest.raises(UserError, match=reason):
        UNetPrior(str(pipeline(getattr(diffusers, name)(**options)) / within))


@pytest.mark.parametrize("within", ["", "unet"])
@pytest.mark.parametrize("indexed", [True, False])
def test_a_latent_pipeline_is_refused_by_name(pipeline, within, indexed):
    folder = pipeline(diffusers.DDIMScheduler())
    index = json.loads((folder / "model_index.json").read_text())
    if indexed:
        index |= {"_class_name": "LDMPipeline", "vqvae": ["diffusers", "VQModel"]}
        (folder / "model_index.json").write_text(json.dumps(index))
    else:
        (folder / "model_index.json").unlink()
        (folder / "vqvae").mkdir()
    with pytest.raises(UserError, match="latent model"):
        UNetPrior(str(folder / within))


@pytest.mark.parametrize("variant", [None, "fp16"])
@pytest.mark.parametrize("shard", ["1MB", "1GB"])
def test_sharded_and_half_precision_folders_load(tiny_unet, variant, shard):
    from diffusers import UNet2DModel

    network = UNet2DModel.from_pretrained(tiny_unet / "unet")
    network.to(torch.float16 if variant else torch.float32)
    network.save_pretrained("saved", variant=variant, max_shard_size=shard)
    x, found = torch.randn(1, 3, 16, 16), []
    for source in (tiny_unet, "saved"):
        prior = UNetPrior(str(source))
        prior.prepare(torch.device("cpu"))
        found.append(prior(x, 100))
    torch.testing.assert_close(*found, atol=0.01 if variant else 1e-4, rtol=0)
