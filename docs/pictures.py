"""Makes the manual's pictures, from scikit-image's CC0 and public-domain photos.

python docs/pictures.py [before_after] [figures] [explorer]
"""

import shutil
import sys
from pathlib import Path

import torch
from matplotlib.figure import Figure
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright
from skimage import data

import nfcds
from nfcds.data.pictures import Photo, to_image
from nfcds.operators.blur import Blur
from nfcds.operators.downsampling import Downsampling
from nfcds.operators.masking import Inpainting

DOCS, RUNS = Path(__file__).parent, Path("runs/docs")
SIZE = 128


def photo(levels, size=SIZE):
    image = ImageOps.fit(Image.fromarray(levels), (size, size), Image.Resampling.LANCZOS)
    return Photo.from_image(image).pixels[None]


def before_after():
    torch.manual_seed(0)
    motion, holes = Blur("motion"), Inpainting("random", 0.6)
    noisy = photo(data.astronaut()) + 0.15 * torch.randn(1, 3, SIZE, SIZE)
    shaken = motion(photo(data.coffee(), SIZE + 16))[..., 8:-8, 8:-8]  # or it would wrap around
    cases = {
        "super-resolution ×4": ("sr", Downsampling(4)(photo(data.chelsea()))),
        "denoising": ("denoise", noisy),
        "motion blur": (motion, shaken),
        "60% of the pixels missing": (holes, holes(photo(data.rocket()))),
    }

    figure = Figure((8, 4.2), layout="constrained")
    panels = figure.subplots(
        2, len(cases), subplot_kw={"xticks": [], "yticks": [], "frame_on": False}
    )
    for (above, below), (title, (task, pixels)) in zip(panels.T, cases.items(), strict=True):
        degraded = to_image(pixels[0])
        above.imshow(degraded, interpolation="nearest")
        above.set_title(title, fontsize=9)
        below.imshow(nfcds.restore(degraded, task), interpolation="nearest")
    panels[0, 0].set_ylabel("given")
    panels[1, 0].set_ylabel("restored")
    figure.savefig(DOCS / "before_after.png", dpi=130)


def figures():
    for name in ("fig1", "fig2", "fig3"):
        found = nfcds.experiment(name, "wandb.mode=disabled", out=RUNS / name)
        found.figure().savefig(DOCS / f"{name}.png", dpi=150)


def crops():
    """Three parts of each photo, as thumbnails."""
    folder = RUNS / "crops"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("astronaut", "chelsea", "coffee", "rocket"):
        image = Image.fromarray(getattr(data, name)())
        for i, (x, y, share) in enumerate([(0.5, 0.5, 1), (0.4, 0.1, 0.5), (0.55, 0.75, 0.6)]):
            side = share * min(image.size)
            left, top = x * (image.width - side), y * (image.height - side)
            part = image.resize(
                (32, 32), Image.Resampling.LANCZOS, (left, top, left + side, top + side)
            )
            part.save(folder / f"{name}_{i + 1}.png")
    return folder


def explorer():
    """The top of an ablation's page, with the viewer brought up beneath its charts."""
    words = ("ablation_variance", crops(), "task=denoise", "wandb.mode=disabled")
    found = nfcds.experiment(*words, out=RUNS / "explorer")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto((found.path / "report.html").resolve().as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        page.add_style_tag(content="[data-name=calls], .note { display: none }")
        box = page.locator("#panes").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1400, "height": box["y"] + box["height"] + 15}
        page.screenshot(path=DOCS / "explorer.png", full_page=True, clip=clip)


if __name__ == "__main__":
    for make in (before_after, figures, explorer):
        if make.__name__ in sys.argv or not sys.argv[1:]:
            make()
