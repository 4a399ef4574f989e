"""Finding, naming and reading the input images."""

import logging
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, field_validator

from nfcds.data.formats import SUFFIXES, UNSUPPORTED, read_raster, reading
from nfcds.data.pictures import Photo
from nfcds.data.ranges import EIGHT_BITS, UNIT, Range
from nfcds.data.rasters import Raster, page_name
from nfcds.digests import file_digest
from nfcds.errors import UnreadableError, UserError, require

log = logging.getLogger(__name__)

BUNDLED = ("astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg")  # CC0 or public domain


class Data(BaseModel):
    """The `data.*` settings.

    Attributes:
        size: The side of the square that each image is brought to. The bundled photos, which serve
            when no images are named, get the prior's.
        limit: Only so many images are used, the first by name.
        resize: `crop` cuts out the centre and resizes it with Lanczos, and `stretch` is bilinear.
        grey: With `one`, a grey file gets one noise and a grey result. `rgb` gives it three noises,
            which flatters its scores.
        range: `[low,high]`: the values that stand for black and white. `auto` finds them.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    size: Annotated[int, Field(ge=1, le=8192)] | None = None
    limit: PositiveInt | None = None
    resize: Literal["crop", "stretch"] = "crop"
    grey: Literal["one", "rgb"] = "one"
    range: Literal["auto"] | list[float] = "auto"

    @field_validator("range", mode="wrap")
    @classmethod
    def _rising(cls, given: Any, parse: Any) -> Any:
        with suppress(ValueError):
            if (found := parse(given)) == "auto" or (len(found) == 2 and found[0] < found[1]):
                return found
        raise UserError(f"should be auto or [low, high], such as [0,4095], not {given!r}")


@dataclass(frozen=True)
class Source:
    """An input file. Its name keys its random draws and names its outputs."""

    name: str
    path: Path
    data: Data
    digest: str = ""
    size: tuple[int, int] = (0, 0)
    """Height and width, once upright, resized and cut to fit its partner."""
    grey: bool = False
    partner: Source | None = None
    """A measurement of it, or someone's restoration."""
    units: Range = EIGHT_BITS
    mean: float = 0.0
    """Of its first page, in the file's own units."""
    suffix: str = ".png"
    """Of a file that can hold it."""
    pages: int = 1
    page: int | None = None
    """Which it is, if it is one page of a stack."""

    def raster(self) -> Raster:
        if self.page is None:
            return read_raster(self.path).resized(self.data.size, self.data.resize)
        return _open_stack(self.path, self.digest, self.data.size, self.data.resize)

    def read(self) -> Photo:
        photo, (h, w) = Photo.from_raster(self.raster(), self.units, self.page or 0), self.size
        return replace(photo, pixels=photo.pixels[:, :h, :w])

    def read_partner(self) -> Photo:
        assert self.partner
        return self.partner.read()

    def inspected(self) -> Source:
        raster = self.raster()
        with reading(self.path):
            units = raster.find_range(self.data.range)
        # A range that had to be found is part of what was read, so results never mix two.
        found = self.data.range == "auto" and units not in (EIGHT_BITS, Range(0, 65535), UNIT)
        return replace(
            self,
            digest=file_digest(self.path) + (f" from {units}" if found else ""),
            size=raster.size,
            grey=raster.grey,
            units=units,
            mean=float(raster.colours().mean(dtype=float)),
            suffix=raster.suffix,
            pages=raster.pages,
        )

    def split(self) -> list[Source]:
        if self.pages == 1:
            return [self]
        partners = self.partner.split() if self.partner else [None] * self.pages
        return [
            replace(self, name=page_name(self.name, i, self.pages), pages=1, page=i, partner=other)
            for i, other in enumerate(partners)
        ]

    def in_units_of(self, reference: Source) -> Source:
        """It shares its reference's range, unless the same scene is plainly in other units here."""
        wanted = reference.units.share(reference.mean)

        def error(units: Range) -> float:
            return abs(units.share(self.mean) - wanted)

        own = min(self.units, UNIT, key=error)
        alike = error(reference.units) <= max(0.3 * abs(wanted), 3 * error(own))
        same = alike or self.units == reference.units
        return replace(self, units=reference.units if same else own)


