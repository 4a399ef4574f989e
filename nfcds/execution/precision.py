"""The one precision in which a run's network works."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import torch

from nfcds.config.run_settings import FULL_PRECISION
from nfcds.config.spec import Spec


def network_precision(spec: Spec, auto: str) -> str:
    """A method that takes gradients keeps to float32, since float16 could lose them."""
    asked = spec.prior.values.get("precision", "float32")
    if asked != "auto":
        return str(asked)
    return "float32" if spec.sampler.method.needs_gradient else auto


def precision_label(spec: Spec, auto: str) -> str:
    own, lightnings = network_precision(spec, auto), spec.values["trainer.precision"]
    return own if lightnings == FULL_PRECISION else f"{own} under Lightning's {lightnings}"


@contextmanager
def true_float32() -> Iterator[None]:
    """By default cuDNN rounds the float32 inputs of a convolution to ten bits, as TF32."""
    backends: list[Any] = [torch.backends.cudnn, torch.backends.cuda.matmul]
    with ExitStack() as stack:
        for backend in backends:
            with suppress(RuntimeError):  # the caller has chosen per operator, by `fp32_precision`
                if backend.allow_tf32:
                    backend.allow_tf32 = False
                    stack.callback(setattr, backend, "allow_tf32", True)
        yield
