"""A chart, which the page draws live and which saves as a file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import wrap
from typing import Any, BinaryIO

import vl_convert

from nfcds.errors import require
from nfcds.figures.vega import Spec

BLUE, ACCENT, GREY, INK = "#0072b2", "#d55e00", "#9aa3ad", "#1c2128"
SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"
CONFIG = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "view": {
        "stroke": None,
        "continuousWidth": 250,
        "continuousHeight": 190,
        "discreteWidth": {"step": 70},
    },
    "axis": {"gridColor": "#eceff2", "titleFontWeight": "normal", "labelLimit": 260},
    "axisQuantitative": {"tickCount": 5, "labelFlush": False},
    "scale": {"zero": False, "continuousPadding": 12},
    "legend": {"labelLimit": 260, "symbolLimit": 0, "titleFontWeight": "normal"},
    "header": {"labelFontSize": 11, "labelLimit": 220},
    "title": {"fontSize": 11, "fontWeight": "normal"},
}
PARAMS = {"chosen": [], "image": "", "step": -1, "narrow": False}
"""What the page sets: the rows in the viewer, its image and frame, and whether panels wrap."""

Records = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Figure:
    """Attributes:
    chart: It reads `datasets` by name, so that the page can give it others.
    note: What a file has to say that the page says elsewhere.
    """

    name: str
    caption: str
    chart: Spec = field(repr=False)
    datasets: Mapping[str, Records] = field(default_factory=dict, repr=False)
    note: str = ""

    def vega_lite(self, captioned: bool = False) -> Spec:
        """With its data. `altair.Chart.from_dict` takes it, to restyle or to combine."""
        params = [{"name": name, "value": value} for name, value in PARAMS.items()]
        whole = self.chart | {
            "$schema": SCHEMA,
            "config": CONFIG,
            "params": params,
            "datasets": dict(self.datasets),
        }
        lines = [line for text in (self.caption, self.note) for line in wrap(text, 100)]
        title = {"text": lines, "orient": "bottom", "anchor": "start", "offset": 12}
        return (
            whole | {"title": title | {"fontSize": 10, "color": "#57606a"}} if captioned else whole
        )

    def encoded(self, format: str, dpi: float = 200, captioned: bool = True) -> bytes:
        require(format in ("pdf", "svg", "png"), f"a figure is a pdf, svg or png, not {format!r}")
        spec = json.dumps(self.vega_lite(captioned))
        if format == "svg":
            return vl_convert.vegalite_to_svg(spec).encode()
        if format == "pdf":
            return vl_convert.vegalite_to_pdf(spec)
        return vl_convert.vegalite_to_png(spec, scale=dpi / 96)

    def savefig(
        self,
        target: str | Path | BinaryIO,
        *,
        format: str | None = None,
        dpi: float = 200,
        captioned: bool = True,
    ) -> None:
        """As matplotlib's. `captioned=False` leaves the caption to the paper."""
        if isinstance(target, str | Path):
            kind = format or Path(target).suffix[1:].lower()
            Path(target).write_bytes(self.encoded(kind, dpi, captioned))
        else:
            target.write(self.encoded(format or "png", dpi, captioned))

    def _repr_png_(self) -> bytes:
        return self.encoded("png", dpi=110)
