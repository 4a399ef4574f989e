"""Gradient descent on a spec's settings, through the sampling loop."""

import math
import random
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from nfcds.config.overrides import Overrides
from nfcds.config.spec import Spec
from nfcds.data.datasets import Source
from nfcds.errors import DivergedError, UserError, first_line, require
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.problems import degrade, observed
from nfcds.metrics.scores import SCORES
from nfcds.operators.identity import Nothing
from nfcds.sampling.state import Problem
from nfcds.sampling.streams import Streams
from nfcds.tuning.variables import Variable, point_of, variables

KEPT_PIXELS = 36 * 32**2  # through the network, above which its activations are made again
SMOOTHING = 0.002  # the price of a curve's squared second differences
SAVE_SECONDS = 20
MOST_FAILURES = 5  # in a row
CACHED_PIXELS = 64_000_000


def crop_side(spec: Spec, sources: Sequence[Source]) -> int:
    """Of the squares that are fitted on: a multiple of the scale that every image has room for."""
    side = min(spec.fit.crop or Workload.of(spec).prior.size, *(min(s.size) for s in sources))
    require(side >= spec.operator.scale, f"crops of {side} pixels are too small for this scale")
    return side - side % spec.operator.scale


def descent_work(spec: Spec, sources: Sequence[Source], done: int) -> int:
    """What is left after `done` iterations, in forward calls on one tile."""
    side = crop_side(spec, sources)
    return (
        (spec.fit.iterations - done)
        * spec.fit.batch
        * spec.calls
        * Workload.of(spec).tiles_of_a_page((side, side))
    )


