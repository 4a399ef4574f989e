import itertools

import pytest
import torch

import nfcds
from nfcds.methods.dd_nrlg import DDNRLG
from nfcds.methods.ddnm import DDNM
from nfcds.methods.ddrm import DDRM
from nfcds.methods.diffpir import DiffPIR
from nfcds.operators.downsampling import Downsampling
from nfcds.priors.gaussian import GaussianPrior
from nfcds.sampling.filters import Shaping
from nfcds.sampling.loop import Sampler
from nfcds.sampling.method import Method
from nfcds.sampling.schedules import Published
from nfcds.sampling.state import Level, Prediction, Problem, Step
from nfcds.sampling.streams import Streams

SIZE, OPERATOR = 8, Downsampling(2)


def measured(sigma):
    return Problem(
        OPERATOR, torch.rand(1, 3, 4, 4, generator=torch.Generator().manual_seed(1)), sigma
    )


def result(method, sigma, steps=10):
    sampler = Sampler(method, Shaping(), Published(steps))
    *_, last = sampler.states(GaussianPrior(SIZE), measured(sigma), Streams(0, ["a"], ""))
    return last.x


def by_matrices(timesteps, start, correct, zeta):
    """The whole loop on a flat vector in float64, with the same draws."""
    prior, streams = GaussianPrior(SIZE), Streams(0, ["a"], "")

    def draw():
        return streams.normal(torch.empty(1, 3, SIZE, SIZE)).flatten().double()

    alpha_bar = torch.cat([prior.alpha_bar, torch.ones(1)])
    a, b = alpha_bar.sqrt(), (1 - alpha_bar).sqrt()
    x = start(a[timesteps[0]], b[timesteps[0]], draw())
    for t, after in itertools.pairwise(timesteps):
        epsilon = prior(x.view(1, 3, SIZE, SIZE), t).flatten()
        signal = correct((x - b[t] * epsilon) / a[t], a[t], b[t])
        noise = (1 - zeta) ** 0.5 * (x - a[t] * signal) / b[t] + zeta**0.5 * draw()
        x = a[after] * signal + b[after] * noise
    return x.float().view(1, 3, SIZE, SIZE)


@pytest.mark.parametrize("sigma", [0, 0.1])
def test_dd_nrlg_against_dense_matrices(sigma, dense):
    matrix, y = dense(OPERATOR, SIZE, SIZE), measured(sigma).y.flatten().double()

    def correct(x0, a, b):
        covariance = (b / a) ** 2 * matrix @ matrix.T + sigma**2 * torch.eye(len(y))
        score = matrix.T @ torch.linalg.solve(covariance, y - matrix @ x0) / a  # Eq. 10
        return x0 + 0.8 * b**2 / a * score

    expected = by_matrices([*range(900, -1, -100), -1], lambda a, b, z: z, correct, zeta=0.6)
    torch.testing.assert_close(result(DDNRLG(0.8, 0.6), sigma), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("sigma", [0, 0.1])
def test_diffpir_against_dense_matrices(sigma, dense):
    matrix, y = dense(OPERATOR, SIZE, SIZE), measured(sigma).y.flatten().double()

    def correct(x0, a, b):
        rho = 7 * max(sigma / 2, 0.001) ** 2 * (a / b) ** 2
        normal = matrix.T @ matrix + rho * torch.eye(len(x0), dtype=torch.float64)
        return torch.linalg.solve(normal, matrix.T @ y + rho * x0.clamp(-1, 1))

    def start(a, b, z):
        return a * torch.linalg.pinv(matrix) @ y + b * z

    expected = by_matrices([999, 499, 292, 133, 0], start, correct, zeta=0.3)
    torch.testing.assert_close(result(DiffPIR(7, 0.3), sigma, 5), expected, atol=1e-4, rtol=0)


def test_ddnm_plus_is_ddrm_apart_from_the_start():
    class FromNoise(DDRM):
        start = Method.start

    torch.testing.assert_close(result(DDNM(0.7), 0.1), result(FromNoise(0.7, eta_b=1), 0.1))


def test_noiseless_dd_nrlg_with_the_raw_noise_is_ddnm():
    torch.testing.assert_close(result(DDNRLG(1, 0.85**2, "raw"), 0), result(DDNM(0.85), 0))


def test_dd_nrlg_corrects_as_diffpir_does_at_lambda_four():
    x0, step = torch.rand(1, 3, SIZE, SIZE), Step(0, 2, Level(100, 0.9), Level(50, 0.95))
    arguments = measured(0.1), Prediction(x0, x0, x0, step.now), step
    torch.testing.assert_close(DDNRLG().correct(*arguments), DiffPIR(lam=4).correct(*arguments))


@pytest.mark.parametrize("method", ["dd_nrlg", "ddrm", "ddnm", "ddpg", "idpg", "diffpir"])
@pytest.mark.parametrize("sigma_y", [0.25, 0.5])
def test_every_methods_built_in_values_remove_noise(method, sigma_y):
    flat = torch.full((3, 32, 32), 0.5)
    noisy = flat + sigma_y * torch.randn_like(flat)
    options = {"method": method, "schedule": "paper", "prior": "gaussian", "sigma_y": sigma_y}
    assert nfcds.restore(noisy, "denoise", **options).std() < 0.55 * sigma_y
