"""Reading a finished evaluation back from its folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import yaml
from PIL import Image

from nfcds.config.overrides import Overrides
from nfcds.config.spec import RUN_DEFAULTS, deciding
from nfcds.errors import UserError, first_line, require
from nfcds.metrics.scores import MAX_PSNR, SCORES, number, titles
from nfcds.runs.folder import RunFolder
from nfcds.runs.migrations import FORMAT_VERSION, upgrade_config
from nfcds.runs.record import Record, read_record

if TYPE_CHECKING:
    from matplotlib.figure import Figure

THUMBNAIL = 512
BAND_EDGES = (0, 16, 32, 64, 128, 182)  # in the filter's unit; the spectrum's corner is at 181
BANDS = [f"{low}-{high}" for low, high in pairwise(BAND_EDGES)]


@dataclass(frozen=True)
class Run:
    """What `evaluate` or `score` left."""

    path: Path
    tracked: str = field(default="", repr=False)
    """Where W&B has it, if it has just been run."""

    @cached_property
    def summary(self) -> dict[str, Any]:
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
        """A row per image, with its name and scores."""
        return self.scores.reset_index()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The same, indexed by name."""
        table = read_csv(self.path / "metrics.csv", text=["image"]).set_index("image")
        return table.reindex(columns=list(SCORES)).astype(float)

    @cached_property
    def pictured(self) -> list[str]:
        """The images whose reference was saved beside the result."""
        return [n for n in self.scores.index if (self.path / f"reference/{n}.png").exists()]

    @cached_property
    def traces(self) -> dict[str, dict[str, np.ndarray]]:
        paths = {name: self.path / f"traces/{name}.npz" for name in self.pictured}
        return {name: dict(np.load(path)) for name, path in paths.items() if path.exists()}

    @property
    def scored(self) -> bool:
        """Generated images are not."""
        return self.summary["psnr"] is not None

    def picture(self, kind: str, name: str) -> Image.Image | None:
        """`kind` is images, degraded or reference. A large picture is reduced."""
        return thumbnail(self.path / f"{kind}/{name}.png")

    @property
    def table(self) -> pd.DataFrame:
        """The run as one line, for people to read."""
        summary = self.summary
        line = {key: summary[key] for key in ("task", "recipe", "images")}
        line |= {t: number(summary.get(s), s) for s, t in titles(summary["lpips_network"]).items()}
        if network := summary.get("feature_network"):
            line |= {f"{k.upper()} ({network})": f"{summary[k]:.4g}" for k in ("fid", "kid")}
        return pd.DataFrame([line | {"seconds": f"{summary['seconds']:.1f}"}])

    def figure(self) -> "Figure":
        """The first images: reference, measurement and result."""
        from nfcds.results.experiment_plots import methods

        return methods({name: {"restored": [self]} for name in self.pictured[:4]})


def protocol_text(settings: Overrides) -> str:
    settings = RUN_DEFAULTS | settings
    output = f"{'8-bit' if settings['metrics.rounded'] else 'float'} RGB output"
    on_y = settings["metrics.channel"] == "y"
    text = f"PSNR and SSIM on Y (BT.601) of {output}" if on_y else f"scores on {output}"
    return text + (f", less a border of {n} pixels" if (n := settings["metrics.border"]) else "")


def thumbnail(path: Path) -> Image.Image | None:
    if not (path.exists() and path.stat().st_size):
        return None
    with Image.open(path) as image:
        image.thumbnail((THUMBNAIL, THUMBNAIL))
        return image.convert("RGB")


def read_csv(path: Path, text: Sequence[str]) -> pd.DataFrame:
    """One of our tables. The `text` columns stay as they were named, even 007 or NA."""
    verbatim: Any = dict.fromkeys(text, lambda cell: cell.removeprefix("'"))
    try:
        options: dict[str, Any] = {"keep_default_na": False, "na_values": [""]}
        table = pd.read_csv(path, converters=verbatim, **options)
    except ValueError as error:
        raise UserError(f"{path} is damaged: {first_line(error)}") from None
    return table.fillna(dict.fromkeys(text, ""))
