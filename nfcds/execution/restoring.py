"""Restoring people's pictures, whose noise may be unknown."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

import torch
from torch import Tensor

from nfcds.config.priors import find_prior
from nfcds.config.resolving import MAX_SIGMA_Y, resolve
from nfcds.config.spec import Spec
from nfcds.data.jpeg import Coding
from nfcds.data.noise import Noise, estimate_noise
from nfcds.data.noise_reader import filled
from nfcds.data.pictures import Photo
from nfcds.errors import require
from nfcds.execution.engine import Engine
from nfcds.execution.problems import grey_channels, observed, with_colour_noise
from nfcds.execution.solving import solve
from nfcds.metrics.posterior import Posterior, summarised
from nfcds.operators.identity import Identity
from nfcds.operators.jpeg import JPEG
from nfcds.sampling.streams import Streams

LEFT_OVER = 0.5  # the white noise that stands for a denoised picture's errors, over the noise's σ_y
UNREACHED = "the preset was fitted for another noise level, so the built-in values ran"
UNCHANGED = "unchanged: no noise was found; task.sigma_y=0.05, say, forces denoising"


@dataclass(frozen=True)
class RestoredPhoto:
    """Attributes:
    posterior: Pixels on the [0, 1] scale.
    spec: The one that ran.
    noise: What the photo's noise was taken to be, as `Noise.record` gives it.
    note: What the user should know about this photo, if anything.
    calls: Of the prior, as they were counted.
    """

    posterior: Posterior
    spec: Spec
    noise: dict[str, Any]
    note: str = ""
    calls: int = 0


def restore_photos(
    engine: Engine,
    spec: Spec,
    photos: Sequence[Photo],
    names: Sequence[str],
    known: Sequence[Mapping[str, Any] | None] = (),
) -> list[RestoredPhoto]:
    """Where a photo's noise is `known` from an earlier run, it is not estimated again."""
    alike = defaultdict(list)
    for i, (photo, record) in enumerate(zip(photos, known or [None] * len(photos), strict=True)):
        grey = spec.operator.keeps_grey and photo.colourless
        noise = Noise.from_record(record) if record else noise_of(spec, photo)
        coding = photo.coding if reads_tables(spec) else None
        alike[noise, grey, coding, photo.pixels.shape].append(i)

    results = {}
    for (noise, grey, coding, _), members in alike.items():
        own, before = with_own_tables(spec, coding), find_prior(spec.prior).calls
        batch = [photos[i] for i in members], [names[i] for i in members]
        first, used, note = _restore(engine, own, *batch, noise, grey)
        others = (_restore(engine, own, *batch, noise, grey, k)[0] for k in range(1, spec.samples))
        found = summarised(chain([first], others))
        note = "; ".join(filter(None, [note, UNREACHED * used.unreached]))
        calls = find_prior(spec.prior).calls - before
        for i, *parts in zip(members, *found, strict=True):
            results[i] = RestoredPhoto(Posterior(*parts), used, noise.record, note, calls)
    return [results[i] for i in range(len(photos))]


def reads_tables(spec: Spec) -> bool:
    """Whether each JPEG file says how it was compressed, since the user has not."""
    ours = isinstance(spec.operator, JPEG) and spec.task.instance is None
    return ours and not {"task.quality", "task.tables"} & set(spec.asked)


def with_own_tables(spec: Spec, coding: Coding | None) -> Spec:
    if not reads_tables(spec):
        return spec
    require(coding, "it is no grey or YCbCr JPEG file as it was stored, so give task.quality")
    assert coding
    return spec.changed({f"task.{name}": value for name, value in asdict(coding).items()})


def noise_of(spec: Spec, photo: Photo) -> Noise:
    """As given, or else as estimated from the photo."""
    if not (spec.estimates_noise and spec.operator.shows_noise):
        return Noise(spec.sigma_y)
    pixels, least = photo.pixels.cpu(), spec.operator.least_noise
    noise = estimate_noise(pixels, spec.operator.observed(pixels))
    return noise if noise.sigma_y >= least else Noise(least)


def _restore(
    engine: Engine,
    spec: Spec,
    photos: Sequence[Photo],
    names: Sequence[str],
    noise: Noise,
    grey: bool,
    draw: int = 0,
) -> tuple[Tensor, Spec, str]:
    """One sample of each photo, the spec that ran and a note."""
    pixels = torch.stack([photo.pixels for photo in photos])
    denoising, sigma_y, note = isinstance(spec.operator, Identity), noise.sigma_y, ""
    if denoising and spec.estimates_noise and not sigma_y:
        return pixels, spec.at(0.0), UNCHANGED

    if noise.bands and spec.calls:
        note = f"coloured noise, up to {noise.peak:g} in a band"
        denoiser = spec if denoising else resolve({"task": "denoise", "schedule": "one_pass"})
        used = denoiser.at(min(MAX_SIGMA_Y, noise.peak))
        _remove_coloured(engine, spec, used, pixels, names, noise)
        if denoising:
            return _finished(pixels, grey), used, note
        sigma_y = max(float(f"{LEFT_OVER * sigma_y:.2g}"), spec.operator.least_noise)
        note += ", removed first with one of the calls"

    copies = grey_channels(spec) if grey else 1
    used = spec.at(min(MAX_SIGMA_Y, sigma_y * math.sqrt(copies)))
    pixels = pixels[:, :copies] if grey else pixels
    return _finished(_sample(engine, spec, used, pixels, names, copies > 1, draw), grey), used, note


def _remove_coloured(
    engine: Engine, spec: Spec, denoiser: Spec, pixels: Tensor, names: Sequence[str], noise: Noise
) -> None:
    """In place. The prior knows only white noise, so it removes too much, and some is put back."""
    for photo in pixels:
        photo.copy_(filled(photo.cpu(), spec.operator.observed(photo)))
    smoothed = _sample(engine, spec, denoiser, pixels.clone(), names)
    for photo, smooth in zip(pixels, smoothed, strict=True):
        photo -= noise.part_of(photo.cpu() - smooth.cpu()).to(photo)


def _sample(
    engine: Engine,
    spec: Spec,
    used: Spec,
    pixels: Tensor,
    names: Sequence[str],
    copied: bool = False,
    draw: int = 0,
) -> Tensor:
    """The recipe of `used` with the prior of `spec`, for white noise. `pixels` is used up.

    If they are `copied`, their channels are one grey picture's.
    """
    prior, scale = engine.prior(spec), used.operator.scale
    y, (h, w) = pixels.to(engine.device).mul_(2).sub_(1), pixels.shape[-2:]
    if copied and used.sigma_y:
        with_colour_noise(y, 2 * used.sigma_y, Streams(spec.seed, names, "measurement"))
    with engine.metered(prior):
        restored = solve(used, prior, observed(used, y), names, draw=draw)
    return restored[..., : h * scale, : w * scale]


def _finished(pixels: Tensor, grey: bool) -> Tensor:
    return (pixels.mean(1, keepdim=True) if grey else pixels).clamp_(0, 1).expand(-1, 3, -1, -1)
