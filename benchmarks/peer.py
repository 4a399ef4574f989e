"""deepinv's samplers on our prior, measurements and scores. For thumbnails: the SVD is dense."""

import time
from pathlib import Path

import deepinv
import numpy as np
import pandas as pd
import torch
import yaml
from common import engine, kept
from torch import Tensor
from torch.nn.functional import pad

from nfcds.data.pictures import to_levels
from nfcds.execution.batching import Workload
from nfcds.execution.protocol import degrade
from nfcds.jobs.inputs import Paths, inputs_for

VALUES = Path(__file__).with_name("peer.yaml")


class Denoiser(torch.nn.Module):
    """The prior as deepinv wants it: [0, 1] images and a noise deviation in, clean images out."""

    def __init__(self, prior) -> None:
        super().__init__()
        self.prior, self.levels = prior, (1 / prior.alpha_bar - 1).sqrt() / 2

    def forward(self, x: Tensor, sigma: float) -> Tensor:
        t = int((self.levels - float(sigma)).abs().argmin())
        a = float(self.prior.alpha_bar[t]) ** 0.5
        return x - float(sigma) * self.prior(a * (2 * x - 1), t)


class Spectral(deepinv.physics.DecomposablePhysics):
    def prox_l2(self, z: Tensor, y: Tensor, gamma: float, **_) -> Tensor:
        """deepinv's own form fills the null space with rounding errors when there is no noise."""
        residual = self.U_adjoint(y - self.A(z))
        return z + self.V(residual * self.mask / (self.mask**2 + 1 / gamma))


def physics_of(recipe, side: int, device: torch.device):
    noise = deepinv.physics.GaussianNoise(recipe.sigma_y)
    if recipe.operator.scale == 1:
        return deepinv.physics.Denoising(noise, device=device)
    basis = torch.eye(side**2, device=device).view(-1, 1, side, side)
    u, s, vh = torch.linalg.svd(recipe.operator(basis).flatten(1).T)
    small, null = side // recipe.operator.scale, side**2 - len(s)
    return Spectral(
        U=lambda c: (c[..., : len(s)] @ u.T).unflatten(-1, (small, small)),
        U_adjoint=lambda y: pad(y.flatten(2) @ u, (0, null)),
        V=lambda c: (c @ vh).unflatten(-1, (side, side)),
        V_adjoint=lambda x: x.flatten(2) @ vh.T,
        mask=pad(s, (0, null)).expand(1, 3, -1),
        noise_model=noise,
        device=device,
    )


def sampler_of(values: dict, denoiser: Denoiser, physics, device: torch.device):
    sigma_y = float(physics.noise_model.sigma)
    if values["sampler"] == "DiffPIR":
        fidelity, zeta = deepinv.optim.L2(), values["zeta"]
        physics.noise_model = deepinv.physics.GaussianNoise(max(sigma_y, 0.001))  # it divides by it
        return deepinv.sampling.DiffPIR(
            denoiser, fidelity, sigma_y, values["steps"], zeta, values["lam"], device=device
        )
    # Its DDRM cannot start below the noise of the back-projection.
    start = 1.001 * sigma_y / float(physics.mask[physics.mask > 0].min()) + values["headroom"]
    sigmas = start * values["end"] ** (np.linspace(0, 1, values["steps"]) ** values["curve"])
    return deepinv.sampling.DDRM(denoiser, sigmas, values["eta"])


def run(images: str, settings, values: dict) -> pd.DataFrame:
    """The scores and seconds of each image, sampled in batches of our size."""
    sources, device = inputs_for(settings, Paths([images])).sources, engine().device
    prior, scorer, rows = engine().prior(settings), engine().scorer(settings), []
    physics = physics_of(settings, sources[0].size[0], device)
    sampler = sampler_of(values, Denoiser(prior), physics, device)
    torch.manual_seed(settings.seed)
    for batch in Workload.of(settings).batches(sources, device):
        clean = torch.stack([source.read().pixels for source in batch]).to(device)
        y = degrade(settings, clean, [s.name for s in batch]).y
        start = time.perf_counter()
        restored = to_levels(sampler((y + 1) / 2, physics).nan_to_num()).cpu()
        spent = {"seconds": (time.perf_counter() - start) / len(batch)}
        rows += [row | spent for row in scorer(restored.to(clean) / 255, clean)]
    return pd.DataFrame(rows)


def mean_scores(images: str, settings, values: dict) -> dict[str, float]:
    key = [inputs_for(settings, Paths([images])).digests, settings.task_label, values]
    key += [settings.prior.as_dict(), settings.metrics.lpips, settings.seed]
    return kept(key, lambda: run(images, settings, values).mean().to_dict())


def tuned() -> dict[str, dict]:
    return yaml.safe_load(VALUES.read_bytes())