@dataclass(frozen=True)
class Inputs:
    sources: list[Source]
    paths: list[str]
    unreadable: dict[str, str]
    """The reason, by name."""
    partner_paths: Sequence[str] = ()
    files: Sequence[Source] = ()
    """The sources with each stack in one piece."""

    def by_page(self, limit: int | None) -> Inputs:
        """Each page of a stack is an image of its own."""
        pages = (page for source in self.sources for page in source.split())
        return replace(self, sources=list(islice(pages, limit)), files=self.sources)

    @property
    def digests(self) -> dict[str, str]:
        return {source.name: source.digest for source in self.sources}

    @property
    def complaint(self) -> str:
        reasons = list(self.unreadable.values())
        more = f" (and {len(reasons) - 3} more)" if len(reasons) > 3 else ""
        return "; ".join(reasons[:3]) + more

    def whole[Result](self, result: Result) -> Result:
        """The result of a command that has finished all other images, if none was unreadable."""
        if self.unreadable:
            error = UnreadableError(self.complaint)
            error.result = result
            raise error
        return result


def find_inputs(paths: Sequence[str], data: Data, out: Path | None = None) -> Inputs:
    """The images at `paths` in order of name, or the bundled photos if there are no paths."""
    return inspected(list_sources(paths, data, out)[: data.limit], paths).by_page(data.limit)


def list_sources(paths: Sequence[str], data: Data, out: Path | None) -> list[Source]:
    """Named, but not yet read."""
    arguments = [Path(p) for p in paths] or [Path(str(files("skimage.data") / n)) for n in BUNDLED]
    named = _named([found for path in arguments for found in _walk(path, out)], data)
    require(named, f"no images in {', '.join(paths)} (looked for {' '.join(sorted(SUFFIXES))})")
    return named


def inspected(named: Sequence[Source], paths: Sequence[str]) -> Inputs:
    def inspect(source: Source) -> Source | str:
        try:
            return source.inspected()
        except UserError as error:
            return str(error)

    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(2) as pool:
        outcomes = dict(zip((s.name for s in named), pool.map(inspect, named), strict=True))
    inputs = Inputs(
        [outcome for outcome in outcomes.values() if isinstance(outcome, Source)],
        [str(Path(path).resolve()) for path in paths],
        {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, str)},
    )
    if not inputs.sources:
        raise UserError(inputs.complaint)
    return inputs


@lru_cache(maxsize=2)  # a reference and its partner
def _open_stack(path: Path, digest: str, size: int | None, how: str) -> Raster:
    """Kept, since its pages are read one by one."""
    return read_raster(path).resized(size, how)


def _walk(argument: Path, out: Path | None) -> Iterator[tuple[Path, Path]]:
    """Each image with its path below the argument. Hidden files and run folders are passed over."""
    require(argument.exists(), f"no such file or folder: {argument}")
    seen = {out.resolve()} if out else set()
    require(
        not seen & {argument.resolve(), *argument.resolve().parents},
        f"the input {argument} lies in --out; choose another --out",
    )
    if not argument.is_dir():
        yield argument, Path(argument.name)
        return
    skipped: Counter[str] = Counter()
    runs = []
    for top, folders, names in os.walk(argument, followlinks=True):
        here = Path(top)
        if here != argument and here.resolve() not in seen and (here / ".nfcds/run.json").exists():
            runs.append(here)
            seen.add(here.resolve())
        if here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (here / name for name in names if not name.startswith(".")):
            if path.suffix.lower() in SUFFIXES:
                yield path, path.relative_to(argument)
            elif path.suffix.lower() in UNSUPPORTED:
                skipped[path.suffix.lower()] += 1
    if runs:
        log.warning("Skipped %d folder(s) of nfcds outputs, such as %s.", len(runs), runs[0])
    for suffix, count in skipped.items():
        log.warning("Skipped %d %s file(s) in %s: convert to PNG or TIFF.", count, suffix, argument)


def _named(found: list[tuple[Path, Path]], data: Data) -> list[Source]:
    """Names drop the extension unless that makes two alike, even if only in case."""
    unique = {os.path.abspath(path): (path, below) for path, below in found}  # noqa: PTH100
    stems = Counter(below.with_suffix("").as_posix().casefold() for _, below in unique.values())
    sources: dict[str, Source] = {}
    for path, below in unique.values():
        stem = below.with_suffix("").as_posix()
        name = stem if stems[stem.casefold()] == 1 else below.as_posix()
        name = name.encode(errors="surrogateescape").decode(errors="replace")
        if other := sources.get(name.casefold()):
            raise UserError(f"{other.path} and {path} would both be named {name}; rename one")
        sources[name.casefold()] = Source(name, path.absolute(), data)
    return sorted(sources.values(), key=lambda source: source.name)
