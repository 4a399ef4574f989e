import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nfcds import NFCDS
from nfcds.sampling.filters import Flat, LowPass, Shaping
from nfcds.sampling.state import CLEAN, Step


def kept_variance(noise_filter, h=256, w=256):
    """Of white noise: the energy of the impulse response."""
    impulse = torch.zeros(h, w)
    impulse[0, 0] = 1
    return noise_filter(impulse).square().sum().item()


@pytest.mark.parametrize(("radius", "share"), [(25, 0.970), (35, 0.941), (64, 0.802)])
def test_retained_variance(radius, share):
    assert kept_variance(NFCDS(radius)) == pytest.approx(share, abs=6e-4)
    assert kept_variance(Flat(radius)) == pytest.approx(share, abs=6e-4)
    assert kept_variance(NFCDS(radius), 301, 437) == pytest.approx(share, abs=2e-3)
    assert kept_variance(NFCDS(radius, keep_variance=True), 31, 44) == pytest.approx(1)


@given(st.integers(1, 50), st.integers(1, 50), st.floats(0, 200), st.floats(0.02, 10))
def test_it_is_equation_16_at_any_size(h, w, radius, alpha):
    noise = torch.randn(2, h, w)
    omega = 256 * (torch.fft.fftfreq(h)[:, None] ** 2 + torch.fft.fftfreq(w) ** 2).sqrt()
    mask = 1 / (1 + torch.exp(-alpha * (omega - radius)))
    high = NFCDS(radius, alpha)(noise)
    torch.testing.assert_close(
        high, torch.fft.ifft2(torch.fft.fft2(noise) * mask).real, atol=1e-4, rtol=0
    )
    torch.testing.assert_close(high + LowPass(radius, alpha)(noise), noise)


def test_the_radius_and_gain_can_follow_the_run():
    noise, halfway = torch.randn(32, 32), Step(5, 10, CLEAN, CLEAN)
    torch.testing.assert_close(
        NFCDS(lambda position: 100 * position)(noise, halfway), NFCDS(50)(noise)
    )
    sloped = NFCDS(10, r_slope=80, gain_slope=1)
    torch.testing.assert_close(sloped(noise, halfway), NFCDS(50, gain=1.5)(noise))
    torch.testing.assert_close(NFCDS(since=0.5)(noise, halfway), NFCDS()(noise))
    assert torch.equal(NFCDS(since=0.6)(noise, halfway), noise)


@pytest.mark.parametrize("kind", [Shaping, NFCDS])
def test_chroma_scales_the_colour_and_spares_the_brightness(kind):
    noise = torch.randn(2, 3, 16, 16)
    plain, paler = kind()(noise), kind(chroma=0.25)(noise)
    torch.testing.assert_close(paler.mean(1), plain.mean(1))
    torch.testing.assert_close(paler.diff(dim=1), plain.diff(dim=1) / 4)


def test_one_part_alone_can_be_filtered():
    predicted, fresh = torch.randn(2, 32, 32)
    step, plain = Step(0, 1, CLEAN, CLEAN, predicted, fresh), NFCDS()
    both = predicted + fresh
    torch.testing.assert_close(NFCDS(part="fresh")(both, step), predicted + plain(fresh))
    torch.testing.assert_close(NFCDS(part="predicted")(both, step), plain(predicted) + fresh)


def test_half_precision_noise_keeps_its_type():
    assert NFCDS()(torch.randn(4, 24, 24).half()).dtype == torch.half
