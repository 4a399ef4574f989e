"""The single-file checkpoints of SDEdit and guided-diffusion, renamed for `UNet2DModel`."""

import pickle
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from nfcds.errors import UserError, first_line, require

SIZE = 256
HEAD_CHANNELS = 64

Weights = dict[str, Tensor]


def _architecture(width: int, layers: int, attention: set[int], **more: Any) -> dict[str, Any]:
    prefixes = ["Attn" if level in attention else "" for level in range(6)]
    plain = "Resnet" if "downsample_type" in more else ""  # blocks that resample with a resnet
    down = [f"{p}DownBlock2D" if p or not plain else "ResnetDownsampleBlock2D" for p in prefixes]
    up = [f"{p}UpBlock2D" if p or not plain else "ResnetUpsampleBlock2D" for p in prefixes]
    return {
        "sample_size": SIZE,
        "block_out_channels": [width * factor for factor in (1, 1, 2, 2, 4, 4)],
        "layers_per_block": layers,
        "down_block_types": down,
        "up_block_types": up[::-1],
        **more,
    }


ADM = {
    "out_channels": 6,
    "resnet_time_scale_shift": "scale_shift",
    "downsample_type": "resnet",
    "upsample_type": "resnet",
    "attn_norm_num_groups": 32,
    "attention_head_dim": HEAD_CHANNELS,
}
DDPM = {
    "attention_head_dim": None,
    "norm_eps": 1e-6,
    "flip_sin_to_cos": False,
    "freq_shift": 1,
    "downsample_padding": 0,
}
# A file holds bare weights, and a wrong guess at its heads would load without complaint. So only
# these published architectures are accepted.
ARCHITECTURES = {
    "celeba_hq": _architecture(128, 2, {4}, **DDPM),
    "ffhq": _architecture(128, 1, {4}, **ADM),
    "imagenet": _architecture(256, 2, {3, 4, 5}, **ADM),
}

PARTS = {
    "temb.dense.0": "time_embedding.linear_1",
    "temb.dense.1": "time_embedding.linear_2",
    "norm_out": "conv_norm_out",
    "temb_proj": "time_emb_proj",
    "nin_shortcut": "conv_shortcut",
    "q": "to_q",
    "k": "to_k",
    "v": "to_v",
    "proj_out": "to_out.0",
    "norm": "group_norm",
    "time_embed.0": "time_embedding.linear_1",
    "time_embed.2": "time_embedding.linear_2",
    "input_blocks.0.0": "conv_in",
    "out.0": "conv_norm_out",
    "out.2": "conv_out",
    "in_layers.0": "norm1",
    "in_layers.2": "conv1",
    "emb_layers.1": "time_emb_proj",
    "out_layers.0": "norm2",
    "out_layers.3": "conv2",
    "skip_connection": "conv_shortcut",
}


def load_checkpoint(path: Path) -> nn.Module:
    """Reads tensors only: a file that would run pickled code is refused."""
    try:
        weights = torch.load(path, "cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        require(
            "zipfile format" not in str(error),
            f"{path} is damaged, or from before torch 1.6 and not safe to read. If you trust it, "
            "convert it: torch.save(torch.load(OLD, 'cpu', weights_only=False), NEW)",
        )
        raise UserError(f"{path} is damaged, or holds pickled code, which is never run") from None
    except (RuntimeError, EOFError, OSError, SafetensorError, KeyError, IndexError) as error:
        raise UserError(f"{path} is damaged or no checkpoint ({first_line(error)[:100]})") from None
    require(
        isinstance(weights, dict) and all(isinstance(v, Tensor) for v in weights.values()),
        f"{path} is not a bare state dict; save the network's own `state_dict()`",
    )
    try:
        return convert(weights)
    except UserError as error:
        raise UserError(f"{path} {error}") from None


