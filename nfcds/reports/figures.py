"""The look that every figure shares."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure

BLUE, ACCENT = "#0072b2", "#d55e00"
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3
}


def new_figure(width: float, height: float) -> Figure:
    """In inches. It belongs to no window, so it works on a machine with no screen."""
    matplotlib.rcParams.update(STYLE)
    return Figure((width, height), layout="constrained")


def plain(text: str) -> str:
    """Users' text, which matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")


def encoded(figure: Figure, kind: str, dpi: int = 200) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi)
    return buffer.getvalue()
