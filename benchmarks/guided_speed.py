"""DPS beside deepinv's and azula's, on one network and the same calls: python guided_speed.py

Each peer gets the network as diffusers loads it, and azula also ours. Neither has DAPS,
so ours is timed beside its calls of the plain network alone, which no DAPS on it could beat.
Times are the CPU's own, or on a GPU the clock's, and the least of several rounds taken in turn.
"""

import time

import deepinv
import torch
from azula.denoise import Denoiser, DiracPosterior
from azula.guidance.dps import DPSSampler
from azula.noise import VPSchedule
from common import engine, settings_of
from torch import Tensor

from nfcds.config.priors import find_prior
from nfcds.execution.problems import degrade
from nfcds.execution.solving import solve

IMAGES, CALLS, ROUNDS = 12, 4, 3
TASK = "task=sr task.kernel=pool task.sigma_y=0.025 schedule=paper"


def denoised(prior, u: Tensor, v: float) -> Tensor:
    """Through the network alone, without our tiling."""
    t = int(((1 / prior.alpha_bar - 1).sqrt() - v).abs().argmin())
    return u - v * prior.predict(u / (1 + v**2) ** 0.5, t)


class ForAzula(Denoiser):
    def __init__(self, prior) -> None:
        super().__init__()
        self.prior, self.schedule = prior, VPSchedule()

    def forward(self, x: Tensor, t: Tensor) -> DiracPosterior:
        a, b = self.schedule(t)
        return DiracPosterior(denoised(self.prior, x / a, float(b / a)))


class ForDeepinv(torch.nn.Module):
    def __init__(self, prior) -> None:
        super().__init__()
        self.prior = prior

    def forward(self, x: Tensor, sigma, **_) -> Tensor:
        v = 2 * float(torch.as_tensor(sigma).flatten()[0])
        return (denoised(self.prior, 2 * x - 1, v) + 1) / 2


def seconds(run, prior) -> tuple[float, int]:
    """With the calls that the network really got."""
    clock, calls = time.perf_counter if engine().device.type != "cpu" else time.process_time, []
    hook = prior.network.register_forward_hook(lambda _, inputs, __: calls.append(len(inputs[0])))
    start = clock()
    run().sum().item()
    hook.remove()
    return clock() - start, sum(calls) // IMAGES


def main() -> None:
    dps = settings_of(TASK, f"method=dps schedule.steps={CALLS}")
    daps = settings_of(TASK, f"method=daps schedule.steps=2 method.ode_steps={CALLS}")
    ours, plain = engine().prior(dps), find_prior(settings_of("prior.accelerate=false").prior)
    plain.prepare(device := engine().device)
    names, clean = list(map(str, range(IMAGES))), torch.rand(IMAGES, 3, ours.size, ours.size)
    problem, noise = degrade(dps, clean.to(device), names), torch.randn_like(clean).to(device)
    physics = deepinv.physics.LinearPhysics(problem.operator, problem.operator.adjoint)

    def azula(prior) -> Tensor:
        return DPSSampler(ForAzula(prior), problem.y, problem.operator, steps=CALLS, silent=True)(
            noise
        )

    def deep(prior) -> Tensor:
        sampler = deepinv.sampling.DPS(ForDeepinv(prior), num_steps=CALLS + 1, device=device)
        return sampler((problem.y + 1) / 2, physics, x_init=noise.shape, denoise_output=False)

    @torch.no_grad()
    def calls_alone() -> Tensor:
        return sum(plain.predict(noise, 500) for _ in range(daps.calls))

    runs = {
        "DPS, ours": (lambda: solve(dps, ours, problem, names), ours),
        "DPS, azula": (lambda: azula(plain), plain),
        "DPS, deepinv": (lambda: deep(plain), plain),
        "DPS, azula on our rewritten network": (lambda: azula(ours), ours),
        "DAPS, ours": (lambda: solve(daps, ours, problem, names), ours),
        "DAPS's calls alone, on the plain network": (calls_alone, plain),
    }
    rounds = [{name: seconds(*run) for name, run in runs.items()} for _ in range(ROUNDS)]
    for name in runs:
        least, calls = min(each[name] for each in rounds)
        print(f"{name}: {calls} calls, {least / IMAGES / calls:.4f} s per image and call")


if __name__ == "__main__":
    main()
