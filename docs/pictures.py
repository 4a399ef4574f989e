"""Makes the README's before-and-after picture from scikit-image's CC0 and public-domain photos.

python docs/pictures.py
"""

from pathlib import Path

import torch
from PIL import Image, ImageOps
from skimage import data

import nfcds
from nfcds.data.pictures import Photo, to_image
from nfcds.operators.blur import Blur
from nfcds.operators.downsampling import Downsampling
from nfcds.operators.masking import Inpainting
from nfcds.results.figures import encoded, new_figure

SIZE = 128


def photo(levels, size=SIZE):
    image = ImageOps.fit(Image.fromarray(levels), (size, size), Image.Resampling.LANCZOS)
    return Photo.from_image(image).pixels[None]


torch.manual_seed(0)
motion, holes = Blur("motion"), Inpainting("random", 0.6)
noisy = photo(data.astronaut()) + 0.15 * torch.randn(1, 3, SIZE, SIZE)
shaken = motion(photo(data.coffee(), SIZE + 16))[..., 8:-8, 8:-8]  # so that it does not wrap around
cases = {
    "super-resolution ×4": ("sr", Downsampling(4)(photo(data.chelsea()))),
    "denoising": ("denoise", noisy),
    "motion blur": (motion, shaken),
    "60% of the pixels missing": (holes, holes(photo(data.rocket()))),
}

figure = new_figure(8, 4.2)
panels = figure.subplots(2, len(cases), subplot_kw={"xticks": [], "yticks": [], "frame_on": False})
for (above, below), (title, (task, pixels)) in zip(panels.T, cases.items(), strict=True):
    degraded = to_image(pixels[0])
    above.imshow(degraded, interpolation="nearest")
    above.set_title(title)
    below.imshow(nfcds.restore(degraded, task), interpolation="nearest")
panels[0, 0].set_ylabel("given")
panels[1, 0].set_ylabel("restored")
(Path(__file__).parent / "before_after.png").write_bytes(encoded(figure, "png", dpi=130))
