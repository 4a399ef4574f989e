"""`nfcds evaluate`: degrade clean images, restore them, and score the results."""

import json
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

import nfcds
from nfcds.data.pictures import read_photo
from nfcds.errors import require
from nfcds.operators.identity import Nothing
from nfcds.recipes.recipe import shown_name
from nfcds.reports.saved import SavedRun
from nfcds.reports.tables import csv
from nfcds.reports.tracking import Tracker
from nfcds.runs.devices import devices
from nfcds.runs.distances import distances, feature_network
from nfcds.runs.engine import Engine, find_prior
from nfcds.runs.folder import FORMAT_VERSION, RunFolder, digest
from nfcds.runs.images import Source, png
from nfcds.runs.job import Job, check_measurable
from nfcds.runs.protocol import Batch, evaluate_batch
from nfcds.runs.scores import SCORES
from nfcds.runs.settings import Settings
from nfcds.runs.traces import Recorder

PICTURED = 32  # the first images also get their reference and measurement saved
TRACED = 4  # and these their trajectories, if they have at most this many pixels:
TRACED_PIXELS = 256**2


def tracker_for(settings: Settings, folder: RunFolder, group: str | None = None) -> Tracker:
    options = settings.run.wandb.model_dump()
    options["group"] = options["group"] or group
    return Tracker(folder.path, folder.state, folder.recall("run")["id"], **options)


def dump_yaml(content: Any) -> str:
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True)


class Evaluation(Job):
    command = "evaluate"

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {source.name: i for i, source in enumerate(self.inputs.sources[:PICTURED])}

    def _traced(self, source: Source) -> bool:
        early = self.ranks.get(source.name, TRACED) < TRACED
        return early and math.prod(source.size) <= TRACED_PIXELS

    def check(self) -> None:
        check_measurable(self.settings, self.inputs)

    def files(self, source: Source) -> list[str]:
        kinds = ["images", "degraded", "reference"] if source.name in self.ranks else ["images"]
        trace = [f"traces/{source.name}.npz"] if self._traced(source) else []
        return [f"{kind}/{source.name}.png" for kind in kinds] + trace

    def config(self) -> dict[str, Any]:
        return self.settings.as_dict()

    def open(self, overwrite: bool = False) -> None:
        if self.settings.run.metrics.features != "none":
            require(len(self.inputs.sources) > 1, "FID and KID need at least two images")
            feature_network(self.settings.run.metrics.features)  # before any sampling is spent
        super().open(overwrite)
        self.folder.claim(["config.yaml", "metrics.csv", "summary.json"])
        self.folder.write("config.yaml", dump_yaml(self.config() | {"inputs": self.inputs.paths}))

    def process(self, engine: Engine, batch: Batch) -> list[dict[str, Any]]:
        recorder = Recorder([i for i, (source, _) in enumerate(batch) if self._traced(source)])
        outcomes = evaluate_batch(engine, self.settings, batch, recorder)
        generated = isinstance(self.settings.recipe.operator, Nothing)
        for i, ((source, photo), outcome) in enumerate(zip(batch, outcomes, strict=True)):
            pictures = (outcome.restored, outcome.degraded, photo.pixels)
            for name, picture in zip(self.files(source), pictures, strict=False):
                self.folder.write(name, png(picture))
            if self._traced(source):
                goal = outcome.restored if generated else photo.pixels
                self.folder.write(self.files(source)[-1], recorder.npz(i, goal))
        return [outcome.row for outcome in outcomes]

    def description(self) -> dict[str, Any]:
        recipe = self.settings.recipe
        return {
            "recipe": recipe.label,
            "task": recipe.task_label,
            "values_from": recipe.origins,
            "prior": shown_name("prior", recipe.sections["prior"]),
            "prior_revision": find_prior(self.settings).revision,
            "seed": self.settings.run.seed,
        }

    def restored(self, source: Source) -> Path:
        return self.folder.path / self.files(source)[0]

    def _distances(self) -> dict[str, Any]:
        """FID and KID with the name of their network, if they were asked for."""
        name, sources = self.settings.run.metrics.features, self.inputs.sources
        if name == "none":
            return {}
        key = f"distances/{digest([name, self.inputs.digests])}"
        if not self.folder.recall(key):
            pairs = ((read_photo(self.restored(s)).pixels, s.read().pixels) for s in sources)
            device = devices(self.settings.run.trainer)[0]
            self.folder.remember(key, distances(name, pairs, len(sources), device))
        return self.folder.recall(key) | {"feature_network": name}

    def finish(self) -> SavedRun:
        """Writes the table and the summary."""
        sources = self.inputs.sources
        results = [self.result(source) for source in sources]
        assert None not in results, "a finished run has a result for every image"
        rows = pd.DataFrame(results).assign(image=[source.name for source in sources])
        means = rows[list(SCORES)].mean()
        summary = {
            "format_version": FORMAT_VERSION,
            "images": len(rows),
            **{score: None if math.isnan(mean) else mean for score, mean in means.items()},
            **self._distances(),
            "nfe": int(rows["nfe"].max()),
            "seconds": rows["seconds"].sum(),
            **self.description(),
            "lpips_network": self.settings.run.metrics.lpips,
            "scored_on": "8-bit" if self.settings.run.metrics.rounded else "float",
            "version": nfcds.__version__,
            "inputs_digest": digest(self.inputs.digests),
        }
        self.folder.write("metrics.csv", csv(rows[["image", *SCORES]]))
        self.folder.write("summary.json", json.dumps(summary, indent=2, ensure_ascii=False) + "\n")
        return SavedRun(self.folder.path)
