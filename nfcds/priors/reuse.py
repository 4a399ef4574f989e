"""A U-Net that can skip its deep levels, given their output from an earlier call.

This is DeepCache (Ma et al., arXiv:2312.00858). It suits NFCDS: the deep levels see mostly low
frequencies, which filtered noise leaves alone.
"""

from typing import Any

from torch import Tensor, nn


class Reusing(nn.Module):
    """Takes over a diffusers `UNet2DModel`. Returns its output, and that of its deep levels."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        # Cutting before the last upsampler leaves a quarter as much to keep.
        self.network, block = network, network.up_blocks[-2]
        (self.upsampler,), block.upsamplers = block.upsamplers, None

    @staticmethod
    def suits(network: Any) -> bool:
        config = network.config
        plain = config.time_embedding_type == "positional" and not config.center_input_sample
        skipping = any("Skip" in name for name in config.down_block_types + config.up_block_types)
        return plain and not skipping and bool(network.mid_block) and len(network.up_blocks) > 1

    def forward(self, x: Tensor, t: Tensor, deep: Tensor | None = None) -> tuple[Tensor, Tensor]:
        net = self.network
        time = net.time_embedding(net.time_proj(t.expand(len(x))).to(x.dtype))
        skips = [x := net.conv_in(x)]
        for block in net.down_blocks if deep is None else net.down_blocks[:1]:
            x, more = block(x, time)
            skips += more
        if deep is None:
            deep = net.mid_block(x, time)
            for block in net.up_blocks[:-1]:
                deep = block(deep, tuple(skips.pop() for _ in block.resnets)[::-1], time)

        timed, last = hasattr(self.upsampler, "time_emb_proj"), net.up_blocks[-1]
        x = self.upsampler(deep, time) if timed else self.upsampler(deep)
        x = last(x, tuple(skips[: len(last.resnets)]), time)
        return net.conv_out(net.conv_act(net.conv_norm_out(x))), deep
