"""Reading a finished evaluation back from its folder."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from PIL import Image

from nfcds.reports.tables import DECIMALS, lpips_title, number

THUMBNAIL = 512
BAND_EDGES = (0, 16, 32, 64, 128, 182)  # in the filter's unit; the spectrum's corner is at 181
BANDS = [f"{low}-{high}" for low, high in pairwise(BAND_EDGES)]


@dataclass(frozen=True)
class SavedRun:
    path: Path

    @cached_property
    def summary(self) -> dict[str, Any]:
        return json.loads((self.path / "summary.json").read_bytes())

    @cached_property
    def config(self) -> dict[str, Any]:
        return yaml.safe_load((self.path / "config.yaml").read_bytes())

    @cached_property
    def scores(self) -> pd.DataFrame:
        """PSNR, SSIM and LPIPS, indexed by image name."""
        table = pd.read_csv(self.path / "metrics.csv", dtype=str, keep_default_na=False)
        table["image"] = table["image"].str.removeprefix("'")
        return table.set_index("image").replace("", "nan").astype(float)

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
        path = self.path / f"{kind}/{name}.png"
        if not path.exists():
            return None
        with Image.open(path) as image:
            image.thumbnail((THUMBNAIL, THUMBNAIL))
            return image.convert("RGB")

    def row(self) -> dict[str, Any]:
        """The run as one line of a printed table."""
        summary = self.summary
        titles = {"psnr": "PSNR", "ssim": "SSIM", "lpips": lpips_title(summary["lpips_network"])}
        scores = {titles[score]: number(summary[score], score) for score in DECIMALS}
        named = {key: summary[key] for key in ("task", "recipe", "images")}
        if network := summary.get("feature_network"):
            scores |= {f"{k.upper()} ({network})": f"{summary[k]:.4g}" for k in ("fid", "kid")}
        return named | scores | {"seconds": f"{summary['seconds']:.1f}"}
