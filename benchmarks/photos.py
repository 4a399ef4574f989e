"""`nfcds.restore` with no noise level given, against the classical answers.

python benchmarks/photos.py PHOTOS
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch
from common import show
from noise_kinds import array, picture
from PIL import Image, ImageOps
from skimage.restoration import denoise_nl_means

import nfcds
from nfcds.operators.downsampling import Downsampling

CROP = 56  # for the kernels


def scores(photos: list[Image.Image], restore: Callable[[int], Image.Image]) -> pd.DataFrame:
    with TemporaryDirectory() as work:
        for kind, made in (("clean", photos), ("ours", map(restore, range(len(photos))))):
            Path(work, kind).mkdir()
            for i, image in enumerate(made):
                image.save(f"{work}/{kind}/{i}.png")
        words = f"{work}/ours", "wandb.mode=disabled"
        run = nfcds.score(*words, reference=f"{work}/clean", out=f"{work}/scores")
        return run.scores


def denoising(photos: list[Image.Image]) -> None:
    rng = np.random.default_rng(0)
    noisy = [picture(rng.normal(array(photo), 0.1).clip(0, 1)) for photo in photos]

    def classical(i: int) -> Image.Image:
        return picture(denoise_nl_means(array(noisy[i]), 5, 6, h=0.06, sigma=0.1, channel_axis=0))

    found = {"nfcds": lambda i: nfcds.restore(noisy[i], "denoise"), "Classical": classical}
    for column, restore in found.items():
        show("photos", "Denoising at 0.1", column, scores(photos, restore))


def enlarged(photos: list[Image.Image], scale: int, kernel: str, told: str | None) -> pd.DataFrame:
    """By nfcds if it is `told` a kernel, and else by Pillow."""
    operator = Downsampling(scale, kernel)
    small = [picture(operator(torch.from_numpy(array(p))).clamp(0, 1).numpy()) for p in photos]
    if not told:
        return scores(photos, lambda i: small[i].resize(photos[i].size, Image.Resampling.BICUBIC))
    words = "sr", f"task.scale={scale}", f"task.kernel={told}"
    return scores(photos, lambda i: nfcds.restore(small[i], *words))


if __name__ == "__main__":
    whole = [Image.open(path).convert("RGB") for path in sorted(Path(sys.argv[1]).iterdir())]
    denoising(whole)
    for column, told in {"nfcds": "bicubic", "Classical": None}.items():
        show("photos", "SR ×4", column, enlarged(whole, 4, "bicubic", told))
    middles = [ImageOps.crop(photo, (photo.width - CROP) // 2) for photo in whole]
    for scale, kernel in ((2, "nearest"), (4, "nearest"), (4, "bicubic_aliased")):
        ways = {"Pillow's bicubic": None, "The default kernel": "bicubic", "The right one": kernel}
        for column, told in ways.items():
            show("kernels", f"`{kernel}` ×{scale}", column, enlarged(middles, scale, kernel, told))
