"""Reading a diffusers folder or hub repository, and refusing what is no pixel diffusion model."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import Tensor

from nfcds.digests import file_digest
from nfcds.errors import UserError, first_line, require
from nfcds.priors.files import find

WEIGHTS = tuple(
    f"diffusion_pytorch_model.{ending}"
    for ending in (
        *("safetensors", "bin", "safetensors.index.json"),  # the last lists shards
        *("fp16.safetensors", "fp16.bin", "safetensors.index.fp16.json"),
    )
)
SCHEDULER = ("scheduler_config.json", "scheduler/scheduler_config.json")
INDEX = "model_index.json"
AUTOENCODERS = ("vqvae", "vae")

# Samplers for one kind of network: that trained on discrete timesteps under a schedule of β.
DISCRETE_SCHEDULERS = {
    f"{name}Scheduler"
    for name in (
        *("DDPM", "DDPMParallel", "DDIM", "DDIMParallel", "PNDM", "RePaint", "SASolver"),
        *("DEISMultistep", "UniPCMultistep", "DPMSolverMultistep", "DPMSolverSinglestep"),
        *("DPMSolverSDE", "EulerDiscrete", "EulerAncestralDiscrete", "HeunDiscrete"),
        *("LMSDiscrete", "KDPM2Discrete", "KDPM2AncestralDiscrete"),
    )
}
OTHER_MODELS = {
    "Ve": "a variance-exploding model",
    "CM": "a consistency model",
    "Consistency": "a consistency model",
    "EDM": "an EDM model",
    "Flow": "a flow model",
}
PREDICTIONS = ("epsilon", "v_prediction", "sample")
BETA_KEYS = (
    *("num_train_timesteps", "beta_start", "beta_end", "beta_schedule", "trained_betas"),
    "rescale_betas_zero_snr",
)
LEAST_ALPHA_BAR = 2.0**-24  # in place of zero, as in diffusers' Euler scheduler


@dataclass(frozen=True)
class Pipeline:
    """What a folder says of its network."""

    weights: Path
    size: int
    channels: int
    scheduler: dict[str, Any]
    revision: str


def find_pipeline(source: str, revision: str | None) -> Pipeline:
    """`source` is a whole pipeline, the U-Net's folder within one, or a U-Net alone."""
    config = find(source, ("config.json", "unet/config.json"), revision)
    if config is None:
        raise UserError(f"{source} is not a diffusers model: it has no config.json")
    folder = Path(source).expanduser()
    subfolder = "unet/" if config.parent.name == "unet" and config.parent != folder else ""

    top = source
    if folder.is_dir() and not subfolder and not find(source, (INDEX, *SCHEDULER)):
        above = str(folder.resolve().parent)
        top = above if find(above, (INDEX, SCHEDULER[1])) else source
    if subfolder or folder.is_dir():
        _check_parts(source, top, revision)
    size, channels = _checked_shape(source, _read_json(config))

    weights = find(source, [subfolder + name for name in WEIGHTS], revision)
    if weights is None:
        raise UserError(f"{source} has no weights: {WEIGHTS[0]} is missing")
    names = (
        set(_read_json(weights).get("weight_map", {}).values()) if weights.suffix == ".json" else ()
    )
    shards = {name: find(source, [subfolder + name], revision) for name in sorted(names)}
    for name, shard in shards.items():
        require(shard, f"{source} lacks the shard {name}")
    scheduler = find(top, SCHEDULER, revision)
    if folder.is_dir():
        files = (weights, *shards.values(), config, scheduler)
        version = "-".join(file_digest(path) for path in files if path)
    else:
        version = weights.parents[1 if subfolder else 0].name
    settings = _checked_scheduler(source, _read_json(scheduler) if scheduler else {})
    return Pipeline(weights, size, channels, settings, version)


def alpha_bar_of(source: str, scheduler: dict[str, Any]) -> Tensor:
    from diffusers import DDPMScheduler

    try:
        betas = DDPMScheduler(**{k: scheduler[k] for k in BETA_KEYS if k in scheduler}).betas
    except NotImplementedError as error:
        raise UserError(f"the beta_schedule of {source}: {first_line(error)}") from None
    alpha_bar = (1 - betas.double()).cumprod(0)
    return alpha_bar.where(alpha_bar > 0, LEAST_ALPHA_BAR)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is not valid JSON: {error}") from None
    require(isinstance(content, dict), f"{path} is not a JSON object")
    return content


def _check_parts(source: str, top: str, revision: str | None) -> None:
    path = find(top, (INDEX,), revision)
    index = _read_json(path) if path else {}
    kind = index.get("_class_name", "a pipeline")
    for part in AUTOENCODERS:
        require(
            part not in index and not (Path(top).expanduser() / part).is_dir(),
            f"{source} is a latent model ({kind} with a {part}), which is not supported",
        )
    require(
        "Consistency" not in kind,
        f"{source} is a consistency model ({kind}), which is not supported",
    )


def _checked_scheduler(source: str, config: dict[str, Any]) -> dict[str, Any]:
    kind = config.get("_class_name", "DDPMScheduler")
    model = next((m for mark, m in OTHER_MODELS.items() if mark in kind), "another kind of model")
    require(
        kind in DISCRETE_SCHEDULERS,
        f"{source} is {model} ({kind}), which is not supported here: wrap it as a Denoiser",
    )
    require(
        not config.get("use_flow_sigmas") and config.get("timestep_type") != "continuous",
        f"{source} is a flow or continuous-time model, which is not supported",
    )
    early = "epsilon" if config.get("predict_epsilon", True) else "sample"  # diffusers before 0.9
    prediction = config.get("prediction_type", early)
    require(
        prediction in PREDICTIONS,
        f"{source} has prediction_type={prediction}; only {', '.join(PREDICTIONS)} are supported",
    )
    return config | {"prediction_type": prediction}


def _checked_shape(source: str, config: dict[str, Any]) -> tuple[int, int]:
    kind = config.get("_class_name", "model of another library")
    require(kind == "UNet2DModel", f"{source} is a {kind}; only UNet2DModel is supported")
    channels, given = config.get("in_channels", 3), config.get("out_channels", 3)
    require(
        given in (channels, 2 * channels),
        f"{source} takes {channels} channels and gives {given}, so it is no unconditional denoiser",
    )
    require(
        not (config.get("num_class_embeds") or config.get("class_embed_type")),
        f"{source} is class-conditional, which is not supported",
    )
    require(
        config.get("time_embedding_type") != "fourier",
        f"{source} is a variance-exploding model (Fourier time embedding), which is not supported",
    )
    size: Any = config.get("sample_size")
    sides = set(size) if isinstance(size, list) else {size}
    require(size and len(sides) == 1, f"{source} needs a square sample_size in its config.json")
    return sides.pop(), channels
