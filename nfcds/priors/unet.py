"""Pretrained U-Nets, through diffusers."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

import torch
from torch import Tensor, nn

from nfcds.digests import file_digest
from nfcds.errors import UserError, first_line, require
from nfcds.priors import checkpoints
from nfcds.priors.acceleration import accelerate
from nfcds.priors.base import Prior
from nfcds.priors.compiling import Compiled
from nfcds.priors.pipelines import WEIGHTS, alpha_bar_of, find_pipeline
from nfcds.priors.reuse import Reusing

CHECKPOINTS = (".ckpt", ".pt", ".pth", ".safetensors")


def auto_precision(device: torch.device) -> str:
    return "float16" if device.type == "cuda" else "float32"


class UNetPrior(Prior):
    """An unconditional U-Net: a diffusers folder or hub repository, or a checkpoint file.

    Without a scheduler's config beside it, the network is taken to predict ε under the linear β.

    Args:
        accelerate: Whether to rewrite the network into an equal, cheaper one, which can also
            reuse its deep features.
        precision: Of the network alone. `auto` is float16 on CUDA, and float32 elsewhere or while a
            method asks for gradients, which float16 could lose to underflow.
        compile: Whether to run it through `torch.compile`, with CUDA graphs on a GPU.
        source: A hub id, a diffusers folder or a checkpoint file.
        revision: Pins a hub id.
    """

    continuous = any_size = True
    passing_state: ClassVar[Any] = (*Prior.passing_state, "auto_precision", "_compiled")

    def __init__(
        self,
        source: str,
        revision: str | None = None,
        accelerate: bool = True,
        precision: Literal["auto", "float32", "float16", "bfloat16"] = "auto",
        compile: bool = False,
    ) -> None:
        super().__init__()
        self.source, self.accelerate = source, accelerate
        self.precision, self.compiled, self.dtype = precision, compile, torch.float32
        self.auto_precision: str | None = None  # what a run has settled `auto` to mean
        self.network: nn.Module | None = None
        self._compiled: Compiled | None = None
        self._device: torch.device | None = None
        self.scheduler: dict[str, Any] = {}

        self.weights = Path(source).expanduser()
        self.single_file = self.weights.is_file()
        if self.single_file:
            require(
                self.weights.name not in WEIGHTS, f"prior.source should be the folder of {source}"
            )
            self.size, self.revision = checkpoints.SIZE, file_digest(self.weights)
        else:
            require(self.weights.suffix not in CHECKPOINTS, f"prior.source: no such file: {source}")
            found = find_pipeline(source, revision)
            self.weights, self.size, self.channels = found.weights, found.size, found.channels
            self.scheduler, self.revision = found.scheduler, found.revision

    def __getstate__(self) -> dict[str, Any]:
        """A copy loads the network for itself, since packed weights cannot be pickled."""
        unloaded = dict.fromkeys(["network", "_compiled", "_device"])
        return super().__getstate__() | unloaded | {"_modules": {}}

    @cached_property
    def alpha_bar(self) -> Tensor:
        return alpha_bar_of(self.source, self.scheduler)

    def prepare(self, device: torch.device) -> None:
        if device != self._device:
            self._set_up(device, self._dtype_for(device, gradients=False))

    def _dtype_for(self, device: torch.device, gradients: bool) -> torch.dtype:
        auto = "float32" if gradients else self.auto_precision or auto_precision(device)
        return getattr(torch, self.precision.replace("auto", auto))

    def _set_up(self, device: torch.device, dtype: torch.dtype) -> None:
        self.network = (
            checkpoints.load_checkpoint(self.weights) if self.single_file else self._load()
        )
        super().prepare(device)
        if self.accelerate:
            accelerate(self.network, device, final=dtype == torch.float32 and not self.compiled)
            self.network = Reusing(self.network) if Reusing.suits(self.network) else self.network
        self.to(dtype)
        if self.compiled:  # Winograd's loops, which only a CPU gets, are unrolled for one shape
            self._compiled = Compiled(self.network, self.accelerate and device.type == "cpu")
        self._device, self.dtype = device, dtype

    def predict(self, x: Tensor, t: int) -> Tensor:
        return self.predict_reusing(x, t, None)[0]

    def predict_reusing(
        self, x: Tensor, t: int, deep: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        assert self.network is not None, "call prepare() first"
        if (dtype := self._dtype_for(x.device, x.requires_grad)) != self.dtype:
            self._set_up(x.device, dtype)
        layout = torch.channels_last if self.accelerate else torch.preserve_format
        # Filled on the device, since a copy from the host would wait for all queued work.
        fitted, number = getattr(t, "requires_grad", False), torch.as_tensor(t).item()
        time = (
            torch.as_tensor(t).to(x.device) if fitted else torch.full((), number, device=x.device)
        )
        inputs = x.to(self.dtype, memory_format=layout), time
        network = self._compiled or self.network
        # Both are copied, since a CUDA graph's next replay overwrites them.
        if isinstance(self.network, Reusing):
            out, deep = network(*inputs, deep)
            deep = deep.clone()
        else:
            out = network(*inputs).sample
        out = out[:, : self.channels].to(x.dtype, copy=True)  # the rest is a learned variance
        return self._as_noise(out, x, t), deep

    def _as_noise(self, out: Tensor, x: Tensor, t: int) -> Tensor:
        alpha_bar = self.alpha_bar_at(t)
        a, b = alpha_bar**0.5, (1 - alpha_bar) ** 0.5
        match self.scheduler.get("prediction_type"):
            case "v_prediction":
                return a * out + b * x
            case "sample":
                return (x - a * out) / b
        return out

    def _load(self) -> nn.Module:
        from diffusers import UNet2DModel
        from diffusers.utils import logging

        logging.set_verbosity(logging.CRITICAL)
        logging.disable_progress_bar()
        try:
            network, report = UNet2DModel.from_pretrained(
                self.weights.parent,
                use_safetensors=".safetensors" in self.weights.name,
                variant="fp16" if ".fp16" in self.weights.name else None,
                output_loading_info=True,
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise UserError(
                f"cannot load {self.weights}; if it is damaged, delete it and fetch it again "
                f"({first_line(error)})"
            ) from None
        odd = [*report["missing_keys"], *report["unexpected_keys"]]
        require(not odd, f"the weights of {self.source} do not fit its config.json: {odd[:3]}")
        return network
