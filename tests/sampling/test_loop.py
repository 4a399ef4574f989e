import itertools
import time

import numpy as np
import pytest
import torch

import nfcds
from nfcds.methods.dd_nrlg import DDNRLG
from nfcds.methods.ddnm import DDNM
from nfcds.methods.ddrm import DDRM
from nfcds.methods.diffpir import DiffPIR
from nfcds.operators.downsampling import Downsampling
from nfcds.operators.identity import Identity
from nfcds.priors.base import LINEAR_ALPHA_BAR
from nfcds.priors.gaussian import GaussianPrior
from nfcds.sampling.filters import NFCDS, Shaping
from nfcds.sampling.loop import Sampler
from nfcds.sampling.schedules import FromMeasurement, Published
from nfcds.sampling.state import Problem
from nfcds.sampling.streams import Streams


@pytest.mark.parametrize("radius", [None, 70])
def test_mean_and_variance_follow_the_linear_recursion(radius):
    """With a Gaussian prior and A = I, each Fourier mode is a scalar affine recursion."""
    size, runs, sigma, zeta, steps = 8, 4000, 0.4, 0.6, 10
    prior = GaussianPrior(size, knee=60)
    prior.batch_size = runs
    y = 0.5 * torch.randn(1, 3, size, size)
    sampler = Sampler(
        DDNRLG(zeta=zeta), NFCDS(radius, 0.1) if radius else Shaping(), Published(steps)
    )
    streams = Streams(0, [str(i) for i in range(runs)], "sampling")
    *_, last = sampler.states(
        prior, Problem(Identity(), y.expand(runs, -1, -1, -1), sigma), streams
    )

    omega = 256 * np.hypot(np.fft.fftfreq(size)[:, None], np.fft.fftfreq(size))
    power = (1 + (omega / 60) ** 2) ** -1.5
    power *= 0.25 / power.mean()
    mask = 1 / (1 + np.exp(-0.1 * (omega - radius))) if radius else 1
    levels = [*np.cumprod(1 - np.linspace(1e-4, 0.02, 1000))[900::-100], 1]
    mean, variance = 0, 1  # the mean as a multiple of y
    for now, after in itertools.pairwise(levels):
        a, b, a2, b2 = np.sqrt([now, 1 - now, after, 1 - after])
        trust = b**2 / (b**2 + a**2 * sigma**2)
        keep = (1 - trust) * a * power / (a**2 * power + b**2)  # x̂ = keep·x + trust·y
        carried = b2 * mask * np.sqrt(1 - zeta) / b
        slope = a2 * keep + carried * (1 - a * keep)
        mean = slope * mean + trust * (a2 - carried * a)
        variance = slope**2 * variance + zeta * (b2 * mask) ** 2

    modes = np.fft.fft2(last.x.numpy(), norm="ortho")
    error = np.abs(modes.mean(0) - mean * np.fft.fft2(y[0].numpy(), norm="ortho"))
    assert (error < 4.5 * np.sqrt(variance / runs)).all()
    np.testing.assert_allclose(modes.var(0).mean(0), variance, rtol=0.05)


def visited(method, schedule):
    steps = schedule.plan(LINEAR_ALPHA_BAR, method, 0.2)
    return [steps[0].now.t, *(step.next.t for step in steps)]


def test_published_grids():
    assert visited(DDNM(), Published(50)) == [*range(980, -1, -20), -1]
    assert visited(DDNM(), Published(3)) == [666, 333, 0, -1]
    assert visited(DDRM(), Published(3)) == [999, 666, 333, 0, -1]
    quadratic = visited(DiffPIR(), Published(100))
    assert (quadratic[:4], quadratic[-4:]) == ([999, 899, 857, 825], [15, 10, 5, 0])


def test_noise_levels_of_the_linear_schedule():
    steps = Published(1000).plan(LINEAR_ALPHA_BAR, DDNM(), 0)
    assert [steps[i].now.v for i in (-1, 9, 0)] == pytest.approx(
        [0.0100005, 143.780, 157.407], 1e-5
    )


def test_the_fast_grid_is_geometric_in_v():
    steps = FromMeasurement(3, 5, 0.2, relative=True).plan(LINEAR_ALPHA_BAR, DDNM(), 0.2)
    assert [step.now.v for step in steps] == pytest.approx([1, 0.2, 0.04], rel=0.05)


@pytest.mark.parametrize("operator", [Identity(), Downsampling(2)], ids=repr)
def test_the_start_tops_the_measurements_noise_up_to_v(operator):
    sigma, schedule = 0.2, FromMeasurement(v_start=1)
    problem = Problem(operator, sigma * torch.randn(8, 3, 64, 64), sigma)
    step = schedule.plan(LINEAR_ALPHA_BAR, DDNM(), sigma)[0]
    x = schedule.start(problem, DDNM(), Shaping(), step, torch.randn(problem.blank().shape))
    assert x.std().item() == pytest.approx(step.now.b, rel=0.01)


def test_rebound_injects_the_predicted_noise_with_its_sign_turned():
    problem = Problem(Downsampling(2), torch.randn(1, 3, 8, 8), 0.1)

    def noises(zeta, **schedule):
        sampler = Sampler(DDNRLG(zeta=zeta), Shaping(), FromMeasurement(2, **schedule))
        return next(sampler.states(GaussianPrior(16), problem, Streams(0, ["a"], "sampling"))).noise

    predicted, fresh = noises(0), noises(1)
    torch.testing.assert_close(noises(1, rebound=0.6), fresh - 0.6 * predicted)


@pytest.mark.parametrize(("reuse", "sources"), [(0, "-----"), (1, "-0-2-"), (2, "-00-3")])
def test_calls_reuse_the_features_of_the_last_full_one(reuse, sources):
    seen = []

    class Recording(GaussianPrior):
        def predict_reusing(self, x, t, deep):
            seen.append("-" if deep is None else str(deep))
            return super().predict(x, t), len(seen) - 1 if deep is None else deep

        def predict(self, x, t):
            return self.predict_reusing(x, t, None)[0]

    sampler = Sampler(DDNRLG(), NFCDS(), FromMeasurement(5, reuse=reuse))
    problem = Problem(Identity(), torch.zeros(1, 3, 8, 8), 0.1)
    list(sampler.states(Recording(8), problem, Streams(0, ["a"], "sampling")))
    assert "".join(seen) == sources


def test_draws_belong_to_seed_name_and_purpose():
    def draw(seed, names, purpose="sampling"):
        return Streams(seed, names, purpose).normal(torch.empty(len(names), 3, 4, 4))

    assert torch.equal(draw(0, ["a", "b"])[1], draw(0, ["b"])[0])
    for other in (draw(1, ["b"]), draw(0, ["a"]), draw(0, ["b"], "measurement")):
        assert not torch.equal(other, draw(0, ["b"]))


def test_the_first_timing_follows_a_warm_up():
    class SlowToStart(GaussianPrior):
        passing_state = (*GaussianPrior.passing_state, "started")
        started = False

        def predict(self, x, t):
            time.sleep(0 if self.started else 1)
            self.started = True
            return super().predict(x, t)

    words = ("schedule=one_pass", "task=denoise", "metrics.lpips=none", "data.limit=1")
    summary = nfcds.evaluate(*words, prior=SlowToStart()).summary
    assert summary["nfe"] == 1 and summary["seconds"] < 1
