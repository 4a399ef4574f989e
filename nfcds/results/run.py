"""Reading an evaluation back from its folder."""

import json
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from nfcds.config.overrides import Overrides
from nfcds.config.run_settings import RUN_DEFAULTS, deciding
from nfcds.digests import digest
from nfcds.errors import UserError, first_line, require
from nfcds.figures.contents import Contents
from nfcds.figures.figure import Figure
from nfcds.figures.model import Pictures, Report, Take, metrics
from nfcds.metrics.posterior import COLUMNS, COVERAGE, OF_MEAN
from nfcds.metrics.scores import MAX_PSNR, SCORES, number, titles
from nfcds.metrics.spectra import FREQUENCIES
from nfcds.runs.folder import RunFolder, result_key
from nfcds.runs.migrations import FORMAT_VERSION, upgrade_config
from nfcds.runs.record import Record, read_record

BAND_EDGES = (0, 16, 32, 64, 128, 182)  # in the filter's unit; the spectrum's corner is at 181
BANDS = [f"{low}-{high}" for low, high in pairwise(BAND_EDGES)]


@dataclass(frozen=True)
class Run:
    """What `evaluate` or `score` left."""

    path: Path
    tracked: str = field(default="", repr=False)
    """Where W&B has it, if it has just been run."""

    @cached_property
    def finished(self) -> bool:
        """A run that was given further images is not, until it has done them."""
        if not is_summarised(self.path):
            return False
        return not self.record or set(self.record.inputs) <= set(self._table.index)

    @cached_property
    def results(self) -> dict[str, dict[str, Any]]:
        """What is on record for each image that is done."""
        names, folder = self.record.inputs if self.record else (), RunFolder(self.path)
        return {name: result for name in names if (result := folder.recall(result_key(name)))}

    @cached_property
    def summary(self) -> dict[str, Any]:
        if not self.finished:
            return self._so_far()
        try:
            summary = json.loads((self.path / "summary.json").read_bytes())
        except ValueError:
            raise UserError(f"{self.path / 'summary.json'} is damaged") from None
        version = summary.get("format_version")
        known = version in range(1, FORMAT_VERSION + 1)
        require(known, f"{self.path} has the unknown format_version {version}")
        return summary

    @cached_property
    def config(self) -> dict[str, Any]:
        return upgrade_config(yaml.safe_load((self.path / "config.yaml").read_bytes()))

    @cached_property
    def record(self) -> Record | None:
        """None if the folder was copied without its hidden state."""
        return read_record(RunFolder(self.path))

    @cached_property
    def settings(self) -> Overrides:
        """All that decided its pixels and scores, by dotted key."""
        specs = self.record.specs if self.record else {}
        return RUN_DEFAULTS | (specs[""].settings if specs else deciding(self.config))

    @property
    def protocol(self) -> str:
        """How it was scored, in words."""
        capped = (
            f", with PSNR capped at {MAX_PSNR:g} dB"
            if self.scores["psnr"].max() == MAX_PSNR
            else ""
        )
        grey = ", grey images as one channel" if self.summary.get("grey_images") else ""
        return protocol_text(self.settings) + grey + capped

    @property
    def metrics(self) -> pd.DataFrame:
        """A row per image, with its name and scores, and what several samples add to them."""
        further = [name for name in COLUMNS if self.finished and name in self._table]
        return (self.scores.join(self._table[further]) if further else self.scores).reset_index()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The same, indexed by name."""
        table = self._table if self.finished else pd.DataFrame.from_dict(self.results, "index")
        return table.reindex(columns=list(SCORES)).astype(float).rename_axis("image")

    @cached_property
    def traces(self) -> dict[str, dict[str, np.ndarray]]:
        found = pictures_in(self.path / "traces", self.scores.index, ".npz")
        return {name: dict(np.load(found.folder / file)) for name, file in found.files.items()}

    @property
    def scored(self) -> bool:
        """Generated images are not."""
        return self.settings.get("task") != "generate"

    @property
    def table(self) -> pd.DataFrame:
        """The run as one line, for people to read."""
        summary = self.summary
        line = {key: summary[key] for key in ("task", "recipe", "images")}
        return pd.DataFrame(
            [line | score_cells(summary) | {"seconds": f"{summary['seconds']:.1f}"}]
        )

    @cached_property
    def take(self) -> Take:
        """Its pictures, for a report. A generated image has no reference, and no measurement."""
        kinds = {"reference": "reference", "measurement": "degraded"} if self.scored else {}
        kinds |= {"result": "images", "film": "traces"}
        found = {
            kind: pictures_in(self.path / name, self.scores.index) for kind, name in kinds.items()
        }
        pictures = {kind: each for kind, each in found.items() if each.files or kind == "result"}
        inputs = self.record.inputs if self.record else str(self.path)
        seed = self.summary.get("seed")
        problem = digest([problem_of(self.settings), seed, inputs])
        spectra = spectra_of(self.results)
        traces = {name: trace for name, trace in self.traces.items() if len(trace["calls"]) > 1}
        return Take(seed, self.scores, pictures, traces, spectra, problem, not self.scored)

    @cached_property
    def contents(self) -> Contents:
        """What its page shows."""
        from nfcds.results.comparison import group_of

        summary, label = self.summary, self.summary["recipe"] or self.path.name
        group = group_of(summary["task"].strip("–"), {label: [self]}, self.described)
        commands = made_by(self.record) | self.use("To restore photos with this recipe")
        report = Report(self.path.resolve().name, metrics(summary["lpips_network"]), [group])
        return Contents(replace(report, commands=commands, progress=progress_of([self])))

    @property
    def described(self) -> str:
        prior = self.summary["prior"].strip("–")
        return f"Measured{prior and f' with the prior {prior}'}; {self.protocol}."

    def use(self, purpose: str) -> dict[str, str]:
        """The command that restores with its recipe, if it has one."""
        command = f"nfcds restore PHOTOS --preset {shlex.quote(str(self.path / 'config.yaml'))}"
        return {purpose: command} if "task" in self.config and self.scored else {}

    def figure(self) -> Figure:
        """The first images: reference, measurement and result."""
        return self.contents.gallery()

    @cached_property
    def _table(self) -> pd.DataFrame:
        return read_csv(self.path / "metrics.csv", text=["image"]).set_index("image")

    def _so_far(self) -> dict[str, Any]:
        settings, results = self.settings, self.results.values()
        return {
            "images": len(results),
            **{
                score: None if np.isnan(mean) else mean
                for score, mean in self.scores.mean().items()
            },
            "nfe": max((result["nfe"] for result in results), default=0),
            "seconds": sum(result["seconds"] for result in results),
            "recipe": "",
            "task": settings.get("task", "–"),
            "prior": settings.get("prior.source", settings.get("prior", "–")),
            "seed": settings.get("seed"),
            "lpips_network": settings["metrics.lpips"],
            "measured": "measured" in self.config,
        }


def score_cells(summary: Mapping[str, Any]) -> dict[str, str]:
    """Every score that a summary has, under its title."""
    cells = {t: number(summary.get(s), s) for s, t in titles(summary["lpips_network"]).items()}
    return cells | further_cells(summary)


def further_cells(summary: Mapping[str, Any]) -> dict[str, str]:
    """Those that several samples or a feature network add."""
    cells: dict[str, str] = {}
    if (share := summary.get(COVERAGE)) is not None:
        of_mean = number(summary[OF_MEAN.format("psnr")], "psnr")
        cells |= {"PSNR of the mean": of_mean, "within 2 deviations": f"{share:.1%}"}
    if network := summary.get("feature_network"):
        cells |= {f"{k.upper()} ({network})": f"{summary[k]:.4g}" for k in ("fid", "kid")}
    return cells


def over_seeds(runs: Sequence[Run]) -> dict[str, Any]:
    """Their summary, with each number averaged."""
    means = pd.DataFrame([run.summary for run in runs]).mean(numeric_only=True)
    return runs[0].summary | means.to_dict()


def problem_of(settings: Overrides) -> Overrides:
    """The settings that decide the references and the measurements."""
    heads = ("task", "the file of task.", "data.")
    found = {key: value for key, value in settings.items() if key.startswith(heads)}
    return {k: v for k, v in found.items() if k != "data.resize" or found["data.size"]}


def progress_of(runs: Sequence[Run]) -> str:
    """Empty if they are all finished."""
    if all(run.finished for run in runs):
        return ""
    total = sum(len(run.record.inputs if run.record else run.scores) for run in runs)
    done = f"{sum(len(run.scores) for run in runs):,} of {total:,} images are done"
    runs_done = f", and {sum(run.finished for run in runs)} of {len(runs)} runs"
    return done + runs_done * (len(runs) > 1)


def made_by(record: Record | None) -> dict[str, str]:
    return {"Made by": record.typed} if record and record.typed else {}


def is_summarised(folder: Path) -> bool:
    return all((folder / name).exists() for name in ("summary.json", "metrics.csv"))


def pictures_in(folder: Path, names: Iterable[str], suffix: str = ".png") -> Pictures:
    """Those of these images that have a file there."""
    present = set()
    for parent, _, files in os.walk(folder):
        below = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        present |= {below + file for file in files}
    return Pictures(folder, {name: name + suffix for name in names if name + suffix in present})


def spectra_of(results: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    found = {name: result["spectrum"] for name, result in results.items() if "spectrum" in result}
    return pd.DataFrame.from_dict(found, "index", columns=FREQUENCIES) if found else pd.DataFrame()


def protocol_text(settings: Overrides) -> str:
    settings = RUN_DEFAULTS | settings
    output = f"{'8-bit' if settings['metrics.rounded'] else 'float'} RGB output"
    on_y = settings["metrics.channel"] == "y"
    text = f"PSNR and SSIM on Y (BT.601) of {output}" if on_y else f"scores on {output}"
    return text + (f", less a border of {n} pixels" if (n := settings["metrics.border"]) else "")


def read_csv(path: Path, text: Sequence[str]) -> pd.DataFrame:
    """One of our tables. The `text` columns stay as they were named, even 007 or NA."""
    verbatim: Any = dict.fromkeys(text, lambda cell: cell.removeprefix("'"))
    try:
        options: dict[str, Any] = {"keep_default_na": False, "na_values": [""]}
        table = pd.read_csv(path, converters=verbatim, **options)
    except ValueError as error:
        raise UserError(f"{path} is damaged: {first_line(error)}") from None
    return table.fillna(dict.fromkeys(text, ""))
