"""Rewrites that make a frozen network cheaper without changing what it computes."""

from typing import Any, TypeGuard

import torch
from torch import nn

from nfcds.priors.products import Pointwise
from nfcds.priors.winograd import WinogradConv

# After nearest-neighbour doubling, three taps read only two distinct pixels. These are the sums of
# taps that each output phase sees, in the order of a transposed convolution's kernel.
MERGED_TAPS = [[0, 0, 1], [0, 1, 1], [1, 1, 0], [1, 0, 0]]


def accelerate(network: nn.Module, device: torch.device, final: bool = False) -> None:
    """Call it in float32. If that is `final`, and it will not be compiled, a CPU packs it."""
    from diffusers.models.attention_processor import Attention
    from diffusers.models.upsampling import Upsample2D

    on_cpu = device.type == "cpu"
    packed = on_cpu and final and torch.backends.mkldnn.is_available()
    attentions = [each for each in network.modules() if isinstance(each, Attention)]
    for attention in attentions:
        if attention.heads == 1 and attention.inner_dim == attention.query_dim:
            fold_projections(attention)
    attending = {part for each in attentions for part in each.modules()}
    for parent in list(network.modules()):
        if isinstance(parent, Upsample2D) and parent.use_conv:
            conv, parent.interpolate = parent.conv, False
            parent.conv = WinogradConv(conv, True, packed) if on_cpu else transposed(conv)
        for name, child in parent.named_children():
            if on_cpu and isinstance(child, nn.Conv2d) and _suits_winograd(child):
                setattr(parent, name, WinogradConv(child, packed=packed))
            elif packed and _is_pointwise(child, child in attending):
                setattr(parent, name, Pointwise(child))
    network.to(memory_format=torch.channels_last)


def transposed(conv: nn.Conv2d) -> nn.Module:
    """Nearest-neighbour doubling and then `conv`, with 4/9 of the multiplications."""
    taps = torch.tensor(MERGED_TAPS).to(conv.weight)
    weight = torch.einsum("ai,ocij,bj->coab", taps, conv.weight, taps)
    fused = nn.ConvTranspose2d(conv.in_channels, conv.out_channels, 4, 2, 1, device="meta")
    fused.weight, fused.bias = nn.Parameter(weight, requires_grad=False), conv.bias
    return fused


@torch.no_grad()
def fold_projections(attention: Any) -> None:
    """One head needs two projections, not four: the keys' joins the queries', and the values'
    joins the output's. The keys' bias moves all of a query's scores alike, which softmax ignores.
    """
    query, key, value, out = attention.to_q, attention.to_k, attention.to_v, attention.to_out[0]
    query.bias.copy_(key.weight.T @ query.bias)
    query.weight.copy_(key.weight.T @ query.weight)
    out.bias.add_(out.weight @ value.bias)
    out.weight.copy_(out.weight @ value.weight)
    attention.to_k = attention.to_v = nn.Identity()


def _is_pointwise(layer: nn.Module, attending: bool) -> TypeGuard[nn.Linear | nn.Conv2d]:
    """The linear layers outside attention see only the timestep."""
    if isinstance(layer, nn.Conv2d):
        return (layer.kernel_size, layer.stride, layer.padding) == ((1, 1), (1, 1), (0, 0))
    return attending and isinstance(layer, nn.Linear)


def _suits_winograd(conv: nn.Conv2d) -> bool:
    geometry = (conv.kernel_size, conv.stride, conv.padding) == ((3, 3), (1, 1), (1, 1))
    return geometry and min(conv.in_channels, conv.out_channels) >= 64
