"""Time and peak memory of `nfcds restore` on stacks of more and more pages.

python benchmarks/stacks.py prior=gaussian
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tifffile
from skimage import data

PAGES = (2, 20, 200)


def measure(pages: int, overrides: list[str], folder: Path) -> str:
    """A noisy 12-bit photo of 512 × 512 pixels on each page, denoised with no σ_y given."""
    rng, stack = np.random.default_rng(0), folder / "stack.tif"
    noisy = (16.0 * data.camera() + rng.normal(0, 200, (512, 512)) for _ in range(pages))
    levels = (page.clip(0, 4095).astype(np.uint16) for page in noisy)
    tifffile.imwrite(stack, levels, shape=(pages, 512, 512), dtype=np.uint16)
    words = ["restore", str(stack), "task=denoise", *overrides, "--out", str(folder / "out")]
    process = subprocess.Popen([sys.executable, "-m", "nfcds", *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    megabytes, seconds = stack.stat().st_size / 1e6, usage.ru_utime + usage.ru_stime
    return (
        f"| {pages} | {megabytes:.0f} MB | {seconds:.1f} s | {usage.ru_maxrss * 1.024e-3:.0f} MB |"
    )


if __name__ == "__main__":
    print("| Pages | File | CPU time | Peak memory |\n| --- | --- | --- | --- |")
    for count in PAGES:
        with TemporaryDirectory() as name:
            print(measure(count, sys.argv[1:], Path(name)), flush=True)
