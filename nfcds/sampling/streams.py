"""Random draws that belong to an image, whichever batch or device it is in."""

import hashlib
from collections.abc import Sequence

import torch
from torch import Tensor


class Streams:
    """A generator per image of a batch, keyed by the run's seed, the image's name and a purpose."""

    def __init__(self, seed: int, names: Sequence[str], purpose: str) -> None:
        keys = (hashlib.sha256(ascii((seed, name, purpose)).encode()).digest() for name in names)
        self.generators = [torch.Generator().manual_seed(int.from_bytes(key[:8])) for key in keys]

    def normal(self, like: Tensor) -> Tensor:
        """Standard normal noise, in the real and the imaginary part alike.

        It is drawn on the CPU, so that every device gets the same, and sent without waiting.
        """
        if like.is_complex():
            return torch.view_as_complex(self.normal(torch.view_as_real(like.resolve_conj())))
        noise = torch.empty(like.shape, pin_memory=like.is_cuda)
        for image, generator in zip(noise, self.generators, strict=True):
            image.normal_(generator=generator)
        return noise.to(like.device, non_blocking=like.is_cuda).to(like.dtype)

    def poisson(self, rates: Tensor) -> Tensor:
        pairs = zip(rates.cpu(), self.generators, strict=True)
        return torch.stack([torch.poisson(*pair) for pair in pairs]).to(rates.device)
