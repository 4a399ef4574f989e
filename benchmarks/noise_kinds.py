"""Simulated noise, on (3, H, W) arrays on the [0, 1] scale."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage


def array(image: Image.Image) -> np.ndarray:
    return np.asarray(image.convert("RGB"), np.float32).transpose(2, 0, 1) / 255


def read(source) -> np.ndarray:
    return array(Image.open(source))


def read_all(*folders: str) -> list[np.ndarray]:
    return [read(path) for folder in folders for path in sorted(Path(folder).iterdir())]


def rounded(x: np.ndarray) -> np.ndarray:
    return (np.round(x.clip(0, 1) * 255) / 255).astype(np.float32)


def picture(x: np.ndarray) -> Image.Image:
    return Image.fromarray(np.round(x.clip(0, 1) * 255).astype(np.uint8).transpose(1, 2, 0))


def compressed(x: np.ndarray, quality: int, kind: str = "JPEG", **options) -> np.ndarray:
    buffer = io.BytesIO()
    picture(x).save(buffer, kind, quality=quality, **options)
    return read(buffer)


def grey(x: np.ndarray) -> np.ndarray:
    return np.tensordot([0.299, 0.587, 0.114], x, 1)[None].repeat(3, 0)


def blurred(x: np.ndarray, std) -> np.ndarray:
    return ndimage.gaussian_filter(x, std, axes=(-2, -1))


def unit(noise: np.ndarray) -> np.ndarray:
    return noise / (noise.std() + 1e-12)


def demosaiced(x: np.ndarray, sharp: bool = False) -> np.ndarray:
    """Through a Bayer mosaic. `sharp` interpolates colour differences, as cameras do."""
    sites = np.zeros_like(x)
    sites[0, ::2, ::2] = sites[2, 1::2, 1::2] = 1
    sites[1] = 1 - sites[0] - sites[2]
    cross, square = np.array([[0, 1, 0], [1, 4, 1], [0, 1, 0]]), np.outer([1, 2, 1], [1, 2, 1])
    green = ndimage.convolve(x[1] * sites[1], cross / 4, mode="mirror")
    if sharp:
        wide = np.zeros((5, 5))
        wide[::2, ::2] = np.array([[0, -1, 0], [-1, 4, -1], [0, -1, 0]]) / 8
        green += ndimage.convolve((x * sites)[::2].sum(0), wide, mode="mirror")
    base = green if sharp else 0
    red, blue = (
        base + ndimage.convolve((x[c] - base) * sites[c], square / 4, mode="mirror") for c in (0, 2)
    )
    return np.stack([red, green, blue])


def camera(x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The noise of a random camera, to first order and with unit deviation."""
    light = x.clip(0, 1) ** 2.2 + rng.uniform(0.005, 0.05)
    balance = np.array([rng.uniform(1.2, 2.6), 1, rng.uniform(1.2, 2.6)])[:, None, None]
    variance = balance * light + balance**2 * 10 ** rng.uniform(-3, -1)
    noise = demosaiced(np.sqrt(variance) * rng.standard_normal(x.shape), rng.random() < 0.8)
    noise += rng.uniform(0, 1) * (noise - noise.mean(0))  # the colour matrix
    noise *= light ** rng.uniform(-0.6, -0.3)  # the slope of the tone curve
    brightness = grey(noise)[:1]
    colour = blurred(noise - brightness, rng.uniform(0, 2.5)) * rng.uniform(0.3, 1.2)
    brightness = blurred(brightness, rng.uniform(0, 0.9))
    if rng.random() < 0.5:  # in-camera noise reduction flattens weak wiggles, and spares edges
        detail = brightness - blurred(brightness, 1.5)
        brightness -= rng.uniform(0.2, 0.8) * detail * np.exp(-blurred(unit(detail) ** 2, 0.7))
        edges = blurred(np.abs(grey(x) - blurred(grey(x), 2))[:1], 1.5)
        brightness *= 1 + rng.uniform(0, 1) * np.tanh(edges / 0.02)
    brightness += rng.uniform(0, 1.5) * rng.integers(2) * (brightness - blurred(brightness, 1))
    return unit(brightness + colour)


def _normal(x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal(x.shape)


KINDS = {
    "white": lambda x, s, rng: x + s * _normal(x, rng),
    "white, on grey": lambda x, s, rng: x + s * _normal(x[0], rng),
    "fine grain": lambda x, s, rng: x + s * _normal(x[0], rng),
    "coarse grain": lambda x, s, rng: x + s * unit(blurred(_normal(x[0], rng), 0.7)),
    "demosaiced": lambda x, s, rng: x + s * demosaiced(_normal(x, rng)),
    "JPEG 75": lambda x, s, rng: compressed(x + s * _normal(x, rng), 75),
    "JPEG 90": lambda x, s, rng: compressed(x + s * _normal(x, rng), 90),
}


def pair(x: np.ndarray, kind: str, sigma: float, rng: np.random.Generator):
    """A clean and a noisy 8-bit picture."""
    x = rounded(grey(x)) if kind.endswith("grey") else x
    return x, rounded(KINDS[kind](x, sigma, rng))
