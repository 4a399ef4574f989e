import pickle

import pytest
import torch
from diffusers import UNet2DModel
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import interpolate

from nfcds.priors.acceleration import accelerate, transposed
from nfcds.priors.products import Products
from nfcds.priors.reuse import Reusing
from nfcds.priors.unet import UNetPrior
from nfcds.priors.winograd import WinogradConv

PACKS = torch.backends.mkldnn.is_available()
shapes = given(st.integers(1, 5), st.sampled_from([3, 4, 6, 8, 36, 72]), st.sampled_from([4, 60]))


def convolution():
    return torch.nn.Conv2d(8, 5, 3, padding=1).requires_grad_(False)


@shapes
def test_winograd_is_the_convolution(n, h, w):
    conv, x = convolution(), torch.randn(n, 8, h, w)
    for packed in {False, PACKS}:
        torch.testing.assert_close(WinogradConv(conv, packed=packed)(x), conv(x), atol=5e-5, rtol=0)


@shapes
def test_both_rewrites_are_doubling_and_then_the_convolution(n, h, w):
    conv, x = convolution(), torch.randn(n, 8, h, w)
    for fused in (WinogradConv(conv, upsample=True), transposed(conv)):
        torch.testing.assert_close(
            fused(x), conv(interpolate(x, scale_factor=2)), atol=5e-5, rtol=0
        )


@pytest.mark.parametrize("upsample", [False, True])
def test_winograd_has_the_convolutions_first_and_second_gradients(upsample):
    conv, x = convolution(), torch.randn(3, 8, 24, 24, requires_grad=True)

    def gradients(layer):
        (plain,) = torch.autograd.grad(layer(x).sin().sum(), x)
        (first,) = torch.autograd.grad(layer(x).sin().sum(), x, create_graph=True)
        return plain, torch.autograd.grad(first.square().sum(), x)[0]

    eager = gradients(lambda x: conv(interpolate(x, scale_factor=2) if upsample else x))
    torch.testing.assert_close(gradients(WinogradConv(conv, upsample)), eager, atol=1e-3, rtol=0)


@pytest.mark.parametrize("head", [None, 8, 24, 32])
def test_folded_attention_is_the_network_s_own(head):
    """With 24 its one head is narrower than the 32 channels."""
    network = UNet2DModel(
        block_out_channels=(32, 32),
        down_block_types=("AttnDownBlock2D", "DownBlock2D"),
        up_block_types=("UpBlock2D", "AttnUpBlock2D"),
        attention_head_dim=head,
    ).requires_grad_(False)
    x = torch.randn(2, 3, 8, 8)
    expected = network(x, 100).sample
    accelerate(network, torch.device("cpu"))
    torch.testing.assert_close(network(x, 100).sample, expected, atol=2e-5, rtol=0)
    assert isinstance(network.mid_block.attentions[0].to_k, torch.nn.Identity) == (
        head in (None, 32)
    )


@pytest.fixture
def prior(tiny_unet):
    def prepared(**options):
        prior = UNetPrior(str(tiny_unet), **options)
        prior.prepare(torch.device("cpu"))
        return prior

    return prepared


@pytest.mark.parametrize(
    ("precision", "error"), [("auto", 1e-4), ("float16", 0.05), ("bfloat16", 0.3)]
)
def test_a_cheaper_network_gives_the_eager_ones_answer(prior, precision, error):
    x = torch.randn(2, 3, 16, 16)
    cheaper = prior(precision=precision).predict(x, 100)
    torch.testing.assert_close(cheaper, prior(accelerate=False).predict(x, 100), atol=error, rtol=0)


@pytest.mark.skipif(not PACKS, reason="no oneDNN")
def test_packed_products_take_any_sequence_of_batches():
    matrices = torch.randn(4, 5, 8)
    packed, plain = Products(matrices, packed=True), Products(matrices, packed=False)
    for count in (3, 12, 5, 12, 1, 1, 1, 1, 1, 2):
        torch.testing.assert_close(packed(rows := torch.randn(count, 4, 8)), plain(rows))


def test_a_packed_network_has_the_eager_ones_gradient_and_can_be_pickled(prior):
    x, packed = torch.randn(2, 3, 16, 16, requires_grad=True), prior()
    packed.predict(x, 100)
    (packed := pickle.loads(pickle.dumps(packed))).prepare(x.device)
    outputs = (each.predict(x, 100).sin().sum() for each in (packed, prior(accelerate=False)))
    torch.testing.assert_close(*(torch.autograd.grad(out, x) for out in outputs), atol=1e-3, rtol=0)


def test_deep_features_belong_to_their_tiles(prior):
    ours, x, kept = prior(), torch.randn(2, 3, 30, 20), {}
    ours.batch_size = 5
    full = ours(x, 100, kept)
    torch.testing.assert_close(full, ours(x, 100))
    ours.network.network.mid_block.forward = None  # so that running it fails
    torch.testing.assert_close(ours(x, 100, kept), full)


@pytest.mark.parametrize("sampling", ["conv", "resnet"])
def test_the_cut_network_is_the_whole_one(sampling):
    network = UNet2DModel(
        block_out_channels=(32, 32, 64),
        down_block_types=("AttnDownBlock2D", "DownBlock2D", "AttnDownBlock2D"),
        up_block_types=("UpBlock2D", "AttnUpBlock2D", "AttnUpBlock2D"),
        downsample_type=sampling,
        upsample_type=sampling,
    )
    x, t = torch.randn(2, 3, 8, 8), torch.tensor(100)
    whole, cut = network(x, t).sample, Reusing(network)
    out, deep = cut(x, t)
    torch.testing.assert_close((out, cut(x, t, deep)[0]), (whole, whole))


def test_gradients_pass_through_the_rewritten_network(prior):
    x = torch.randn(2, 3, 16, 16, requires_grad=True)
    ours, eager = (
        torch.autograd.grad(each.predict(x, 100).square().sum(), x)[0]
        for each in (prior(), prior(accelerate=False))
    )
    torch.testing.assert_close(ours, eager, atol=1e-3, rtol=0)


def test_half_precision_returns_after_a_call_with_gradients(prior, monkeypatch):
    dtype_for, cuda = UNetPrior._dtype_for, torch.device("cuda")
    monkeypatch.setattr(
        UNetPrior, "_dtype_for", lambda p, _, gradients: dtype_for(p, cuda, gradients)
    )
    ours, x = prior(accelerate=False), torch.randn(1, 3, 16, 16)
    before = ours.predict(x, 100)
    ours.predict(x.clone().requires_grad_(), 100)
    assert ours.dtype == torch.float32
    assert torch.equal(ours.predict(x, 100), before) and ours.dtype == torch.float16
