"""Writes pixels.npz: every recipe on the Gaussian prior. Run it with commit 0c366b9."""

from itertools import product

import numpy as np
import torch
from nfcds.photos import to_levels
from nfcds.recipes.restoring import solve
from nfcds.runs.overrides import parse
from nfcds.runs.protocol import degrade
from nfcds.runs.settings import resolve

from nfcds.priors.gaussian import GaussianPrior

PROBLEMS = [f"task=sr task.scale={s} task.sigma_y={n}" for s in (2, 3, 4) for n in (0, 0.02, 0.1)]
PROBLEMS += [f"task=denoise task.sigma_y={n}" for n in (0.1, 0.3)]
PROBLEMS += [
    f"task={task} task.sigma_y={n}"
    for task in ("deblur", "inpaint", "colorize", "sensing", "generate")
    for n in (0, 0.05)
]
METHODS = ("dd_nrlg", "ddrm", "ddnm", "ddpg", "idpg", "diffpir", "ddim")
SCHEDULES = ("fast", "perceptual", "paper schedule.steps=5", "one_pass", "back_projection")

clean = torch.rand(1, 3, 12, 12, generator=torch.Generator().manual_seed(0))
recipes, pixels = [], []
for problem, method, name, schedule in product(PROBLEMS, METHODS, ("none", "nfcds"), SCHEDULES):
    words = f"{problem} method={method} filter={name} schedule={schedule}"
    recipe = resolve(parse(words.split())).recipe
    restored = solve(recipe, GaussianPrior(12), degrade(recipe, clean, ["a"], 0), ["a"], 0)
    recipes.append(words)
    pixels.append(to_levels(restored)[0, :, 3:7, 3:7].numpy())
np.savez_compressed("pixels.npz", clean=clean, recipes=recipes, pixels=pixels)
