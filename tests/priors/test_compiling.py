import pytest
import torch

from nfcds.priors.unet import UNetPrior


@pytest.mark.parametrize("winograd", [False, True])
def test_compiling_does_not_repeat_for_each_number_of_tiles(tiny_unet, monkeypatch, winograd):
    graphs, compile = [], torch.compile

    def count(graph, inputs):
        graphs.append(graph)
        return graph.forward

    monkeypatch.setattr(torch, "compile", lambda network, mode: compile(network, backend=count))
    if not winograd:  # as on a GPU
        monkeypatch.setattr("nfcds.priors.unet.accelerate", lambda *_, **__: None)
    torch.compiler.reset()
    prior, eager = UNetPrior(str(tiny_unet), compile=True), UNetPrior(str(tiny_unet))
    for each in (prior, eager):
        each.prepare(torch.device("cpu"))
    prior._compiled._one_shape = winograd

    def call(tiles):
        x = torch.randn(tiles, 3, 16, 16)
        ours, deep = prior.predict_reusing(x, 10 * tiles, None)
        torch.testing.assert_close(ours, eager.predict(x, 10 * tiles), atol=1e-4, rtol=0)
        if not winograd:
            reused = prior.predict_reusing(x, 10 * tiles, deep)[0]
            torch.testing.assert_close(reused, ours, atol=1e-4, rtol=0)

    for tiles in (5, 2, 3, 7, 9, 12, 5):
        call(tiles)
    assert len(graphs) == (1 if winograd else 2)  # the second reuses the deep features
