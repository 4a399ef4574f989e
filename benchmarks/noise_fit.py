"""Fits nfcds/data/noise_reader.safetensors.

    python benchmarks/noise_fit.py CAMERA CLEAN_FOLDER...

CAMERA has real pairs in clean/ and noisy/. Their noise, and simulated noise, is put on the clean
photos, on some of scikit-image's samples and on random drawings. The tests' cat is left out.
"""

import sys
from dataclasses import dataclass

import numpy as np
import torch
from noise_kinds import (
    array,
    blurred,
    camera,
    compressed,
    demosaiced,
    grey,
    picture,
    read_all,
    rounded,
    unit,
)
from PIL import Image, ImageDraw
from safetensors.torch import save_file
from skimage import data
from torch.nn import functional

from nfcds.data.bands import block_powers, blocks_of, variance
from nfcds.data.noise_reader import WEIGHTS, NoiseReader, describe, telling_blocks

EXAMPLES, BLOCKS, BATCH, EPOCHS = 140_000, 96, 128, 24
SAMPLES = ("astronaut", "camera", "coins", "immunohistochemistry", "page", "text", "rocket")
TEXTURES = ("brick", "grass", "gravel")
SIDES = {16: 0.03, 24: 0.04, 32: 0.13, 48: 0.15, 64: 0.25, 96: 0.2, 128: 0.2}
RESIZERS = {Image.LANCZOS: 0.55, Image.BICUBIC: 0.3, Image.BOX: 0.1, Image.NEAREST: 0.05}
FAINTEST = 0.008  # the deviation of the least noise that is simulated
NEGLIGIBLE = 0.004  # an amplitude; errors far below it cost nothing
HARM = 2.5  # touching a clean photo counts like leaving this many decibels in a noisy one


def mean_powers(x: np.ndarray) -> torch.Tensor:
    return powers(x).mean(0)


def powers(x: np.ndarray) -> torch.Tensor:
    return block_powers(blocks_of(torch.from_numpy(x.astype(np.float32)))[::4])


