"""The pictures that the page carries, so that a copy of it still shows something."""

import hashlib
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
from PIL import Image

from nfcds.figures.model import Pictures, Take
from nfcds.figures.standings import Standings
from nfcds.figures.thumbnails import EXACT, opened, reduced, uri

PIXELS = 8_000_000  # of a page's still pictures, and a third as many of its films
FILES = 1_000
LARGEST_SIDE = 512


class Selection:
    """The best and the worst images of every group, and as many more as there is room for.

    Attributes:
        blobs: Data URIs, each with whether it is the picture exactly.
        images: Per group, the names of the selected images.
    """

    def __init__(self, standings: Sequence[Standings]) -> None:
        self.blobs: list[tuple[str, bool]] = []
        self._known: dict[bytes, int] = {}
        takes = [row.takes[0] for one in standings for row in one.rows if row.takes]
        area = max(map(_area, takes), default=1)
        count = sum(2 + sum(bool(row.takes) for row in one.rows) for one in standings)
        room = max(2, min(FILES // count, PIXELS // (count * min(area, LARGEST_SIDE**2))))
        self.side = min(LARGEST_SIDE, max(32, int((PIXELS / (count * room)) ** 0.5)))
        self.images = [by_interest(one)[:room] for one in standings]
        self._films = max(1, sum(bool(take.traces) for take in takes))

    def stills(self, take: Take, names: Sequence[str]) -> dict[str, dict[str, int]]:
        """By kind and image, a place in `blobs`."""
        found = {
            kind: {name: self._still(take.pictures[kind], name) for name in names}
            for kind in take.pictures
            if kind != "film"
        }
        return {k: {n: i for n, i in each.items() if i is not None} for k, each in found.items()}

    def films(self, take: Take) -> dict[str, int]:
        """The first trajectory, reduced if need be, and the others while they fit whole."""
        found: dict[str, int] = {}
        room = PIXELS // 3 // self._films
        for name, trace in take.traces.items():
            frames, h, w, _ = (estimates := trace["estimates"]).shape
            if found and frames * h * w > room:
                break
            side = max(32, int(max(h, w) * (max(room, 0) / (frames * h * w)) ** 0.5))
            small = [np.asarray(reduced(Image.fromarray(frame), side)) for frame in estimates]
            exact = side >= max(h, w) and h * w <= EXACT
            found[name] = len(self.blobs)
            self.blobs.append((uri(Image.fromarray(np.concatenate(small)), exact), exact))
            room -= frames * h * w
        return found

    def _still(self, pictures: Pictures, name: str) -> int | None:
        path = pictures.path(name)
        if not (path and path.is_file()):
            return None
        key = hashlib.sha256(path.read_bytes()).digest()
        if key not in self._known:
            if not (image := opened(path, pictures.ranges.get(name, ()))):
                return None
            exact = max(image.size) <= self.side and image.width * image.height <= EXACT
            self._known[key] = len(self.blobs)
            self.blobs.append((uri(reduced(image, self.side), exact), exact))
        return self._known[key]


def by_interest(one: Standings) -> list[str]:
    """The images that have pictures: the worst, the best, the second worst, and so on."""
    takes = [row.takes[0] for row in one.rows if row.takes]
    pictured = dict.fromkeys(name for take in takes for name in take.pictures["result"].files)
    referenced = {
        n for t in takes if "reference" in t.pictures for n in t.pictures["reference"].files
    }
    if not (one.scores and takes):
        return list(pictured)
    score = one.scores[0]
    table = pd.concat([take.scores.reindex(columns=[score.name]) for take in takes], axis=1)
    means = table.mean(axis=1).reindex(list(pictured))
    order = means.sort_values(ascending=score.higher_is_better, kind="stable").dropna().index
    ends = list(dict.fromkeys(chain(*zip(order, order[::-1], strict=True), pictured)))
    return [*ends[:2], *sorted(ends[2:], key=lambda name: name not in referenced)]


def _area(take: Take) -> int:
    pictures = take.pictures["result"]
    try:
        with Image.open(pictures.folder / next(iter(pictures.files.values()), "")) as image:
            return image.width * image.height
    except OSError:
        return 1
