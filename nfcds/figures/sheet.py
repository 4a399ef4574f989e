"""A chart that is made of pictures."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

from PIL import Image

from nfcds.figures.figure import ACCENT
from nfcds.figures.thumbnails import reduced, uri
from nfcds.figures.vega import Spec, layers, mark, quantity, view

PANEL, GAP, LINE = 96, 5, 12  # in pixels
SIDE = 384


class Sheet:
    """Pictures and labels at places given in pixels."""

    def __init__(self) -> None:
        self.pictures: list[dict[str, Any]] = []
        self.labels: list[dict[str, Any]] = []
        self.boxes: list[dict[str, Any]] = []

    def picture(
        self,
        image: Image.Image,
        x: float,
        y: float,
        title: str,
        link: dict[str, Any],
        box: Sequence[float] = (),
    ) -> None:
        w, h = (PANEL * side / max(image.size) for side in image.size)
        left = x + (PANEL - w) / 2
        if (factor := 2 * PANEL // max(image.size)) > 1:  # or a PDF viewer would blur it
            size = (image.width * factor, image.height * factor)
            image = image.resize(size, Image.Resampling.NEAREST)
        place = {"x": left, "y": y, "x2": left + w, "y2": y + h}
        self.pictures.append({"url": uri(reduced(image, SIDE)), **place, **link})
        lines = wrap(title, 17, max_lines=3, placeholder="…")
        self.label("\n".join(lines), x + PANEL / 2, y - GAP - LINE * (len(lines) - 1))
        if box:
            corners = (left + w * box[0], y + h * box[1], left + w * box[2], y + h * box[3])
            self.boxes.append(dict(zip(place, corners, strict=True)))

    def label(self, text: str, x: float, y: float) -> None:
        self.labels += [{"text": text, "x": x, "y": y}] if text else []

    def side_label(self, text: str, middle: float) -> None:
        lines = wrap(text, 16, max_lines=6, placeholder="…")
        self.label("\n".join(lines), -PANEL / 2, middle - LINE * (len(lines) - 1.6) / 2)

    def chart(self) -> Spec:
        at = {name: quantity(name, scale=None) for name in ("x", "y")}
        box = at | {name: {"field": name} for name in ("x2", "y2")}
        outline = mark("rect", filled=False, color=ACCENT, strokeWidth=1.5)
        text = mark("text", baseline="alphabetic", lineBreak="\n", lineHeight=LINE)
        return layers(
            view(
                self.pictures,
                mark("image", aspect=False, cursor="pointer"),
                **box,
                url={"field": "url"},
            ),
            view(self.boxes, outline, **box),
            view(self.labels, text, **at, text={"field": "text"}),
            width=max((picture["x2"] for picture in self.pictures), default=1),
            height=max((picture["y2"] for picture in self.pictures), default=1),
        )