def convert(weights: Weights) -> nn.Module:
    from diffusers import UNet2DModel

    weights = {key.removeprefix("module."): value for key, value in weights.items()}
    require("label_emb.weight" not in weights, "is class-conditional, which is not supported")
    if "temb.dense.0.weight" in weights:
        architecture = ARCHITECTURES["celeba_hq"]
        renamed = {_sdedit_name(key): value for key, value in weights.items()}
    else:
        require(
            "time_embed.0.weight" in weights, "is neither SDEdit's format nor guided-diffusion's"
        )
        wide = len(weights["time_embed.0.weight"]) == 1024
        architecture = ARCHITECTURES["imagenet" if wide else "ffhq"]
        renamed = dict(_adm_tensors(weights, architecture["layers_per_block"]))

    with torch.device("meta"):
        network = UNet2DModel(**architecture)
    wanted = network.state_dict()
    odd = [
        k
        for k in {*wanted, *renamed}
        if k not in wanted or k not in renamed or wanted[k].numel() != renamed[k].numel()
    ]
    require(
        not odd,
        f"is none of the 256-pixel CelebA-HQ, FFHQ and ImageNet networks ({len(odd)} tensors "
        "differ); convert it to a diffusers folder",
    )
    fitted = {key: value.float().reshape(wanted[key].shape) for key, value in renamed.items()}
    network.load_state_dict(fitted, assign=True)
    return network


def _renamed(rest: str) -> str:
    part, _, kind = rest.rpartition(".")
    return f"{PARTS.get(part, part)}.{kind}"


def _sdedit_name(key: str) -> str:
    kinds = {"block": "resnets", "attn": "attentions"}
    if match := re.fullmatch(r"mid\.(block|attn)_(\d)\.(.*)", key):
        return f"mid_block.{kinds[match[1]]}.{int(match[2]) - 1}.{_renamed(match[3])}"
    if match := re.fullmatch(r"(down|up)\.(\d)\.(block|attn|\w+sample)(\.\d)?\.(.*)", key):
        side, level, kind, index, rest = match.groups()
        block = f"{side}_blocks.{level if side == 'down' else 5 - int(level)}"
        return f"{block}.{kinds.get(kind, kind + 'rs')}{index or '.0'}.{_renamed(rest)}"
    return _renamed(key)


def _adm_tensors(weights: Weights, layers: int) -> Iterator[tuple[str, Tensor]]:
    for key, value in weights.items():
        match = re.fullmatch(
            r"(input_blocks\.[1-9]\d*|output_blocks\.\d+|middle_block)\.(\d)\.(.*)", key
        )
        if not match:
            yield _renamed(key), value
            continue
        block, position, rest = match[1], int(match[2]), match[3]
        attention = rest.startswith(("norm.", "qkv.", "proj_out."))
        home = _adm_home(block, position, attention, layers)
        if rest.startswith("qkv.") and len(value) % (3 * HEAD_CHANNELS) == 0:
            by_head = value.unflatten(0, (-1, 3, HEAD_CHANNELS))  # q, k and v alternate per head
            for name, part in zip("qkv", by_head.unbind(1), strict=True):
                yield f"{home}.to_{name}{rest.removeprefix('qkv')}", part
        else:
            yield f"{home}.{_renamed(rest)}", value


def _adm_home(block: str, position: int, attention: bool, layers: int) -> str:
    """guided-diffusion numbers its layers straight through; diffusers groups them by level."""
    kind = "attentions" if attention else "resnets"
    if block == "middle_block":
        return f"mid_block.{kind}.{position // 2}"
    side, number = block.split(".")
    if side == "input_blocks":
        level, layer = divmod(int(number) - 1, layers + 1)
        return f"down_blocks.{level}." + (
            "downsamplers.0" if layer == layers else f"{kind}.{layer}"
        )
    level, layer = divmod(int(number), layers + 1)
    return f"up_blocks.{level}." + (
        "upsamplers.0" if position and not attention else f"{kind}.{layer}"
    )
