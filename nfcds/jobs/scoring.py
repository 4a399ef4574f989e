"""`nfcds score`: anyone's outputs, by our protocol."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from nfcds.config.spec import Spec
from nfcds.data.datasets import Inputs, Source
from nfcds.data.pairing import trimmed
from nfcds.data.pictures import as_saved
from nfcds.errors import UserError
from nfcds.execution.batching import Workload
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import Batch
from nfcds.jobs.inputs import check_scorable
from nfcds.jobs.scored import ScoredJob
from nfcds.metrics.spectra import error_spectrum
from nfcds.runs.identity import Identity


class Scoring(ScoredJob):
    """Each reference's partner is its restored image."""

    command = "score"

    def __init__(self, spec: Spec, pairs: Inputs, out: Path | None) -> None:
        super().__init__(spec, replace(pairs, sources=list(map(_fitted, pairs.sources))), out)

    @property
    def identity(self) -> Identity:
        fixed = {k: v for k, v in self.spec.values.items() if k.startswith(("data.", "metrics."))}
        return Identity(self.command, lambda _: {}, self.inputs.digests, fixed)

    @property
    def workload(self) -> Workload:
        return Workload.without_sampling(self.spec)

    def check(self) -> None:
        check_scorable(self.spec, self.inputs)

    def config(self) -> dict[str, Any]:
        return self.spec.model_dump(include={"data", "metrics"})

    def description(self) -> dict[str, Any]:
        origin = ", ".join(Path(path).name for path in self.inputs.partner_paths)
        return {"recipe": f"the outputs in {origin}", "task": "–", "prior": "–"}

    def files(self, source: Source) -> list[str]:
        pictured = source.name in self.ranks
        return [f"{kind}/{source.name}.png" for kind in ("images", "reference") if pictured]

    def restored(self, source: Source) -> Path:
        return _output(source).path

    def process(self, engine: Engine, batch: Batch) -> list[dict[str, Any]]:
        sources, metrics = [source for source, _ in batch], self.spec.metrics
        outputs = torch.stack([source.read_partner().pixels for source in sources])
        outputs = as_saved(outputs)
        references = torch.stack([photo.pixels for _, photo in batch])
        if all(source.grey and _output(source).grey for source in sources):
            outputs, references = outputs[:, :1], references[:, :1]
        pair = outputs.to(engine.device), references.to(engine.device)
        scores = engine.scorer(self.spec)(*pair, metrics.channel, metrics.border)
        for source, output, reference in zip(sources, outputs, references, strict=True):
            self.save(source, {"images": output, "reference": reference})
        engine.on_tiles(self.workload.work(sources))
        spectra = map(error_spectrum, outputs, references, strict=True)
        return [row | {"nfe": 0, "seconds": 0.0, "spectrum": next(spectra)} for row in scores]


def _output(source: Source) -> Source:
    assert source.partner
    return source.partner


def _fitted(source: Source) -> Source:
    output = _output(source)
    if fitted := trimmed(source, output.size):
        return replace(fitted, grey=source.grey and output.grey)
    raise UserError(
        f"{output.path} is {output.size[1]} × {output.size[0]}, but its reference is "
        f"{source.size[1]} × {source.size[0]}; if it was resized first, give that data.size"
    )
