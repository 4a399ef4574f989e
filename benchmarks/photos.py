"""`nfcds.restore` with no noise level given, against the classical answers.

python benchmarks/photos.py PHOTOS
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from noise_kinds import array, picture
from PIL import Image, ImageOps
from skimage.restoration import denoise_nl_means

import nfcds
from nfcds.operators.downsampling import Downsampling

CROP = 56  # for the kernels


def scores(photos: list[Image.Image], restore: Callable[[int], Image.Image]) -> str:
    with TemporaryDirectory() as work:
        for kind, made in (("clean", photos), ("ours", map(restore, range(len(photos))))):
            Path(work, kind).mkdir()
            for i, image in enumerate(made):
                image.save(f"{work}/{kind}/{i}.png")
        words = f"{work}/ours", "wandb.mode=disabled"
        run = nfcds.score(*words, reference=f"{work}/clean", out=f"{work}/scores")
        return "{psnr:.2f} / {lpips:.3f}".format(**run.summary)


def denoising(photos: list[Image.Image]) -> None:
    rng = np.random.default_rng(0)
    noisy = [picture(rng.normal(array(photo), 0.1).clip(0, 1)) for photo in photos]

    def classical(i: int) -> Image.Image:
        return picture(denoise_nl_means(array(noisy[i]), 5, 6, h=0.06, sigma=0.1, channel_axis=0))

    ours = scores(photos, lambda i: nfcds.restore(noisy[i], "denoise"))
    print(f"Denoising at 0.1: {ours}; non-local means {scores(photos, classical)}")


def enlarging(photos: list[Image.Image], scale: int, kernel: str) -> None:
    operator = Downsampling(scale, kernel)
    small = [picture(operator(torch.from_numpy(array(p))).clamp(0, 1).numpy()) for p in photos]
    found = {"bicubic": lambda i: small[i].resize(photos[i].size, Image.Resampling.BICUBIC)}
    for told in dict.fromkeys(["bicubic", kernel]):
        words = "sr", f"task.scale={scale}", f"task.kernel={told}"
        found[f"told {told}"] = lambda i, words=words: nfcds.restore(small[i], *words)
    print(f"{kernel} ×{scale}:", *(f"{k} {scores(photos, each)};" for k, each in found.items()))


if __name__ == "__main__":
    whole = [Image.open(path).convert("RGB") for path in sorted(Path(sys.argv[1]).iterdir())]
    denoising(whole)
    enlarging(whole, 4, "bicubic")
    middles = [ImageOps.crop(photo, (photo.width - CROP) // 2) for photo in whole]
    for scale, kernel in ((2, "nearest"), (4, "nearest"), (4, "bicubic_aliased")):
        enlarging(middles, scale, kernel)