class Descent:
    """Each iteration's images and noise follow from its number, so it can stop and go on."""

    def __init__(self, engine: Engine, spec: Spec, sources: Sequence[Source]) -> None:
        self.engine, self.spec, self.sources = engine, spec, sources
        self.side, self.variables = crop_side(spec, sources), variables(spec)
        self.history: list[dict[str, float]] = []
        offsets = [offset for variable in self.variables for offset in variable.offsets]
        self.optimiser = torch.optim.Adam(offsets, betas=(0.85, 0.98))
        largest = max(math.prod(source.size) for source in sources)
        self._read = lru_cache(max(1, CACHED_PIXELS // 12 // largest))(self._pixels)

    def run(self, state: Any, save: Callable[[Any], None]) -> Overrides:
        """Goes on from a `state` that it gave to `save`, if any, and returns the fitted values."""
        if state:
            self._load(state)
        saved, failures, fit = time.monotonic(), 0, self.spec.fit
        while (done := len(self.history)) < fit.iterations:
            (scores,) = self.engine.within_memory(lambda one: [self.gradients(one[0])], [done])
            failures = 0 if scores else failures + 1
            if failures == MOST_FAILURES:
                raise DivergedError("the gradients were not finite; lower fit.rate")
            if scores:
                self._move(fit.rate * (1 + math.cos(math.pi * done / fit.iterations)) / 2)
            self.history.append(scores)
            if time.monotonic() - saved > SAVE_SECONDS or done + 1 == fit.iterations:
                save(self._state())
                saved = time.monotonic()
        return point_of([variable for variable in self.variables if variable.offsets[0].any()])

    def gradients(self, iteration: int) -> dict[str, float]:
        """Leaves them on the variables. Returns the batch's scores, or none if it diverged."""
        spec, prior, scorer = self.spec, self.engine.prior(self.spec), self.engine.scorer(self.spec)
        names = [f"fit {iteration} {i}" for i in range(spec.fit.batch)]
        clean, problem = self._batch(iteration, names)
        tiles = Workload.of(spec).tiles_of_a_page((self.side, self.side))
        pixels = len(names) * spec.calls * tiles * prior.size**2
        self.optimiser.zero_grad()
        prior.recomputes = pixels > KEPT_PIXELS
        # Only the plain kernel of attention has a second derivative.
        guided = spec.sampler.method.needs_gradient
        attention = sdpa_kernel(SDPBackend.MATH) if guided else nullcontext()
        try:
            with torch.enable_grad(), attention, self.engine.metered(prior):
                sampler = spec.sampler_with({each.key: each.argument for each in self.variables})
                *_, last = sampler.states(prior, problem, Streams(spec.seed, names, "sampling"))
                restored = ((last.x[..., : self.side, : self.side] + 1) / 2).clamp(0, 1)
                used = ["psnr", *(["lpips"] if spec.metrics.lpips != "none" else [])]
                scores = {s: SCORES[s].measure(scorer, restored, clean).mean() for s in used}
                loss = scores.get("lpips", 0) - spec.fit.balance * scores["psnr"]
                if loss.requires_grad:
                    loss.backward()
                for each in self.variables:
                    if each.kind == "curves" and each.offsets[0].grad is not None:
                        (SMOOTHING * each.roughness).backward()
        finally:
            prior.recomputes = False
        size = torch.nn.utils.clip_grad_norm_(self.optimiser.param_groups[0]["params"], 0.05)
        finite = size.isfinite() and loss.isfinite()
        return {name: score.item() for name, score in scores.items()} if finite else {}

    def idle(self) -> list[str]:
        """The settings that the last gradient did not reach."""
        grads = {each.key: each.offsets[0].grad for each in self.variables}
        return [key for key, grad in grads.items() if grad is None]

    def _move(self, rate: float) -> None:
        """A setting that would leave its range stays where it is."""
        before = [[offset.detach().clone() for offset in each.offsets] for each in self.variables]
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.step()
        for variable, offsets in zip(self.variables, before, strict=True):
            if variable.kind != "curves" and not self._is_valid(variable):
                for offset, old in zip(variable.offsets, offsets, strict=True):
                    offset.data.copy_(old)

    def _is_valid(self, variable: Variable) -> bool:
        with suppress(UserError):
            return bool(self.spec.changed({variable.key: variable.value}))
        return False

    def _batch(self, iteration: int, names: Sequence[str]) -> tuple[Tensor, Problem]:
        """Random crops, more from larger images. Simulated measurements get noise and flips."""
        spec, scale, side = self.spec, self.spec.operator.scale, self.side
        draws = random.Random(f"{spec.seed} {iteration}")
        clean, measured, sides = [], [], [min(source.size) for source in self.sources]
        for _ in names:
            (index,) = draws.choices(range(len(self.sources)), sides)
            image, partner = self._read(index)
            y, x = (draws.randint(0, (length - side) // scale) for length in image.shape[1:])
            crop = image[:, y * scale : y * scale + side, x * scale : x * scale + side]
            clean.append(crop.flip(-1) if partner is None and draws.random() < 0.5 else crop)
            if partner is not None:
                measured.append(partner[:, y : y + side // scale, x : x + side // scale])
        references = torch.stack(clean).to(self.engine.device)
        if not measured:
            return references, degrade(spec, references, names)
        return references, observed(spec, 2 * torch.stack(measured).to(references) - 1)

    def _pixels(self, index: int) -> tuple[Tensor, Tensor | None]:
        source = self.sources[index]
        return source.read().pixels, source.read_partner().pixels if source.partner else None

    def _state(self) -> dict[str, Any]:
        offsets = self.optimiser.param_groups[0]["params"]
        moments = [{k: v.tolist() for k, v in self.optimiser.state[o].items()} for o in offsets]
        return {
            "offsets": [o.tolist() for o in offsets],
            "moments": moments,
            "history": self.history,
        }

    def _load(self, state: Any) -> None:
        self.history = list(state["history"])
        offsets = self.optimiser.param_groups[0]["params"]
        for offset, values, moments in zip(
            offsets, state["offsets"], state["moments"], strict=True
        ):
            offset.data.copy_(torch.tensor(values))
            self.optimiser.state[offset] = {k: torch.tensor(v) for k, v in moments.items()}


def check_fittable(spec: Spec, sources: Sequence[Source]) -> None:
    """Refuses a fit that could move nothing, after one iteration on the Gaussian prior."""
    require(
        spec.calls and not isinstance(spec.operator, Nothing),
        f"{spec.task_label} {spec.label} has nothing to fit",
    )
    require(not spec.estimates_noise, "a fit is for one noise level: give task.sigma_y")
    require(spec.samples == 1, "a fit is for one sample: leave out samples")
    side = {"fit.crop": crop_side(spec, sources), "fit.batch": 1}
    probe = spec.changed({"prior": "gaussian", "metrics.lpips": "none"} | side)
    require(variables(probe), "every setting that could be fitted is fixed")
    descent = Descent(Engine(torch.device("cpu")), probe, sources[:1])
    try:
        descent.gradients(0)
    except RuntimeError as error:
        hint = "; a method must take its gradients with prediction.gradient"
        raise UserError(
            f"a fit cannot pass through {spec.task_label} {spec.label}"
            f"{hint * spec.sampler.method.needs_gradient} ({first_line(error)})"
        ) from None
    idle = descent.idle()
    require(
        not idle or not (spec.fit.settings or len(idle) == len(descent.variables)),
        f"no gradient reaches {', '.join(idle)} in {spec.label}; `nfcds sweep` can search it",
    )
