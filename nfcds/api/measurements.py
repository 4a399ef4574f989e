"""`nfcds.solve`, on a raw measurement. It imports neither Lightning nor W&B."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

import numpy as np
import torch
from pydantic import NonNegativeFloat
from torch import Tensor

from nfcds.api.images import device_for, names_for, restoring_spec
from nfcds.config.priors import find_prior
from nfcds.config.spec import Spec
from nfcds.config.values import checked
from nfcds.errors import UserError, first_line, require
from nfcds.execution import solving
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.problems import from_raw
from nfcds.execution.progress import Progress
from nfcds.metrics.posterior import Posterior, summarised
from nfcds.operators.adapters import Function, check_operator, posed
from nfcds.operators.base import Operator, Shape
from nfcds.operators.physics import adapted


def solve(
    y: Tensor | np.ndarray,
    operator: Any,
    *words: Any,
    sigma_y: float = 0.0,
    shape: Sequence[int] | None = None,
    names: Sequence[str] | None = None,
    device: torch.device | str | None = None,
    progress: bool = True,
    **keywords: Any,
) -> Any:
    """Finds the images x, on the [0, 1] scale and unclipped, behind y = operator(x) + σ_y·n.

        solve(y, MyLinear(), sigma_y=0.01, shape=(3, 64, 64))
        solve(y, deepinv.physics.MRI(mask), sigma_y=0.01, method="daps", samples=8).std

    With `samples`, it returns a `Posterior` of the first sample, their mean and their deviation.

    Args:
        y: Real or complex, of any shape, with or without a first axis for the batch.
        operator: An `Operator`, a physics of deepinv's, a function of (N, C, H, W), or a task.
        words: Overrides, as strings or dictionaries. So are any further keywords.
        sigma_y: The noise's deviation in y's own units, in the real and the imaginary part alike.
            By default there is none.
        shape: One image's (C, H, W). By default the operator's own, y's, or the prior's.
        names: They key each image's random draws.
    """
    given = torch.as_tensor(y).detach()
    require(given.is_floating_point() or given.is_complex(), f"y holds {given.dtype}, not floats")
    require(given.numel() and given.isfinite().all(), "y is empty, or holds NaN or infinity")
    spec = restoring_spec(*words, task=_as_task(operator), **keywords)
    overridden = 0.0 if spec.estimates_noise else spec.sigma_y
    level = checked("sigma_y", sigma_y, NonNegativeFloat) or overridden
    where = device_for(spec, device)
    batch = given.to(torch.complex64 if given.is_complex() else torch.float32).to(where)
    shape, batched = _fitting_shape(spec, batch, shape)
    batch = batch if batched else batch[None]
    names = names_for(len(batch), names)
    spec, problem, finished = from_raw(spec, batch, level, shape, names)

    def sample(_: object) -> list[Posterior]:
        with engine.metered(prior := engine.prior(spec)):
            draw = partial(solving.solve, spec, prior, problem, names, None)
            return [summarised(finished(draw(k)) for k in range(spec.samples))]

    workload = Workload.of(spec)
    work = len(batch) * workload.calls * workload.tiles_of_a_page(shape[1:])
    with closing(Progress("solve", work, progress)) as bar:
        engine = Engine(where, bar.advance)
        # An operator may hold something for each image, so only the network's batch can shrink.
        (found,) = engine.within_memory(sample, [problem])

    def like_y(images: Tensor) -> Any:
        images = (images if batched else images[0]).to(given.device).contiguous()
        return images if isinstance(y, Tensor) else images.numpy()

    return Posterior(*map(like_y, found)) if spec.samples > 1 else like_y(found.sample)


def _as_task(operator: Any) -> Any:
    known = inspect.isclass(operator) or isinstance(adapted(operator), Operator)
    return Function(operator) if callable(operator) and not known else operator


def _fitting_shape(spec: Spec, y: Tensor, given: Any) -> tuple[Shape, bool]:
    """The first likely shape whose measurement is like y, and whether y is a batch of them."""
    require(given is None or len(given) == 3, f"shape must be (C, H, W), not {given}")
    reason = ""
    for shape, count in _likely(spec, y, given):
        blank = torch.zeros(count or 1, *shape, device=y.device)
        try:
            measured = posed(spec.operator, blank)(blank)
        except (RuntimeError, ValueError, IndexError) as error:
            reason = reason or f"fails ({first_line(error)})"
            continue
        if (measured if count else measured[0]).shape == y.shape:
            check_operator(spec.operator, blank)
            require(measured.is_complex() or not y.is_complex(), "y is complex, and A(x) is not")
            return shape, bool(count)
        reason = reason or f"gives {tuple(measured.shape[1:])} for each of {shape}"
    raise UserError(
        f"y is {tuple(y.shape)}, but the operator {reason}: give the image's shape=(C, H, W)"
    )


def _likely(spec: Spec, y: Tensor, given: Any) -> Iterator[tuple[Shape, int]]:
    """Shapes, each with the length of the batch, or 0 if y would be a lone measurement."""
    operator, prior = spec.operator, find_prior(spec.prior)
    for batch, count in ((y, len(y) if y.ndim > 1 else None), (y[None], 0)):
        shapes = [given] if given else []
        if not given:
            with suppress(RuntimeError, ValueError, IndexError):
                shapes += filter(None, [operator.shape_behind(batch)])
            sides = [side * operator.scale for side in batch.shape[2:]]
            sizes = [*([sides] if len(sides) == 2 else []), [prior.size] * 2]
            counts = dict.fromkeys([prior.channels, 1, 2, 3])
            shapes += [(channels, *size) for size in sizes for channels in counts]
        yield from ((tuple(shape), count) for shape in shapes if count is not None)
