"""`nfcds.restore`, on images in memory. It imports neither Lightning nor W&B."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

import torch
from PIL import Image
from torch import Tensor

from nfcds.api.arguments import Arguments, Where, is_override
from nfcds.config.resolving import check_all_used
from nfcds.config.spec import Spec
from nfcds.data.ranges import UNIT
from nfcds.data.rasters import Raster
from nfcds.errors import naming, require
from nfcds.execution.batching import Workload
from nfcds.execution.damaged import Damaged, for_restoring, restore_rasters
from nfcds.execution.devices import devices
from nfcds.execution.engine import Engine
from nfcds.execution.progress import Progress
from nfcds.execution.restoring import UNCHANGED
from nfcds.metrics.posterior import MAPS, Posterior

log = logging.getLogger(__name__)


def restore(
    images: Any,
    *words: Any,
    names: Sequence[str] | None = None,
    device: torch.device | str | None = None,
    progress: bool = True,
    **keywords: Any,
) -> Any:
    """Restores degraded images, and returns them in the form in which they came.

        restore(image, "sr", scale=4)
        restore(image, "task=denoise", method="ddpg", filter=NFCDS(r_thresh=40), steps=5)

    With `samples`, it returns a `Posterior` of the first sample, their mean and their deviation.

    Args:
        images: A PIL image; a NumPy array in any type and units; a float tensor (C, H, W) or
            (N, C, H, W) on the [0, 1] scale with 1 or 3 channels; or a list of these.
        words: The task, and any overrides as strings or dictionaries.
        names: They key each image's random draws, as file names do on the command line.
        device: By default, the accelerator if there is one.
        progress: Whether long work shows the time left.
        keywords: `preset`, `config_dir` and overrides. `task`, `method`, `filter`, `schedule` and
            `prior` each take an option's name, a dictionary such as `{"name": "nfcds",
            "r_thresh": 40}`, or an object. `scale`, `steps` and `sigma_y` are short for the task's
            and the schedule's. Without `sigma_y`, the noise is estimated.
    """
    spec = restoring_spec(*words, **keywords)
    where = device_for(spec, device)
    with closing(Progress("restore", 0, progress)) as bar:
        return restore_with(Engine(where, bar.advance), spec, images, names, bar)


def restoring_spec(
    *words: Any, preset: Where = None, config_dir: Where = None, **keywords: Any
) -> Spec:
    arguments = Arguments.of(
        [{"task": w} if i == 0 and _is_task(w) else w for i, w in enumerate(words)], keywords
    )
    require(not arguments.paths, f"{' '.join(arguments.paths)} is not of the form key=value")
    with arguments.plug_ins(config_dir):
        spec = (
            arguments.request("restore", preset=preset, config_dir=config_dir)
            .plus(arguments.overrides)
            .resolve()
        )
    check_all_used([spec])
    return for_restoring(spec)


def device_for(spec: Spec, asked: torch.device | str | None) -> torch.device:
    return torch.device(asked) if asked else devices(spec.trainer)[0]


def names_for(count: int, given: Sequence[str] | None) -> Sequence[str]:
    names = [str(i) for i in range(count)] if given is None else given
    require(len(names) == count, f"{len(names)} names were given for {count} images")
    return names


def _is_task(word: Any) -> bool:
    """A dictionary in first place is the task's, unless it has dotted keys or names a group."""
    if isinstance(word, dict):
        return "name" in word or not any(
            "." in k or (k in Spec.model_fields and k != "sigma_y") for k in word
        )
    return not (is_override(word) or isinstance(word, list | tuple))


def restore_with(
    engine: Engine,
    spec: Spec,
    images: Any,
    names: Sequence[str] | None = None,
    bar: Progress | None = None,
) -> Any:
    stacked = isinstance(images, Tensor) and images.ndim == 4
    several = stacked or isinstance(images, list | tuple)
    given = list(images) if several else [images]
    names = names_for(len(given), names)
    items = []
    for name, image in zip(names, given, strict=True):
        with naming(f"image {name}" if several else ""):
            items.append(_damaged(name, image, spec))
    if bar:
        bar.total = Workload.of(spec, spec.operator.scale).work(items)

    mended = restore_rasters(engine, items)
    if idle := sum(all(UNCHANGED in page["note"] for page in each.pages) for each in mended):
        log.warning("%d of %d image(s) %s.", idle, len(mended), UNCHANGED)

    def as_given(rasters: Sequence[Raster]) -> Any:
        results = list(map(_like, given, rasters, strict=True))
        return torch.stack(results) if stacked else results if several else results[0]

    samples = as_given([each.raster for each in mended])
    if spec.samples == 1:
        return samples
    return Posterior(samples, *(as_given([each.maps[name] for each in mended]) for name in MAPS))


def _damaged(name: str, image: Any, spec: Spec) -> Damaged:
    if not isinstance(image, Tensor):
        return Damaged(name, Raster.of(image), spec, spec.data.range)
    require(
        image.ndim == 3 and len(image) in (1, 3) and image.numel(),
        f"expected the shape (C, H, W) with 1 or 3 channels, not {tuple(image.shape)}",
    )
    raster = replace(Raster.of(image), axes="SYX")
    if spec.data.range != "auto":
        return Damaged(name, raster, spec, spec.data.range)
    # Noise may reach past the range, but it does not move local means out of it.
    pixels = torch.from_numpy(raster.values).float()
    h, w = (-(-side // 8) for side in image.shape[1:])
    means = torch.nn.functional.adaptive_avg_pool2d(pixels, (h, w))
    margin = 0.1 + float(pixels.diff().abs().median().nan_to_num().clamp(max=1))
    require(
        image.is_floating_point() and means.min() >= -margin and means.max() <= 1 + margin,
        f"expected a tensor of floats in the range [0, 1], not {image.dtype} from "
        f"{pixels.min():.3g} to {pixels.max():.3g}; data.range names another",
    )
    return Damaged(name, raster, spec, UNIT)


def _like(image: Any, restored: Raster) -> Any:
    if isinstance(image, Tensor):
        return torch.from_numpy(restored.values).to(image)
    return restored.to_image() if isinstance(image, Image.Image) else restored.values
