import torch
from hypothesis import given
from hypothesis import strategies as st

from nfcds.priors.tiling import tiled


@given(st.integers(1, 70), st.integers(1, 70), st.integers(4, 32), st.integers(1, 9))
def test_tiles_cover_any_image_with_weights_that_sum_to_one(h, w, size, batch_size):
    def function(tiles):
        assert tiles.shape[-2:] == (size, size) and len(tiles) <= batch_size
        return tiles.sin()

    x = torch.randn(2, 3, h, w)
    torch.testing.assert_close(tiled(function, x, size, batch_size), x.sin())


def test_tiles_that_disagree_leave_no_step():
    signs = iter([1.0, -1.0] * 3)
    out = tiled(lambda tile: tile + next(signs), torch.zeros(1, 3, 32, 128), 32, 1)
    assert out.diff().abs().max() < 0.6  # a seam would be a step of 2
