"""The look that every figure shares."""

import io
from collections.abc import Callable
from typing import Any, TypeVar, cast

import matplotlib
from matplotlib.figure import Figure

Draw = TypeVar("Draw", bound=Callable)

BLUE, ACCENT = "#0072b2", "#d55e00"
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3
}


class Shown(Figure):
    """A notebook displays it, though pyplot knows nothing of it."""

    def _repr_png_(self) -> bytes:
        return encoded(self, "png", dpi=110)


def styled(draw: Draw) -> Draw:
    """Our style holds while `draw` runs, and the caller's afterwards."""
    return cast(Draw, matplotlib.rc_context(STYLE)(draw))


def new_figure(width: float, height: float) -> Figure:
    """In inches. It belongs to no window, so it works on a machine with no screen."""
    return Shown((width, height), layout="constrained")


def plain(text: str) -> str:
    """Users' text, which matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")


@styled
def encoded(figure: Figure, kind: str, dpi: int = 200) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi)
    return buffer.getvalue()
