"""Rewrites that make a frozen network cheaper without changing what it computes."""

import torch
from torch import nn

from nfcds.priors.winograd import WinogradConv


def accelerate(network: nn.Module, device: torch.device) -> None:
    network.to(memory_format=torch.channels_last)
    if device.type != "cpu":
        return
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Conv2d) and _suits_winograd(child):
                setattr(parent, name, WinogradConv(child))


def _suits_winograd(conv: nn.Conv2d) -> bool:
    geometry = (conv.kernel_size, conv.stride, conv.padding) == ((3, 3), (1, 1), (1, 1))
    return geometry and min(conv.in_channels, conv.out_channels) >= 64