@dataclass
class Maker:
    """Makes examples at random."""

    rng: np.random.Generator
    photos: list[np.ndarray]
    pairs: list[tuple[np.ndarray, np.ndarray]]

    def __post_init__(self) -> None:
        samples = [getattr(data, name)() for name in SAMPLES] + [data.stereo_motorcycle()[0]]
        self.sources = {
            "thumbnails": [picture(x) for x in self.photos if x.shape[1] < 64],
            "photos": [picture(x) for x in self.photos if x.shape[1] >= 64],
            "close-ups": [picture(clean) for clean, _ in self.pairs],
            "samples": [Image.fromarray(sample) for sample in samples],
            "textures": [Image.fromarray(getattr(data, name)()) for name in TEXTURES],
            "drawings": [self.drawing() for _ in range(150)],
        }

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def one_of(self, options):
        """`options` is a list, or a dict of probabilities."""
        odds = list(options.values()) if isinstance(options, dict) else None
        return list(options)[self.rng.choice(len(options), p=odds)]

    def between(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return low * (high / low) ** self.rng.random()

    def drawing(self) -> Image.Image:
        """Overlapping shapes of all sizes, which have roughly a photograph's statistics."""
        rng, image = self.rng, Image.new("RGB", (384, 384), "grey")
        pen, smallest, vivid = ImageDraw.Draw(image), self.between(2, 12), self.between(3, 50)
        for _ in range(int(30_000 / smallest**1.5)):
            radii = min(150, smallest / rng.random() ** 0.6) * rng.uniform(0.3, 1.5, 2)
            centre = rng.uniform(0, 384, 2)
            colour = tuple((rng.uniform(20, 235) + vivid * rng.standard_normal(3)).astype(int))
            if self.chance(0.7):
                pen.ellipse([*(centre - radii), *(centre + radii)], colour)
            else:
                pen.line([*centre, *(centre + 4 * radii * rng.standard_normal(2))], colour, 2)
        return image

    def scene(self) -> np.ndarray:
        shares = dict(zip(self.sources, (0.35, 0.23, 0.1, 0.17, 0.08, 0.07), strict=True))
        rng, image = self.rng, self.one_of(self.sources[self.one_of(shares)])
        most = min(image.size)
        zoom = self.one_of([1, 1, 2, 2, 0])
        side = self.one_of(SIDES) if zoom == 0 else min(most, self.one_of(SIDES))
        zoom = (self.between(0.2, 0.8), 1, self.between(1, 1.3 * most / side))[zoom]
        span = min(most, int(side * zoom))
        left, top = (int(rng.integers(length - span + 1)) for length in image.size)
        box = (left, top, left + span, top + span)
        x = self.turned(array(image.resize((side, side), self.one_of(RESIZERS), box)))
        if self.chance(0.5 if image.mode == "L" else 0.04):
            x = grey(x) * rng.uniform(0.4, 1.1, (3, 1, 1))
        elif self.chance(0.3):
            x = x[rng.permutation(3)]
        if self.chance(0.6):
            x = x ** self.between(0.6, 1.7)
            x = grey(x) + rng.uniform(0.3, 1.6) * (x - grey(x))
            x = x.mean() + self.between(0.4, 1.5) * (x - x.mean()) + rng.normal(0, 0.1)
        if self.chance(0.02):
            x = blurred(x, side / 4)
        elif self.chance(0.12):
            x = blurred(x, rng.uniform(0.3, 2, 2))
        elif self.chance(0.1):
            x = x + rng.uniform(0.2, 1) * (x - blurred(x, 1))
        return x.clip(0, 1)

    def turned(self, x: np.ndarray) -> np.ndarray:
        return np.rot90(x, self.rng.integers(4), (1, 2))[..., :: self.one_of([1, -1])]

    def real(self, side: int) -> np.ndarray:
        """A clean crop, and its camera's noise."""
        clean, noisy = self.one_of(self.pairs)
        top, left = (self.rng.integers(length - side + 1) for length in clean.shape[1:])
        both = np.concatenate([clean, noisy - clean])[:, top : top + side, left : left + side]
        return self.turned(both).reshape(2, 3, side, side)

    def noise(self, x: np.ndarray, kind: str) -> np.ndarray:
        rng = self.rng
        z = rng.standard_normal(x.shape)
        if self.chance(0.1):
            z = unit(rng.uniform(-1, 1, x.shape) if self.chance(0.5) else rng.laplace(size=x.shape))
        match kind:
            case "white":
                return z
            case "camera":
                return camera(x, rng)
            case "real":
                noise = unit(self.real(x.shape[1])[1])
                return noise.mean(0) + rng.uniform(0.4, 1.3) * (noise - noise.mean(0))
            case "grain":
                noise = blurred(z[:1], rng.integers(2) * rng.uniform(0.3, 1.4)).repeat(3, 0)
            case "demosaiced":
                noise = demosaiced(z, self.chance(0.4))
            case _:
                std, light = rng.uniform(0, 1.2), z.mean(0)
                colour = blurred(z - light, std + rng.integers(2) * rng.uniform(0, 1.5))
                noise = blurred(light, std) + self.between(0.2, 2) * colour
                noise *= rng.uniform(0.6, 1.4, (3, 1, 1))
        return noise * np.sqrt(x + rng.uniform(0.02, 0.3)) if self.chance(0.2) else noise

    def label(self, side: int) -> Image.Image:
        """A transparent layer with a label or a border, which will have no noise."""
        rng = self.rng
        layer = Image.new("RGBA", (side, side))
        pen, (paper, ink) = ImageDraw.Draw(layer), map(tuple, rng.integers(256, size=(2, 3)))
        left, top = rng.integers(side * 3 // 4, size=2)
        if self.chance(0.4):
            pen.rectangle([0, 0, side, side], outline=paper, width=int(rng.integers(1, side // 5)))
        else:
            pen.rectangle([left, top, left + side * rng.uniform(0.1, 0.5), top + side // 6], paper)
        if self.chance(0.5):
            pen.text((left, top), "No. 27", ink)
        return layer

    def mask(self, side: int) -> np.ndarray:
        rng = self.rng
        if self.chance(0.6):
            return rng.random((side, side)) > rng.uniform(0.05, 0.9)
        if self.chance(0.4):
            return blurred(rng.standard_normal((side, side)), rng.uniform(1, 8)) > 0
        period = rng.integers(2, 9)
        kept = np.arange(side) % period >= rng.integers(1, period)
        return np.rot90(kept[:, None] & (kept | self.chance(0.6)), rng.integers(2)).copy()

    def example(self) -> tuple[torch.Tensor, ...]:
        """Features; the noise's amplitudes; the decibels in removing it; whether it is white."""
        kinds = {"none": 0.38, "white": 0.18, "grain": 0.1, "demosaiced": 0.06, "camera": 0.13}
        kind = self.one_of(kinds | {"real": 0.06, "real pair": 0.02, "other": 0.07})
        if kind == "real pair":
            x, noise = self.real(self.one_of(SIDES))
            noise = noise * self.between(0.4, 1.3)
        else:
            x = self.scene()
            highest = 0.08 if kind in ("camera", "real") else 0.7 if self.chance(0.25) else 0.25
            level = self.between(FAINTEST, highest)
            noise = 0 * x if kind == "none" else level * unit(self.noise(x, kind))
        pair, white = np.stack([x, x + noise]), kind == "white"
        if self.chance(0.3):
            pair = np.stack([grey(x), grey(x) + unit(grey(noise)) * noise.std()])
            white |= kind == "grain" and np.mean(noise[..., 1:] * noise[..., :-1]) < noise.var() / 9
            if self.chance(0.25):
                pair, white = pair.clip(0, 1) * self.rng.uniform(0.55, 1.1, (3, 1, 1)), False
        covered = np.zeros(x.shape[1:])
        if self.chance(0.1):
            white &= not np.allclose(pair[:, 0], pair[:, 1])
            label = self.label(x.shape[1])
            covered = np.asarray(label)[..., 3] / 255
            pair += covered * (array(label) - pair)
        x, y = pair
        if self.chance(0.3):
            quality, halving = int(self.rng.triangular(30, 90, 100)), self.one_of([0, 1, 2, 2])
            y = compressed(y, quality, "WEBP" if self.chance(0.08) else "JPEG", subsampling=halving)
            white = False
        elif self.chance(0.9):
            y = rounded(y)

        observed = self.mask(x.shape[1]) if self.chance(0.1) else np.ones(x.shape[1:], bool)
        blocks, seen = telling_blocks(torch.tensor(y).float(), torch.from_numpy(observed))
        if not len(blocks):
            return self.example()
        some = np.resize(self.rng.permutation(len(blocks)), BLOCKS)
        features = describe(blocks[some], seen[some], int(observed.sum()))

        # What compression took from the scene is an error, but no noise that could be removed.
        error = mean_powers(y - x) + 1e-12
        added = mean_powers(pair[1] - x).maximum(mean_powers(pair[1].clip(0, 1) - x.clip(0, 1)))
        truth = error.minimum(mean_powers(y)).minimum(2 * added)
        removable = (truth**2 / (truth + powers(x) + 1e-12)).mean(0)  # by an ideal Wiener filter
        gain = -10 * (1 - variance(removable) / variance(error)).clamp(min=0.01).log10()
        bare = 1 - blocks_of(torch.from_numpy(covered)[None]).mean().float()
        return features.half(), (truth / bare).sqrt(), gain, torch.tensor(float(white))


def examples(cameras: str, folders: list[str], count: int) -> list[torch.Tensor]:
    pairs = zip(read_all(f"{cameras}/clean"), read_all(f"{cameras}/noisy"), strict=True)
    maker = Maker(np.random.default_rng(0), read_all(*folders), list(pairs))
    made = [maker.example() for _ in range(count)]
    return [torch.stack(column) for column in zip(*made, strict=True)]


def loss(reader: NoiseReader, features, truth, gain, white) -> torch.Tensor:
    """Noise matters by the decibels that removing it would gain."""
    noisy_odds, white_odds, amplitudes = reader(features.float())
    noisy, worth = gain > 0, (gain / HARM).clamp(max=1.5)
    errors = ((amplitudes + NEGLIGIBLE) / (truth + NEGLIGIBLE)).log()
    errors = functional.smooth_l1_loss(errors, 0 * truth, beta=0.05, reduction="none")
    entropy = functional.binary_cross_entropy_with_logits
    return torch.stack(
        [
            entropy(noisy_odds, noisy.float(), torch.where(noisy, worth, 1)),
            0.3 * entropy(white_odds, white, worth),
            3 * (worth * errors.mean((1, 2))).mean(),
        ]
    )


def fit(columns: list[torch.Tensor], epochs: int) -> NoiseReader:
    torch.manual_seed(0)
    reader, count = NoiseReader(), len(columns[0])
    optimiser = torch.optim.AdamW(reader.parameters(), betas=(0.9, 0.99), weight_decay=0.02)
    steps = epochs * -(-count // BATCH)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, steps, pct_start=0.1)
    for epoch in range(epochs):
        seen = []
        for batch in torch.randperm(count).split(BATCH):
            losses = loss(reader, *(column[batch] for column in columns))
            optimiser.zero_grad()
            losses.sum().backward()
            torch.nn.utils.clip_grad_norm_(reader.parameters(), 1)
            optimiser.step()
            rates.step()
            seen.append(losses.detach())
        print(epoch, torch.stack(seen).mean(0), flush=True)
    return reader


if __name__ == "__main__":
    fitted = fit(examples(sys.argv[1], sys.argv[2:], EXAMPLES), EPOCHS)
    save_file(fitted.state_dict(), str(WEIGHTS))
