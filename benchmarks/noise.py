"""Measures `restore` on noise of unknown level, for docs/results.md.

    python benchmarks/noise.py camera PAIRS           # real photos, in PAIRS/clean and PAIRS/noisy
    python benchmarks/noise.py coloured PHOTOS        # against the best σ_y for each picture
    python benchmarks/noise.py white PHOTOS
    python benchmarks/noise.py clean PHOTOS
    python benchmarks/noise.py tasks PHOTOS

`--crop 80` takes the pictures' centres, and `--set` takes overrides. `--vary MARGIN 1 1.1 1.2`
repeats a measurement at several values of one of the constants that were chosen with it.
"""

import argparse
import sys
from collections import defaultdict
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from common import show
from noise_kinds import (
    array,
    blurred,
    camera,
    compressed,
    grey,
    pair,
    picture,
    read_all,
    rounded,
)
from PIL import Image

import nfcds
from nfcds.data import noise
from nfcds.execution import restoring
from nfcds.operators.masking import Inpainting

LEVELS = (0.05, 0.1, 0.2)
COLOURED = ("fine grain", "coarse grain", "demosaiced", "JPEG 75")
GRID = 1.2  # the ratio between the σ_y that are tried by hand


def psnr(found: np.ndarray, clean: np.ndarray) -> float:
    return -10 * np.log10(np.mean((found - clean) ** 2, dtype=float) + 1e-10)


def restored(y: np.ndarray, task: str = "denoise", *words: str) -> np.ndarray:
    return rounded(
        nfcds.restore(torch.from_numpy(y), task, *words, *arguments.set, progress=False).numpy()
    )


def photos(folder: str) -> list[np.ndarray]:
    def centre(side: int) -> slice:
        start = max(0, side - arguments.crop) // 2
        return slice(start, start + arguments.crop)

    return [x[:, centre(x.shape[1]), centre(x.shape[2])].copy() for x in read_all(folder)]


def pairs(folder: str, kind: str, sigma: float) -> list[tuple[np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(0)
    return [pair(x, kind, sigma, rng) for x in photos(folder)]


def on_cameras(folder: str):
    """Each measurement yields a picture's row, column and scores."""
    for x, y in zip(photos(f"{folder}/clean"), photos(f"{folder}/noisy"), strict=True):
        files = {"PNG": y} | {f"JPEG, quality {q}": compressed(y, q) for q in (90, 75)}
        for file, given in files.items():
            yield file, "Noisy", {"psnr": psnr(given, x)}
            yield file, "Restored", {"psnr": psnr(restored(given), x)}


def best_by_hand(x: np.ndarray, y: np.ndarray) -> float:
    """The PSNR at the best white σ_y, found by climbing with the clean picture in view."""
    start = 1.4 * (y - x).std()
    score = cache(lambda k: psnr(restored(y, "denoise", f"task.sigma_y={start * GRID**k:.4f}"), x))
    k = 0
    for step in (1, -1):
        while score(k + step) > score(k):
            k += step
    return max(score(k), psnr(y, x))


def on_coloured(folder: str):
    for kind, level in product(COLOURED, LEVELS):
        for x, y in pairs(folder, kind, level):
            by_hand = np.nan if arguments.vary else best_by_hand(x, y)
            gains = {"psnr": psnr(restored(y), x) - psnr(y, x), "beside": by_hand - psnr(y, x)}
            yield kind, f"`{Path(folder).name}`, {level}", gains


def on_white(folder: str):
    for kind, level in product(("white", "white, on grey"), (0.02, *LEVELS)):
        for x, y in pairs(folder, kind, level):
            yield kind, f"σ_y = {level}", {"psnr": psnr(restored(y), x)}


def on_clean(folder: str):
    forms = {"Colour": rounded, "Grey": grey, "JPEG, quality 75": partial(compressed, quality=75)}
    for (name, form), photo in product(forms.items(), photos(folder)):
        x = rounded(form(photo))
        yield f"`{Path(folder).name}`", name, {"psnr": psnr(restored(x), x)}


def resized(x: np.ndarray, factor: float) -> np.ndarray:
    size = [round(side * factor) for side in x.shape[:0:-1]]
    return array(picture(x).resize(size, Image.Resampling.BICUBIC))


def on_tasks(folder: str):
    """Plain is bicubic enlarging, the blurred picture, or the nearest observed pixel."""
    rng = np.random.default_rng(0)
    noises = {
        "White at 0.1, then JPEG at quality 75": lambda x: pair(x, "JPEG 75", 0.1, rng)[1],
        "A simulated camera at 0.025": lambda x: rounded(x + 0.025 * camera(x, rng)),
    }
    for (name, noisy), x in product(noises.items(), photos(folder)):
        kept = Inpainting("random", 0.5).observed(torch.from_numpy(x))
        small, soft, holed = noisy(resized(x, 0.5)), noisy(blurred(x, 1.5)), noisy(x) * kept.numpy()
        nearest = restoring.filled(torch.from_numpy(holed), kept).numpy()
        for task, y, plain in [
            ("sr task.scale=2", small, resized(small, 2)),
            ("deblur", soft, soft),
            ("inpaint task.mask=random task.fraction=0.5", holed, nearest),
        ]:
            ours = psnr(restored(y, *task.split()), x)
            yield f"`{task}`", name, {"psnr": ours, "beside": psnr(plain, x)}


MEASUREMENTS = {
    "camera": on_cameras,
    "coloured": on_coloured,
    "white": on_white,
    "clean": on_clean,
    "tasks": on_tasks,
}


def report() -> None:
    cells = defaultdict(list)
    for folder in arguments.folders:
        for row, column, scores in MEASUREMENTS[arguments.measurement](folder):
            cells[row, column].append(scores)
    for place, scores in cells.items():
        show(f"noise_{arguments.measurement}", *place, pd.DataFrame(scores))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measurement", choices=MEASUREMENTS)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--crop", type=int, default=sys.maxsize)
    parser.add_argument("--set", nargs="+", default=[])
    parser.add_argument("--vary", nargs="+", default=[])
    arguments = parser.parse_args()
    for value in arguments.vary[1:]:
        constant = arguments.vary[0]
        owner = next(module for module in (noise, restoring) if hasattr(module, constant))
        setattr(owner, constant, float(value))
        print(f"{constant} = {value}")
        report()
    if not arguments.vary:
        report()
