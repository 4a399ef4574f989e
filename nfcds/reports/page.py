"""One self-contained HTML page, for every kind of report."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure
from PIL import Image

import nfcds
from nfcds.results.figures import encoded

LOSSLESS_UP_TO = 128**2


@dataclass(frozen=True)
class Wipe:
    """Two pictures, with a slider that moves the border between them."""

    caption: str
    before: Image.Image
    after: Image.Image


@dataclass(frozen=True)
class Film:
    """Pictures by label, with a slider that moves through them."""

    caption: str
    frames: dict[str, Image.Image]


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    tables: Sequence[pd.DataFrame] = ()
    figures: dict[str, Figure] = field(default_factory=dict)
    wipes: Sequence[Wipe] = ()
    films: Sequence[Film] = ()
    details: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Tables that start folded away."""


def render(title: str, sections: Sequence[Section]) -> str:
    environment = Environment(
        loader=PackageLoader("nfcds.reports", "."), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["uri"] = _uri
    template = environment.get_template("page.html")
    return template.render(title=title, sections=sections, version=nfcds.__version__)


def is_page(path: Path) -> bool:
    return b"<footer>nfcds " in path.read_bytes()


def _uri(picture: Figure | Image.Image) -> str:
    if isinstance(picture, Figure):
        return "data:image/png;base64," + base64.b64encode(encoded(picture, "png", 150)).decode()
    buffer = io.BytesIO()
    picture.save(
        buffer, "WEBP", lossless=picture.width * picture.height <= LOSSLESS_UP_TO, quality=95
    )
    return "data:image/webp;base64," + base64.b64encode(buffer.getvalue()).decode()
