"""`nfcds score`: anyone's outputs, by our protocol."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from nfcds.config.spec import Spec
from nfcds.data.datasets import Inputs, Source, png
from nfcds.data.pictures import to_levels
from nfcds.errors import require, suggest
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import Batch
from nfcds.jobs.scored import ScoredJob
from nfcds.runs.identity import Identity

log = logging.getLogger(__name__)


class Scoring(ScoredJob):
    """The restored images are given, and are paired with references by name."""

    command = "score"

    def __init__(self, spec: Spec, outputs: Inputs, references: Inputs, out: Path | None) -> None:
        by_name = {source.name: source for source in references.sources}
        if len(outputs.sources) == len(by_name) == 1:
            by_name = {outputs.sources[0].name: references.sources[0]}
        self.outputs = {s.name: s for s in outputs.sources if s.name not in references.unreadable}
        for name, output in self.outputs.items():
            hint = suggest(name, by_name) if name not in by_name else ""
            require(not hint, f"{output.path} has no reference named {name}: {hint[:120]}")
        if spare := len(by_name) - len(self.outputs):
            log.warning("%d of the references have no output, and are left out.", spare)

        self.origin = ", ".join(Path(path).name for path in outputs.paths)
        paired = [replace(by_name[name], name=name) for name in self.outputs]
        unreadable = references.unreadable | outputs.unreadable
        super().__init__(spec, Inputs(paired, references.paths, unreadable), out)

    @property
    def identity(self) -> Identity:
        digests = {n: f"{d}+{self.outputs[n].digest}" for n, d in self.inputs.digests.items()}
        fixed = {k: v for k, v in self.spec.values.items() if k.startswith(("data.", "metrics."))}
        return Identity(self.command, lambda _: {}, digests, fixed)

    @property
    def workload(self) -> Workload:
        return Workload.without_sampling(self.spec)

    def check(self) -> None:
        for source in self.inputs.sources:
            output = self.outputs[source.name]
            require(
                output.size == source.size,
                f"{output.path} is {output.size[1]} × {output.size[0]}, but its reference is "
                f"{source.size[1]} × {source.size[0]}; data.size resizes the references",
            )

    def config(self) -> dict[str, Any]:
        return self.spec.model_dump(include={"data", "metrics"})

    def description(self) -> dict[str, Any]:
        return {"recipe": f"the outputs in {self.origin}", "task": "–", "prior": "–"}

    def files(self, source: Source) -> list[str]:
        pictured = source.name in self.ranks
        return [f"{kind}/{source.name}.png" for kind in ("images", "reference") if pictured]

    def restored(self, source: Source) -> Path:
        return self.outputs[source.name].path

    def process(self, engine: Engine, batch: Batch) -> list[dict[str, Any]]:
        outputs = torch.stack([self.outputs[source.name].read().pixels for source, _ in batch])
        outputs = to_levels(outputs).float().div_(255)
        references = torch.stack([photo.pixels for _, photo in batch])
        scores = engine.scorer(self.spec)(outputs.to(engine.device), references.to(engine.device))
        for (source, _), *pictures in zip(batch, outputs, references, strict=True):
            for name, picture in zip(self.files(source), pictures, strict=False):
                self.folder.write(name, png(picture))
        engine.on_tiles(self.workload.work(source for source, _ in batch))
        return [row | {"nfe": 0, "seconds": 0.0} for row in scores]
