import torch
from hypothesis import given
from hypothesis import strategies as st

from nfcds.priors.tiling import Tiling


@given(st.integers(1, 70), st.integers(1, 70), st.integers(4, 32), st.integers(1, 9))
def test_tiles_cover_any_image_with_weights_that_sum_to_one(h, w, size, batch_size):
    def function(tiles):
        assert tiles.shape[-2:] == (size, size) and len(tiles) <= batch_size
        return tiles.sin()

    x = torch.randn(2, 3, h, w)
    torch.testing.assert_close(Tiling(size).apply(function, x, batch_size), x.sin())


def test_tiles_that_disagree_leave_no_step():
    signs = iter([1.0, -1.0] * 3)
    out = Tiling(32).apply(lambda tile: tile + next(signs), torch.zeros(1, 3, 32, 128), 1)
    assert out.diff().abs().max() < 0.6  # a seam would be a step of 2


@given(st.integers(1, 200), st.integers(1, 200))
def test_larger_tiles_cover_the_image_are_counted_and_never_cost_more(h, w):
    tiling, x, seen = Tiling(32, 48), torch.rand(1, 3, h, w), []

    def function(tiles):
        seen.extend(tile.shape[1:] for tile in tiles)
        return tiles.sin()

    torch.testing.assert_close(tiling.apply(function, x, 12), x.sin())
    assert sum(tiling.worth(*shape) for shape in seen) == tiling.count(h, w)
    assert sum(shape.numel() for shape in seen) <= Tiling(32).count(h, w) * 32**2
