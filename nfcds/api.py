"""`nfcds.restore`: the Python call. It imports neither Hydra, Lightning nor W&B."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any

import torch
from PIL import Image
from torch import Tensor

from nfcds.data.pictures import Photo
from nfcds.errors import require
from nfcds.priors.base import Prior
from nfcds.recipes.components import Section
from nfcds.recipes.recipe import build, fill, name_of
from nfcds.recipes.restoring import restore_photos
from nfcds.reports.progress import Progress
from nfcds.sampling.method import Method

Choice = str | Mapping[str, Any] | object


def restore(
    images: Any,
    task: Choice = "sr",
    *,
    sigma_y: float | str | None = None,
    scale: int | None = None,
    method: Choice = "dd_nrlg",
    filter: Choice = "auto",
    schedule: Choice = "fast",
    steps: int | None = None,
    prior: Choice = "cifar10",
    seed: int = 0,
    names: Sequence[str] | None = None,
    device: torch.device | str | None = None,
    batch_size: int | None = None,
    progress: bool = True,
) -> Any:
    """Restores degraded images, and returns them in the form in which they came.

    `task`, `method`, `filter`, `schedule` and `prior` each take an option's name, a dictionary
    such as `{"name": "nfcds", "r_thresh": 40}`, or an object such as `NFCDS(r_thresh=40)`.

    Args:
        images: A PIL image, a float tensor (C, H, W) or (N, C, H, W) on the [0, 1] scale with 1
            or 3 channels, or a list of these.
        sigma_y: The noise's deviation on the [0, 1] scale; by default it is estimated.
        scale: Short for the task's `scale`.
        steps: Short for the schedule's `steps`.
        names: They key each image's random draws, as file names do on the command line.
        device: By default, the accelerator if there is one.
        progress: Whether long work shows the time left.
    """
    choices = {"prior": prior, "task": task, "method": method, "filter": filter}
    given = {g: _section(g, choice) for g, choice in (choices | {"schedule": schedule}).items()}
    short = [("task", "sigma_y", sigma_y), ("task", "scale", scale), ("schedule", "steps", steps)]
    for group, key, value in short:
        given[group] |= {} if value is None else {key: value}
    given["task"].setdefault("sigma_y", "auto")
    if filter == "auto" and isinstance(method, Method):
        given["filter"]["name"] = method.default_filter
    recipe = fill(given)
    require(not recipe.unused, next(iter(recipe.unused.values()), ""))

    stacked = isinstance(images, Tensor) and images.ndim == 4
    several = stacked or isinstance(images, list | tuple)
    items = list(images) if several else [images]
    photos = [_photo(item) for item in items]
    names = [str(i) for i in range(len(items))] if names is None else names
    require(len(names) == len(items), f"{len(names)} names were given for {len(items)} images")

    where = torch.device(device or torch.accelerator.current_accelerator(True) or "cpu")
    if isinstance(prior, Prior):
        loaded = prior
        loaded.prepare(where)
    else:
        loaded = _prior(tuple(recipe.sections["prior"].items()), where)
    loaded.batch_size = batch_size or loaded.best_batch_size(where)

    results: list[Any] = []
    sizes = ([side * recipe.operator.scale for side in p.pixels.shape[1:]] for p in photos)
    work = sum(loaded.tiles(*size) for size in sizes) * recipe.calls
    with closing(Progress("restore", work, progress)) as bar:
        loaded.on_tiles = bar.advance
        try:
            restored = restore_photos(recipe, loaded, photos, names, seed, where)
        finally:
            loaded.on_tiles = None
    for item, photo, (pixels, used) in zip(items, photos, restored, strict=True):
        grey = photo.grey and used.operator.keeps_grey
        tensor = isinstance(item, Tensor)
        results.append(
            pixels[: 1 if grey else 3].to(item) if tensor else photo.with_pixels(pixels, grey)
        )
    return torch.stack(results) if stacked else results if several else results[0]


def _section(group: str, choice: Choice) -> Section:
    default = {"prior": "cifar10", "task": "sr", "method": "dd_nrlg", "filter": "nfcds"}.get(
        group, "fast"
    )
    if isinstance(choice, str):
        return {"name": choice}
    if isinstance(choice, Mapping):
        return {"name": default, **choice}
    return {"name": name_of(group, choice) or default, "_target_": lambda: choice}


def _photo(item: Any) -> Photo:
    if isinstance(item, Image.Image):
        return Photo.from_image(item)
    require(
        isinstance(item, Tensor), f"expected a tensor or a PIL image, not {type(item).__name__}"
    )
    require(
        item.ndim == 3 and len(item) in (1, 3) and item.numel(),
        f"expected the shape (C, H, W) with 1 or 3 channels, not {tuple(item.shape)}",
    )
    pixels = item.detach().float()
    # Noise may reach past the range, but it does not move local means out of it.
    h, w = (-(-side // 8) for side in item.shape[1:])
    means = torch.nn.functional.adaptive_avg_pool2d(pixels.cpu(), (h, w))
    margin = 0.1 + float(pixels.diff().abs().median().nan_to_num().clamp(max=1))
    require(
        item.is_floating_point() and means.min() >= -margin and means.max() <= 1 + margin,
        f"expected floats in the range [0, 1], not {item.dtype} "
        f"from {pixels.min():.3g} to {pixels.max():.3g}",
    )
    return Photo(pixels.expand(3, -1, -1), grey=len(item) == 1)


@lru_cache(maxsize=1)
def _prior(section: tuple[tuple[str, Any], ...], device: torch.device) -> Prior:
    prior = build("prior", dict(section))
    prior.prepare(device)
    return prior
