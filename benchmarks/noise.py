"""Measures `restore` on noise of unknown level, for docs/results.md.

    python benchmarks/noise.py camera PAIRS           # real photos, in PAIRS/clean and PAIRS/noisy
    python benchmarks/noise.py coloured PHOTOS        # against the best σ_y for each picture
    python benchmarks/noise.py white PHOTOS --against CHECKOUT   # against another version
    python benchmarks/noise.py clean PHOTOS
    python benchmarks/noise.py tasks PHOTOS

`--crop 80` takes the pictures' centres, and `--set` takes overrides. `--vary MARGIN 1 1.1 1.2`
repeats a measurement at several values of one of the constants that were chosen with it.
"""

import argparse
import os
import subprocess
import sys
from functools import cache, partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch
from noise_kinds import (
    array,
    blurred,
    camera,
    compressed,
    grey,
    pair,
    picture,
    read,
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
    names = sorted(path.name.partition("_")[0] for path in Path(folder, "noisy").iterdir())
    for name, x, y in zip(names, photos(f"{folder}/clean"), photos(f"{folder}/noisy"), strict=True):
        files = {"PNG": y, "JPEG 90": compressed(y, 90), "JPEG 75": compressed(y, 75)}
        for file, given in files.items():
            scores = {"given": psnr(given, x), "restored": psnr(restored(given), x)}
            yield from (((file, group), scores) for group in ("all", name))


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
    for case in product(COLOURED, LEVELS):
        for x, y in pairs(folder, *case):
            gains = {"gain": psnr(restored(y), x) - psnr(y, x)}
            if not arguments.vary:
                gains["gain by hand"] = best_by_hand(x, y) - psnr(y, x)
            yield case, gains


def on_white(folder: str):
    for case in product(("white", "white, on grey"), (0.02, *LEVELS)):
        made = pairs(folder, *case)
        with TemporaryDirectory() as inputs, TemporaryDirectory() as out:
            for i, (_, y) in enumerate(made):
                picture(y).save(f"{inputs}/{i}.png")
            subprocess.run(
                [sys.executable, "-m", "nfcds", "restore", inputs, "--out", out, "task=denoise"],
                cwd=arguments.against,
                env=os.environ | {"PYTHONPATH": ""},
                check=True,
                capture_output=True,
            )
            for i, (x, y) in enumerate(made):
                yield case, {"ours": psnr(restored(y), x), "other": psnr(read(f"{out}/{i}.png"), x)}


def on_clean(folder: str):
    forms = {"colour": rounded, "grey": grey, "JPEG 75": partial(compressed, quality=75)}
    for (name, form), photo in product(forms.items(), photos(folder)):
        x = rounded(form(photo))
        score = psnr(restored(x), x)
        yield (name,), {"% unchanged": 100 * (score > 99), "% above 40 dB": 100 * (score > 40)}


def resized(x: np.ndarray, factor: float) -> np.ndarray:
    size = [round(side * factor) for side in x.shape[:0:-1]]
    return array(picture(x).resize(size, Image.Resampling.BICUBIC))


def on_tasks(folder: str):
    """Plain is bicubic enlarging, the blurred picture, or the nearest observed pixel."""
    rng = np.random.default_rng(0)
    noises = {
        "JPEG 75 at 0.1": lambda x: pair(x, "JPEG 75", 0.1, rng)[1],
        "a camera at 0.025": lambda x: rounded(x + 0.025 * camera(x, rng)),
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
            yield (task.split()[0], name), {"plain": psnr(plain, x), "restored": ours}


MEASUREMENTS = {
    "camera": on_cameras,
    "coloured": on_coloured,
    "white": on_white,
    "clean": on_clean,
    "tasks": on_tasks,
}


def report() -> None:
    for folder in arguments.folders:
        cases, scores = zip(*MEASUREMENTS[arguments.measurement](folder), strict=True)
        table = pd.DataFrame(scores, pd.MultiIndex.from_tuples(cases))
        means = table.groupby(level=list(range(len(cases[0])))).mean()
        print(folder, means.round(2), sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measurement", choices=MEASUREMENTS)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--against")
    parser.add_argument("--crop", type=int, default=sys.maxsize)
    parser.add_argument("--set", nargs="+", default=[])
    parser.add_argument("--vary", nargs="+", default=[])
    arguments = parser.parse_args()
    if arguments.measurement == "white" and not arguments.against:
        parser.error("white needs --against")
    for value in arguments.vary[1:]:
        constant = arguments.vary[0]
        owner = next(module for module in (noise, restoring) if hasattr(module, constant))
        setattr(owner, constant, float(value))
        print(f"{constant} = {value}")
        report()
    if not arguments.vary:
        report()
