"""Work on a list of images that can stop at any moment and go on later."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import torch

from nfcds.data.pictures import MAX_PIXELS
from nfcds.errors import require
from nfcds.runs.devices import devices
from nfcds.runs.engine import Engine, batches, find_prior, tiles
from nfcds.runs.folder import Identity, RunFolder, digest
from nfcds.runs.images import Inputs, Source, find_inputs
from nfcds.runs.protocol import Batch
from nfcds.runs.settings import Settings
from nfcds.runs.userfiles import naming


def inputs_for(settings: Settings, paths: Sequence[str], out: Path | None) -> Inputs:
    """The named images, or with none named the bundled photos at the prior's size."""
    data = settings.run.data
    if not paths:
        require(settings.run.setup != "paper", "setup=paper needs images: name a folder of faces")
        data = data.model_copy(update={"size": data.size or find_prior(settings).size})
    return find_inputs(paths, data, out)


def shared_inputs(runs: Sequence[Settings], paths: Sequence[str], out: Path | None) -> list[Inputs]:
    """The inputs of each run, with the files read once for all runs that see them alike."""
    found: dict[str, Inputs] = {}
    keys = [repr((run.run.data, paths or run.recipe.sections["prior"])) for run in runs]
    for key, settings in zip(keys, runs, strict=True):
        devices(settings.run.trainer)
        if key not in found:
            found[key] = inputs_for(settings, paths, out)
    return [found[key] for key in keys]


def check_measurable(settings: Settings, inputs: Inputs) -> None:
    """Refuses, before any weights load, what would keep these images from being degraded."""
    require(
        not settings.recipe.estimates_noise,
        "task.sigma_y=auto is for `nfcds restore`; here it is the noise to add, so give a number",
    )
    check_sizes(settings, inputs)


def check_sizes(settings: Settings, inputs: Inputs) -> None:
    for size, source in {source.size: source for source in inputs.sources}.items():
        with naming(source.path):
            settings.recipe.operator.observed(torch.empty(size, device="meta"))


def identity_of(settings: Settings) -> dict[str, Any]:
    return settings.identity() | {"the prior's revision": find_prior(settings).revision}


class Job(ABC):
    """An image is done when its result is on record, which happens after its files are written."""

    command: ClassVar[str]
    extensible: ClassVar[bool] = False

    def __init__(self, settings: Settings, inputs: Inputs, out: Path | None) -> None:
        self.settings, self.inputs = settings, inputs
        self.check()
        for source in inputs.sources:
            require(
                source.size[0] * source.size[1] * self.scale**2 <= MAX_PIXELS,
                f"{source.path} at ×{self.scale} is over the limit of "
                f"{MAX_PIXELS // 10**6} megapixels",
            )
        self.folder = RunFolder(out or self.identity.default_out())

    @property
    def scale(self) -> int:
        """The outputs' sides over the inputs'."""
        return 1

    @cached_property
    def identity(self) -> Identity:
        return Identity(self.command, identity_of(self.settings), self.inputs.digests)

    @abstractmethod
    def check(self) -> None:
        """Refuses what can be known to fail."""

    @abstractmethod
    def files(self, source: Source) -> list[str]:
        """What is written for one image, below the run folder."""

    @abstractmethod
    def process(self, engine: Engine, batch: Batch) -> list[dict[str, Any]]:
        """Writes the files of each image, and returns a result for each."""

    def open(self, overwrite: bool = False) -> None:
        """Call it with the folder's lock held."""
        stored = self.folder.recall("run") or {}
        if stored.get("command") == self.command and not (self.folder.state / "results").exists():
            overwrite = True  # it failed before its first result, so there is nothing to keep
        self.folder.adopt(self.identity, overwrite, self.inputs.unreadable, self.extensible)
        self.folder.claim(name for source in self.inputs.sources for name in self.files(source))

    def result(self, source: Source) -> dict[str, Any] | None:
        return self.folder.recall(f"results/{digest(source.name)}")

    def pending(self) -> list[Source]:
        return [
            source
            for source in self.inputs.sources
            if self.result(source) is None
            or not all((self.folder.path / name).exists() for name in self.files(source))
        ]

    def tiles(self, source: Source) -> int:
        return tiles(self.settings, source, self.scale)

    def work(self, sources: Sequence[Source]) -> int:
        """The calls of the network on one tile that these images need."""
        return sum(map(self.tiles, sources)) * max(1, self.settings.recipe.calls)

    def batches(self, sources: Sequence[Source], room: int) -> list[list[Source]]:
        return batches(sources, room, self.tiles)

    def load(self, sources: Sequence[Source]) -> Batch:
        return [(source, source.read()) for source in sources]

    def run(self, engine: Engine, batch: Batch) -> None:
        results = engine.within_memory(lambda part: self.process(engine, part), batch)
        for (source, _), result in zip(batch, results, strict=True):
            self.folder.remember(f"results/{digest(source.name)}", result)
