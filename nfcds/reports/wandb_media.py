"""Results as the tables and pictures that W&B shows."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from nfcds.figures.contents import Contents
from nfcds.figures.figure import Figure
from nfcds.figures.thumbnails import opened, thumbnail
from nfcds.reports.explorer.selection import by_interest
from nfcds.results.run import BANDS, Run

MOST_PICTURED = 32
SMALLEST_PICTURE = 128  # W&B would blur a thumbnail while enlarging it


def story(contents: Contents) -> dict[str, Any]:
    """What the page opens on, and its pictures."""
    report, groups = contents.report, range(len(contents.standings))
    told = contents.answer.headline or " ".join(
        f"{one.group.name}: {one.summary()}" for one in contents.standings if one.summary()
    )
    pictures = pd.concat(side_by_side(contents, i, MOST_PICTURED // 4) for i in groups)
    protocol = " ".join([*report.protocols, *report.notes])
    return {"title": report.title, "answer": told, "protocol": protocol, "pictures": pictures}


def side_by_side(contents: Contents, group: int, count: int = MOST_PICTURED) -> pd.DataFrame:
    """A line per image and row, from the worst and the best image inwards."""
    one = contents.standings[group]
    takes = {one.rows[i].label: one.rows[i].takes[0] for i in contents.chosen(one)}
    return pd.DataFrame(
        {"setting": one.group.name, "image": take.called(name), "row": label}
        | {kind: take.picture(kind, name) for kind in ("reference", "measurement", "result")}
        | take.scores.loc[name].to_dict()
        for name in by_interest(one)[: max(2, count // max(1, len(takes)))]
        for label, take in takes.items()
        if take.picture("result", name)
    )


def as_media(wandb: Any, value: Any) -> Any:
    if isinstance(value, Figure):
        return wandb.Image(Image.open(io.BytesIO(value.encoded("png"))))
    if isinstance(value, Path):
        return _picture(wandb, opened(value))
    if isinstance(value, pd.DataFrame):
        cells = value.astype(object).where(value.notna(), None).to_numpy().tolist()
        return wandb.Table(
            [*value.columns], [[_cell(wandb, cell) for cell in row] for row in cells]
        )
    return value


def _cell(wandb: Any, value: Any) -> Any:
    return _picture(wandb, thumbnail(value)) if isinstance(value, Path) else value


def _picture(wandb: Any, image: Image.Image | None, caption: str | None = None) -> Any:
    if image is None:
        return None
    factor = max(1, SMALLEST_PICTURE // min(image.size))
    size = (image.width * factor, image.height * factor)
    return wandb.Image(image.resize(size, Image.Resampling.NEAREST), caption=caption)


def log_images(wandb: Any, run: Any, saved: Run) -> None:
    """Every image's scores. The worst and the best have their pictures, beside their references."""
    take, pictured = saved.take, by_interest(saved.contents.standings[0])[:MOST_PICTURED]
    kinds = {"reference": "reference", "degraded": "measurement", "restored": "result"}
    paths = {
        title: [
            take.picture(kind, name) if name in pictured else None for name in take.scores.index
        ]
        for title, kind in kinds.items()
    }
    strips = {}
    for name in pictured[:8]:
        found = {k: thumbnail(path) for k in kinds.values() if (path := take.picture(k, name))}
        if shown := {kind: image for kind, image in found.items() if image}:
            size, nearest = [*shown.values()][-1].size, Image.Resampling.NEAREST
            strip = np.hstack([np.asarray(image.resize(size, nearest)) for image in shown.values()])
            strips[f"{take.called(name)}: {', '.join(shown)}"] = Image.fromarray(strip)
    # W&B shows a list of pictures at one size, and warns if they have several.
    size = (
        max((strip.width for strip in strips.values()), default=1),
        max((strip.height for strip in strips.values()), default=1),
    )
    restored = [
        _picture(wandb, ImageOps.pad(v, size, Image.Resampling.NEAREST), k)
        for k, v in strips.items()
    ]
    run.log({"per_image": as_media(wandb, saved.metrics.assign(**paths)), "restored": restored})


def log_trajectories(wandb: Any, run: Any, saved: Run) -> None:
    traces = list(saved.traces.values())
    if not traces:
        return
    for i, call in enumerate(traces[0]["calls"]):
        spectra = {
            f"{kind}/{band}": float(np.mean([trace[kind][i, j] for trace in traces]))
            for kind in ("error", "noise")
            for j, band in enumerate(BANDS)
        }
        estimate = _picture(wandb, Image.fromarray(traces[0]["estimates"][i]))
        run.log({"call": int(call), "trajectory": estimate, **spectra})
