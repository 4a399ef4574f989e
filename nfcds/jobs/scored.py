"""What `evaluate` and `score` share: scores per image, and their summary."""

import json
import logging
import math
from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from torch import Tensor

import nfcds
from nfcds.config.yaml_files import dump_yaml
from nfcds.data.datasets import Source
from nfcds.data.pictures import png, read_photo
from nfcds.digests import digest
from nfcds.errors import require
from nfcds.execution.devices import devices
from nfcds.jobs.job import Job
from nfcds.metrics.distances import distances, feature_network
from nfcds.metrics.posterior import COLUMNS
from nfcds.metrics.scores import MAX_PSNR, SCORES
from nfcds.reports.files import write_page
from nfcds.reports.tables import csv
from nfcds.reports.tracking import tracking
from nfcds.results.run import Run, protocol_text
from nfcds.runs.migrations import FORMAT_VERSION

log = logging.getLogger(__name__)

PICTURED = 32  # an image after these is not made again if its reference or measurement is gone


class ScoredJob(Job):
    summary_files = ("config.yaml", "metrics.csv", "summary.json")

    @abstractmethod
    def config(self) -> dict[str, Any]:
        """The settings, for `config.yaml`."""

    @abstractmethod
    def description(self) -> dict[str, Any]:
        """What `summary.json` says of the recipe."""

    @abstractmethod
    def restored(self, source: Source) -> Path:
        """The file that was scored."""

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {source.name: i for i, source in enumerate(self.inputs.sources[:PICTURED])}

    def save(self, source: Source, pictures: Mapping[str, Tensor]) -> None:
        """By subfolder. One that only the page needs gives way to a file of the user's."""
        for name, picture in ((f"{kind}/{source.name}.png", p) for kind, p in pictures.items()):
            if name in self.files(source) or not self.folder.is_foreign(name):
                self.folder.write(name, png(picture))

    def open(self, overwrite: bool = False) -> None:
        if self.spec.metrics.features != "none":
            require(len(self.inputs.sources) > 1, "FID and KID need at least two images")
            feature_network(self.spec.metrics.features)  # before any sampling is spent
        super().open(overwrite)
        config = {"format_version": FORMAT_VERSION, **self.config(), "inputs": self.inputs.paths}
        if self.inputs.partner_paths and self.command == "evaluate":
            config["measured"] = self.inputs.partner_paths
        self.folder.write("config.yaml", dump_yaml(config))
        if self.spec.data.grey == "rgb" and any(source.grey for source in self.inputs.sources):
            log.warning("With data.grey=rgb, grey images get three noises and score too high.")

    def finish(self, group: str | None = None) -> Run:
        run = self.summarise()
        write_page(self.folder, run.contents)
        with tracking(self.spec, self.folder, group) as tracker:
            tracker.evaluation(run)
        return Run(run.path, tracker.where())

    def summarise(self) -> Run:
        """Writes the table and the summary."""
        sources = self.inputs.sources
        results: list[Any] = [self.result(source) for source in sources]
        assert None not in results, "a finished run has a result for every image"
        columns = [*SCORES, *(name for name in COLUMNS if name in results[0])]
        rows = pd.DataFrame(results, columns=[*columns, "nfe", "seconds"])
        rows["psnr"] = rows["psnr"].clip(upper=MAX_PSNR)
        rows.insert(0, "image", [source.name for source in sources])
        # A score that is newer than some of the results has no mean.
        means = {s: rows[s].mean() if all(s in r for r in results) else math.nan for s in columns}
        summary = {
            "format_version": FORMAT_VERSION,
            "images": len(rows),
            **{score: None if math.isnan(mean) else mean for score, mean in means.items()},
            **self._distances(),
            "nfe": int(rows["nfe"].max()),
            "seconds": rows["seconds"].sum(),
            **self.description(),
            **self.ran_on,
            "lpips_network": self.spec.metrics.lpips,
            "scored_on": "8-bit" if self.spec.metrics.rounded else "float",
            "channel": self.spec.metrics.channel,
            "border": self.spec.metrics.border,
            "protocol": protocol_text(self.spec.values),
            "version": nfcds.__version__,
            "inputs_digest": digest(self.inputs.digests),
        }
        self.folder.write("metrics.csv", csv(rows[["image", *columns]]))
        self.folder.write("summary.json", json.dumps(summary, indent=2, ensure_ascii=False) + "\n")
        return Run(self.folder.path)

    def _distances(self) -> dict[str, Any]:
        """FID and KID with the name of their network, if they were asked for."""
        name, sources = self.spec.metrics.features, self.inputs.sources
        if name == "none":
            return {}
        key = f"distances/{digest([name, self.inputs.digests])}"
        if not self.folder.recall(key):
            pairs = ((read_photo(self.restored(s)).pixels, s.read().pixels) for s in sources)
            device = devices(self.spec.trainer)[0]
            self.folder.remember(key, distances(name, pairs, len(sources), device))
        return self.folder.recall(key) | {"feature_network": name}
