"""Masks and kernels as people make them, and what `restore` says that it assumed."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from scipy import io

import nfcds
from nfcds.data.pictures import Photo, to_image
from nfcds.operators.blur import Blur
from nfcds.operators.downsampling import Downsampling

INPAINT = ("prior=gaussian", "task=inpaint", "task.sigma_y=0", "schedule.steps=2")
HOLE = np.zeros((32, 40), bool)
HOLE[4:12, 5:25] = True


def grey(marked):
    return 255 * marked.astype(np.uint8)


def layer(colour, opacity):
    return np.dstack([np.broadcast_to(np.uint8(colour), (*HOLE.shape, 3)), opacity])


@pytest.fixture(scope="module")
def clean(cat):
    return np.asarray(cat)[50:82, 70:110]


@pytest.fixture
def torn(clean):
    Image.fromarray(clean * ~HOLE[..., None]).save("torn.png")
    return "torn.png"


def assert_filled(found, clean, hole=HOLE):
    assert (found[~hole] == clean[~hole]).all()
    assert np.abs(found[hole].astype(int) - clean[hole]).mean() < 0.7 * clean[hole].mean()


MASKS = {
    "white_is_missing": grey(HOLE),
    "white_is_kept": grey(~HOLE),
    "white_strokes": layer(255, grey(HOLE)),
    "faint_red_strokes": layer([255, 0, 0], grey(HOLE) // 3),
    "black_strokes": layer(0, grey(HOLE)),
    "hole_in_white": layer(255, grey(~HOLE)),
    "hole_in_black": layer(0, grey(~HOLE)),
}


@pytest.mark.parametrize("form", MASKS)
def test_the_photos_blank_part_settles_what_a_mask_means(clean, form):
    Image.fromarray(MASKS[form]).save("mask.png")
    assert_filled(nfcds.restore(clean * ~HOLE[..., None], *INPAINT, "task.mask=mask.png"), clean)


@pytest.mark.parametrize("form", MASKS)
def test_without_that_a_mask_is_read_or_the_refusal_names_the_setting(clean, form):
    Image.fromarray(MASKS[form]).save("mask.png")
    words = [*INPAINT, "task.mask=mask.png"]
    if marks := {"white_is_kept": "known", "black_strokes": "missing"}.get(form):
        with pytest.raises(nfcds.UserError, match=r"task\.mask_marks=missing or known"):
            nfcds.restore(clean, *words)
        words.append(f"task.mask_marks={marks}")
    found = nfcds.restore(clean, *words)
    assert_filled(found, clean)
    assert (found[HOLE] != clean[HOLE]).mean() > 0.8


def test_a_few_white_pixels_to_keep_are_not_repainted(cli, clean):
    kept = np.random.default_rng(0).random(HOLE.shape) < 0.2
    Image.fromarray(grey(kept)).save("mask.png")
    Image.fromarray(clean * kept[..., None]).save("sparse.png")
    assert "task.mask_marks" in cli.refuses("restore", "sparse.png", *INPAINT, "task.mask=mask.png")


def test_evaluate_refuses_a_mask_that_is_mostly_white_until_told(cli, clean):
    Image.fromarray(clean).save("cat.png")
    Image.fromarray(grey(~HOLE)).save("kept.png")
    Image.fromarray(grey(HOLE)).save("hole.png")
    words = ("cat.png", *INPAINT, "metrics.lpips=none")
    assert "task.mask_marks" in cli.refuses("evaluate", *words, "task.mask=kept.png")
    told = nfcds.evaluate(*words, "task.mask=kept.png", "task.mask_marks=known")
    assert told.summary["psnr"] == nfcds.evaluate(*words, "task.mask=hole.png").summary["psnr"]


def test_with_no_mask_the_transparent_part_is_filled_and_nothing_else(cli, clean, torn, pixels):
    assert "needs task.mask" in cli.refuses("restore", torn, *INPAINT)
    with pytest.raises(nfcds.UserError, match=r"needs task\.mask"):
        nfcds.restore(clean, *INPAINT)
    Image.fromarray(np.dstack([clean * ~HOLE[..., None], grey(~HOLE)])).save("erased.png")
    assert "inpaint, 12.5% missing" in cli("restore", "erased.png", *INPAINT, "--out", "out").out
    assert_filled(pixels("out/erased.png")[..., :3], clean)
    assert (pixels("out/erased.png")[..., 3] == 255).all()
    assert "25% missing" in cli("restore", torn, *INPAINT, "task.mask=box").out


def test_a_mask_may_be_an_array_in_a_file_or_in_memory(cli, clean, torn, pixels):
    np.save("mask.npy", HOLE)
    printed = cli("restore", torn, *INPAINT, "task.mask=mask.npy", "--out", "out").out
    assert "12.5% missing" in printed
    assert_filled(pixels("out/torn.png"), clean)
    for mask in (HOLE, HOLE[None] * 1.0, torch.from_numpy(HOLE), Image.fromarray(HOLE)):
        found = nfcds.restore(Image.open(torn), *INPAINT, {"task.mask": mask}, names=["torn"])
        assert (np.asarray(found) == pixels("out/torn.png")).all()


def test_a_fill_value_under_the_mask_has_no_say_in_the_range(cli, clean):
    heights = 300 + clean[..., 0] / 10
    np.save("map.npy", np.where(HOLE, -9999, heights))
    np.save("mask.npy", HOLE)
    cli("restore", "map.npy", *INPAINT, "task.mask=mask.npy", "--out", "out")
    error = np.abs(np.load("out/map.npy") - heights)
    assert error[~HOLE].max() < 1e-3 and error[HOLE].mean() < 5


def test_a_folder_has_a_mask_for_each_image(cli, clean, pixels):
    holes = {"a": HOLE, "b": HOLE[::-1], "sub/c": HOLE[:, ::-1]}
    for folder in ("clean", "torn", "masks"):
        Path(folder, "sub").mkdir(parents=True)
    for (name, hole), file in zip(holes.items(), ("a", "b_mask", "sub/mask_c"), strict=True):
        Image.fromarray(clean).save(f"clean/{name}.png")
        Image.fromarray(clean * ~hole[..., None]).save(f"torn/{name}.png")
        Image.fromarray(hole).save(f"masks/{file}.png")
    words = (*INPAINT, "task.mask=masks")
    cli("restore", "torn", *words, "--out", "out")
    cli("evaluate", "clean", *words, "metrics.lpips=none", "--out", "run")
    cli("evaluate", "clean", "--measured", "torn", *words, "metrics.lpips=none", "--out", "given")
    for name, hole in holes.items():
        for folder in ("out", "run/images", "given/images"):
            found = pixels(f"{folder}/{name}.png")
            assert_filled(found, clean, hole)
            assert (found[hole] != clean[hole]).mean() > 0.8
    Path("masks/a.png").unlink()
    assert "has no mask named a" in cli.refuses("restore", "torn", *words)


@pytest.mark.parametrize(
    ("mask", "reason"),
    [
        (np.ones((32, 40)), "marks every pixel as missing"),
        (np.eye(8), "is 8 × 8 pixels, but the image is 40 × 32"),
        (np.zeros((5, 32, 40)), "has 5 pages"),
        (np.linspace(0, 1, 1280).reshape(32, 40), "like a photo"),
    ],
)
def test_a_useless_mask_is_refused_with_the_cause(cli, torn, mask, reason):
    np.save("mask.npy", mask)
    assert reason in cli.refuses("restore", torn, *INPAINT, "task.mask=mask.npy")


def test_restore_says_which_kernel_it_assumed(cli, torn):
    io.savemat("k.mat", {"box": np.ones((3, 3)), "cross": np.eye(5) + np.eye(5)[::-1]})
    quick = (torn, "prior=gaussian", "schedule.steps=2", "task.sigma_y=0.01")
    expected = {
        "task.scale=2": "sr ×2, bicubic with antialiasing",
        "task.kernel=nearest": "sr ×4, each block's middle pixel",
        "task=deblur": "deblur, Gaussian kernel of deviation 1.5",
        "task=deblur task.kernel=k.mat task.which=0": "deblur, kernel 0 of k.mat (3 × 3)",
        "task.scale=2 task.kernel=k.mat task.which=0": "sr ×2, kernel 0 of k.mat (3 × 3)",
    }
    for words, said in expected.items():
        (line,) = (s for s in cli("restore", *quick, *words.split()).out.splitlines() if said in s)
        assert line.split()[:2] == ["torn", "0.01"]
    assert "set task.which" in cli.refuses("restore", *quick, "task=deblur", "task.kernel=k.mat")


@pytest.mark.parametrize("kernel", ["subsample", "nearest", "bicubic_aliased", "k.npy"])
def test_naming_how_an_image_was_made_small_gives_a_better_result(cat, kernel):
    np.save("k.npy", Blur("motion").taps.numpy())
    whole = Photo.from_image(cat).pixels[None, :, :148, :224]
    small = to_image(Downsampling(4, kernel)(whole)[0, :, 5:29, 10:42])
    sharp = np.asarray(cat)[20:116, 40:168]

    def error(*words):
        prior = {"name": "gaussian", "variance": 0.1}
        found = nfcds.restore(small, *words, prior=prior, sigma_y=0.004)
        return (np.asarray(found).astype(int) - sharp).std()

    assert error(f"task.kernel={kernel}") < 0.9 * error()


@pytest.mark.parametrize("method", ["dd_nrlg", "ddrm", "ddnm", "ddpg", "idpg", "diffpir"])
@pytest.mark.parametrize("sigma_y", [0, 0.03])
def test_no_method_leaves_the_gaps_between_samples_unfilled(cat, method, sigma_y):
    sharp = cat.crop((40, 20, 136, 84))
    small = sharp.resize((24, 16), Image.Resampling.NEAREST)
    words = ("task.kernel=nearest", "prior=gaussian", f"method={method}")
    found = nfcds.restore(small, *words, sigma_y=sigma_y)
    error, plain = (np.std(np.asarray(x, int) - sharp) for x in (found, small.resize(sharp.size)))
    assert error < 1.3 * plain
