"""Restoring pictures, stacks and arrays a few pages at a time, and putting them together again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby, islice
from typing import Any

import numpy as np
import torch

from nfcds.config.spec import Spec
from nfcds.data.masks import check_mask_size
from nfcds.data.pictures import Photo, store
from nfcds.data.ranges import Range
from nfcds.data.rasters import RangeSetting, Raster, check_limits, page_name
from nfcds.data.transparency import without_hidden_colour
from nfcds.errors import require
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.restoring import restore_photos, with_own_tables
from nfcds.metrics.posterior import MAPS
from nfcds.operators.masking import Inpainting


def for_restoring(spec: Spec) -> Spec:
    """A photo is never given a hole that nobody asked for."""
    unmasked = _inpainting(spec) and "task.mask" not in spec.asked
    return spec.changed({"task.mask": "transparent"}) if unmasked else spec


def with_own_mask(spec: Spec, name: str) -> Spec:
    """The spec for one image, if a folder has a mask for each."""
    inpainting = _inpainting(spec)
    if not inpainting or inpainting.shared:
        return spec
    return _masked(spec, inpainting.drawn_for(name).known(inpainting.mask_marks))


@dataclass
class Damaged:
    """A raster as the task understands it. Making one refuses what is unclear or too large.

    Attributes:
        given_units: A range, or the `data.range` that finds one.
        earlier: The result of an earlier run, whose noise need not be estimated again.
    """

    name: str
    raster: Raster
    spec: Spec
    given_units: Range | RangeSetting = "auto"
    earlier: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        scale, inpainting = self.spec.operator.scale, _inpainting(self.spec)
        check_limits(
            [side * scale for side in self.size], self.pages, self.raster.values.nbytes * scale**2
        )
        self._transparent = bool(inpainting and inpainting.kind == "transparent")
        if self._transparent:
            known = [self.known(page).mean() for page in range(self.pages)]
            require(
                min(known) < 1,
                "inpainting needs task.mask, or a picture whose missing part is transparent",
            )
            require(min(known) > 0, "it is wholly transparent")
        elif inpainting and not inpainting.kind:
            self.spec = self._with_clear_mask(inpainting)
        _ = self.units, with_own_tables(self.spec, self.raster.coding)

    @property
    def size(self) -> tuple[int, int]:
        return self.raster.size

    @property
    def pages(self) -> int:
        return self.raster.pages

    @property
    def grey(self) -> bool:
        return self.raster.grey

    @cached_property
    def units(self) -> Range:
        if isinstance(self.given_units, Range):
            return self.given_units
        return self.raster.find_range(self.given_units, self.known)

    def known(self, page: int) -> np.ndarray:
        """(H, W): the pixels that carry a measurement."""
        if self._transparent:
            return self.raster.opacity(page) >= 0.5
        return self.spec.operator.observed(torch.empty(self.size, device="meta")).numpy()

    def photo(self, page: int) -> Photo:
        photo = Photo.from_raster(self.raster, self.units, page)
        if not self.raster.has_alpha:
            return photo
        return without_hidden_colour(photo, self.raster.opacity(page))

    def spec_of(self, page: int) -> Spec:
        return _masked(self.spec, self.known(page)) if self._transparent else self.spec

    def _with_clear_mask(self, inpainting: Inpainting) -> Spec:
        mask = inpainting.drawn_for(self.name)
        check_mask_size(mask.marked.shape, self.size)
        photo = Photo.from_raster(self.raster).pixels.numpy()
        marks = inpainting.mask_marks or mask.meaning(photo)
        known = mask.known(marks)
        shared = inpainting.shared and marks == (inpainting.mask_marks or mask.usual)
        return self.spec if shared else _masked(self.spec, known)


@dataclass
class Mended:
    """A restored raster, with what was done to each of its pages."""

    raster: Raster
    maps: dict[str, Raster]
    """With several samples, their mean and their deviation, which is in the raster's units."""
    pages: list[dict[str, Any]] = field(default_factory=list)
    spec: Spec | None = None
    """The one that ran on the first page."""


@dataclass(frozen=True)
class _Page:
    damaged: Damaged
    mended: Mended
    index: int
    spec: Spec


def restore_rasters(engine: Engine, items: Sequence[Damaged]) -> list[Mended]:
    """Only the pages of one batch are ever held as floats."""
    results = list(map(_room_for, items))
    pages = (
        _Page(item, mended, index, item.spec_of(index))
        for item, mended in zip(items, results, strict=True)
        for index in range(item.pages)
    )
    for batch in _batches(pages, engine.device):
        done = engine.within_memory(lambda part: _restore_pages(engine, part), batch)
        for page, (spec, result) in zip(batch, done, strict=True):
            page.mended.pages.append(result)
            page.mended.spec = page.mended.spec or spec
    return results


def _room_for(item: Damaged) -> Mended:
    operator = item.spec.operator
    blank = partial(item.raster.blank, operator.scale, item.grey and operator.keeps_grey)
    return Mended(blank(), {name: blank() for name in MAPS if item.spec.samples > 1})


def _batches(pages: Iterator[_Page], device: torch.device) -> Iterator[list[_Page]]:
    """Pages that follow each other with the same size and spec, as many as there is room for."""
    for _, alike in groupby(pages, lambda page: (id(page.spec), page.damaged.size)):
        for first in alike:
            workload = Workload.of(first.spec, first.spec.operator.scale)
            count = workload.room(device) // workload.tiles_of_a_page(first.damaged.size)
            yield [first, *islice(alike, max(0, count - 1))]  # noqa: B031


def _restore_pages(engine: Engine, pages: Sequence[_Page]) -> list[tuple[Spec, dict[str, Any]]]:
    photos = [page.damaged.photo(page.index) for page in pages]
    names = [page_name(page.damaged.name, page.index, page.damaged.pages) for page in pages]
    earlier = [page.damaged.earlier if page.damaged.pages == 1 else None for page in pages]
    results = []
    for page, each in zip(
        pages, restore_photos(engine, pages[0].spec, photos, names, earlier), strict=True
    ):
        item, known = page.damaged, page.damaged.known(page.index)
        units = item.units, item.units, Range(0, item.units.high - item.units.low)
        rasters = page.mended.raster, *page.mended.maps.values()
        for pixels, raster, own in zip(each.posterior, rasters, units, strict=False):
            store(pixels, raster, item.raster, own, page.index, known)
        assumed = each.spec.operator.describe(torch.empty(item.size, device="meta"))
        results.append(
            (each.spec, each.noise | {"note": each.note, "assumed": assumed, "calls": each.calls})
        )
    return results


def _inpainting(spec: Spec) -> Inpainting | None:
    """An object of the user's own is left as it is."""
    ours = isinstance(spec.operator, Inpainting) and spec.task.instance is None
    return spec.operator if ours else None  # type: ignore[return-value]


def _masked(spec: Spec, known: np.ndarray) -> Spec:
    return spec.changed({"task.mask": known, "task.mask_marks": "known"})
