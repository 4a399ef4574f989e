"""The tasks that are not spectral, against their trivial estimates.

python benchmarks/guided_tasks.py THUMBNAILS PHOTOS
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from common import show
from PIL import Image
from skimage.data import shepp_logan_phantom

import nfcds

TASKS = ("hdr", "jpeg", "deblur task.noise=poisson", "phase")


def line(name: str, before: pd.DataFrame, after: pd.DataFrame) -> None:
    show("tasks", name, "Trivial estimate", before)
    show("tasks", name, "Restored", after)


def of_seed(images: str, *words: str, seed: int = 0) -> pd.DataFrame:
    return nfcds.evaluate(images, *" ".join(words).split(), seed=seed).scores


def simulated(images: str) -> None:
    for task in TASKS:
        words = f"task={task} data.limit=12"
        plain = of_seed(images, words, "schedule=back_projection")
        line(f"`{task}`", plain, of_seed(images, words))
    runs = pd.concat(of_seed(images, words, seed=seed) for seed in range(4))
    best = runs.sort_values("psnr").groupby(level=0).tail(1)
    line("`phase`, each image's best PSNR of four seeds", plain, best)


def files(photos: str, work: Path) -> None:
    (folder := work / "jpeg").mkdir()
    for path in Path(photos).iterdir():
        Image.open(path).save(folder / f"{path.stem}.jpg", quality=10)
    restored = nfcds.restore_files(folder, "task=jpeg", out=work / "restored").path
    runs = (
        nfcds.score(each, reference=photos, out=f"{each}-scores") for each in (folder, restored)
    )
    line("JPEG files of quality 10", *(run.scores for run in runs))


def scans(work: Path) -> None:
    phantom = Image.fromarray((255 * shepp_logan_phantom()).round().astype("uint8"))
    phantom.resize((64, 64), Image.Resampling.LANCZOS).save(file := work / "phantom.png")
    for task in ("mri", "tomography"):
        run = nfcds.evaluate(file, task=task, sigma_y=0.01, out=work / task)
        plain = nfcds.score(run.path / "degraded", reference=file, out=work / f"{task}-plain")
        line(f"`{task}`", plain.scores, run.scores)


if __name__ == "__main__":
    simulated(sys.argv[1])
    with TemporaryDirectory() as folder:
        files(sys.argv[2], Path(folder))
        scans(Path(folder))
