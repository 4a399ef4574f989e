"""`nfcds evaluate`: degrade clean images, restore them, and score the results."""

import math
from pathlib import Path
from typing import Any

from nfcds.config.priors import find_prior
from nfcds.data.datasets import Source
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import Batch, evaluate_batch, is_grey, spec_for
from nfcds.jobs.inputs import check_measurable
from nfcds.jobs.scored import ScoredJob
from nfcds.jobs.traces import Recorder
from nfcds.metrics.posterior import MAPS
from nfcds.metrics.spectra import error_spectrum
from nfcds.operators.identity import Nothing

TRACED = 4  # the first images get their trajectories saved, if they have at most this many pixels:
TRACED_PIXELS = 256**2


class Evaluation(ScoredJob):
    command = "evaluate"
    keeps_given = True
    """Whether it saves every reference and measurement. Of an experiment's rows, one does."""

    def _traced(self, source: Source) -> bool:
        early = self.ranks.get(source.name, TRACED) < TRACED
        return early and not source.partner and math.prod(source.size) <= TRACED_PIXELS

    def check(self) -> None:
        check_measurable(self.spec, self.inputs)

    def files(self, source: Source) -> list[str]:
        kinds = ["images", "degraded", "reference"] if source.name in self.ranks else ["images"]
        kinds += MAPS if self.spec.samples > 1 else ()
        trace = [f"traces/{source.name}.npz"] if self._traced(source) else []
        return [f"{kind}/{source.name}.png" for kind in kinds] + trace

    def process(self, engine: Engine, batch: Batch) -> list[dict[str, Any]]:
        recorder = Recorder([i for i, (source, _) in enumerate(batch) if self._traced(source)])
        outcomes = evaluate_batch(engine, self.spec, batch, recorder)
        generated = isinstance(self.spec.operator, Nothing)
        results = []
        for i, ((source, photo), outcome) in enumerate(zip(batch, outcomes, strict=True)):
            pictures = {"images": outcome.restored}
            if self.keeps_given or source.name in self.ranks:
                pictures |= {"degraded": outcome.degraded, "reference": outcome.reference}
            if self.spec.samples > 1:
                pictures |= {name: getattr(outcome, name) for name in MAPS}
            if self._traced(source):
                goal = outcome.restored if generated else photo.pixels
                self.folder.write(f"traces/{source.name}.npz", recorder.npz(i, goal))
                pictures["traces"] = recorder.film(i, goal)
            self.save(source, pictures)
            results.append(dict[str, Any](outcome.row))
            if not generated:
                results[-1]["spectrum"] = error_spectrum(outcome.restored, outcome.reference)
        return results

    def config(self) -> dict[str, Any]:
        return self.spec.as_dict() | {"given": self.spec.given}

    def description(self) -> dict[str, Any]:
        grey = [source for source in self.inputs.sources if is_grey(self.spec, source)]
        ran = spec_for(self.spec, grey[0]) if len(grey) == len(self.inputs.sources) else self.spec
        return {
            "recipe": ran.label,
            "task": self.spec.task_label,
            "values_from": self.spec.origins,
            "prior": self.spec.prior.label,
            "prior_revision": find_prior(self.spec.prior).revision,
            "grey_images": len(grey),
            "measured": bool(self.inputs.partner_paths),
            "seed": self.spec.seed,
        }

    def restored(self, source: Source) -> Path:
        return self.folder.path / self.files(source)[0]
