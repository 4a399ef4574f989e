"""Data comes back in its own type, units and shape."""

import tracemalloc
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
import torch
from PIL import Image, ImageCms, ImageOps

import nfcds
from nfcds.data.formats import read_raster

pytestmark = pytest.mark.filterwarnings("ignore:<tifffile:DeprecationWarning")

DENOISE = ("prior=gaussian", "task=denoise", "task.sigma_y=0.05")
UNITS = {
    "unit": ("float32", 0, 1),
    "levels": ("float32", 0, 255),
    "centred": ("float64", -1, 1),
    "signed": ("int16", -32768, 32767),
    "twelve": ("uint16", 0, 4095),
    "sixteen": ("uint16", 0, 65535),
}


@pytest.fixture(scope="module")
def clean(cat):
    return np.asarray(ImageOps.autocontrast(cat.crop((60, 40, 108, 76)))) / 255


@pytest.fixture(scope="module")
def noisy(clean):
    return (clean + 0.05 * np.random.default_rng(0).standard_normal(clean.shape)).clip(0, 1)


def in_units(unit, dtype, low, high):
    values = low + (high - low) * unit
    return (values if dtype.startswith("float") else values.round()).astype(dtype)


def restore(image, *words, name="0"):
    return nfcds.restore(image, *DENOISE, *words, names=[name])


def rms(difference):
    return np.sqrt(np.mean(np.square(difference, dtype=float)))


@pytest.mark.parametrize("grey", [False, True])
def test_a_tiff_is_restored_in_its_type_and_units(cli, clean, noisy, grey):
    clean, noisy = (clean[..., 1], noisy[..., 1]) if grey else (clean, noisy)
    Path("in").mkdir()
    for name, units in UNITS.items():
        tifffile.imwrite(f"in/{name}.tif", in_units(noisy, *units))
    printed = cli("restore", "in", *DENOISE, "--out", "out").out
    for name, (dtype, low, high) in UNITS.items():
        found = tifffile.imread(f"out/{name}.tif")
        assert (found.dtype, found.shape) == (dtype, noisy.shape)
        assert f"{dtype}, {low} to {high}" in printed and len(np.unique(found)) > 256
        unit = (found.astype(float) - low) / (high - low)
        np.testing.assert_allclose(unit, restore(noisy, name=name), atol=5e-4)
        assert rms(unit - clean) < 0.95 * rms(noisy - clean)


@pytest.mark.parametrize(
    ("dtype", "low", "high"), [("float64", 1e9, 1e9 + 20), ("float32", 0, 3e-7), ("int32", -9e5, 0)]
)
def test_an_array_in_unusual_units_is_restored(clean, noisy, dtype, low, high):
    found = restore(in_units(noisy, dtype, low, high))
    assert found.dtype == dtype
    assert rms((found - low) / (high - low) - clean) < 0.85 * rms(noisy - clean)


@pytest.mark.parametrize("grey", [False, True])
def test_a_png_of_sixteen_bits_comes_back_with_sixteen(cli, noisy, grey):
    values = in_units(noisy[..., 0] if grey else noisy, *UNITS["sixteen"])
    Path("in.png").write_bytes(imagecodecs.png_encode(values))
    cli("restore", "in.png", *DENOISE, "--out", "out")
    found = imagecodecs.png_decode(Path("out/in.png").read_bytes())
    np.testing.assert_array_equal(found, restore(values, name="in"), strict=True)
    assert (found % 257).any()


def test_min_is_white_and_lab_come_back_as_a_viewer_shows_them(cli, clean, pixels):
    negative = in_units(1 - clean[..., 0], *UNITS["sixteen"])
    tifffile.imwrite("white.tif", negative, photometric="miniswhite")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    lab = Image.fromarray(in_units(clean, "uint8", 0, 255)).convert("LAB")
    lab.save("lab.tif", icc_profile=profile)
    cli("restore", "white.tif", "lab.tif", *DENOISE[:2], "task.sigma_y=0", "--out", "out")
    with tifffile.TiffFile("out/white.tif") as file:
        assert file.pages[0].photometric == tifffile.PHOTOMETRIC.MINISBLACK
        assert rms(file.asarray() / 65535 - clean[..., 0]) < 1e-3
    assert "icc_profile" not in Image.open("out/lab.png").info
    assert rms(pixels("out/lab.png") / 255 - clean) < 0.01


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_every_page_of_a_stack_is_restored_and_an_animation_is_refused(cli, cat, noisy, dtype):
    pages = np.stack([np.roll(noisy[..., 0], 5 * i, 1) / (1 + i) for i in range(5)])
    stack = in_units(pages, dtype, 0, np.iinfo(dtype).max)
    tifffile.imwrite("stack.tif", stack)
    cat.save("film.webp", save_all=True, append_images=[ImageOps.mirror(cat)])
    finished = cli.raw("restore", "stack.tif", "film.webp", *DENOISE, "--out", "out")
    assert finished.status == 1 and "film.webp: it is an animation" in finished.err
    assert "5 pages" in finished.out

    found = tifffile.imread("out/stack.tif")
    assert (found.dtype, found.shape) == (dtype, stack.shape)
    for i, page in enumerate(stack):  # a dim page has the stack's range, and not one of its own
        alone = restore(page, f"data.range=[0,{np.iinfo(dtype).max}]", name=f"stack/0000{i}")
        assert np.abs(found[i].astype(int) - alone).max() <= 1 and (found[i] != page).any()


def test_a_stack_takes_the_memory_of_its_data():
    def peak(pages):
        stack = np.random.default_rng(0).integers(0, 4096, (pages, 200, 200), np.uint16)
        tracemalloc.start()
        restore(stack, "prior.size=200")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(2)
    assert peak(40) - peak(4) < 1.5 * 36 * 200 * 200 * 2


def test_every_kind_of_file_in_a_folder_is_read(cli, clean):
    colour = Image.fromarray(in_units(clean, "uint8", 0, 255))
    Path("in").mkdir()
    colour.convert("L").save("in/a.pgm")
    for name in ("b.ppm", "c.jfif", "d.jp2", "e.gif", "f.avif"):
        colour.save(f"in/{name}", **({} if name == "d.jp2" else {"quality": 95}))
    np.save("in/g.npy", clean)
    Path("in/h.heic").write_bytes(b"")
    finished = cli("restore", "in", *DENOISE[:2], "task.sigma_y=0", "--out", "out")
    assert "Skipped 1 .heic" in finished.err
    outputs = sorted(Path("out").glob("[!.]*"))
    assert [path.name for path in outputs] == [f"{n}.png" for n in "abcdef"] + ["g.npy"]
    for path in outputs[1:-1]:
        assert rms(read_raster(path).values / 255 - clean) < 0.03
    np.testing.assert_allclose(np.load("out/g.npy"), clean, atol=1e-5, strict=True)


@pytest.mark.parametrize(
    ("shape", "larger", "coloured"),
    [
        ((9, 8), (18, 16), (9, 8, 3)),
        ((9, 8, 1), (18, 16, 1), (9, 8, 3)),
        ((9, 8, 4), (18, 16, 4), (9, 8, 4)),
        ((3, 9, 8), (3, 18, 16), (3, 9, 8)),
        ((5, 9, 8), (5, 18, 16), (5, 9, 8, 3)),
        ((2, 9, 8, 3), (2, 18, 16, 3), (2, 9, 8, 3)),
        ((2, 3, 9, 8), (2, 3, 18, 16), (2, 3, 9, 8)),
    ],
)
def test_an_array_keeps_its_layout(shape, larger, coloured):
    values = np.random.default_rng(0).integers(1, 256, shape, np.uint8)
    before = values.copy()
    assert nfcds.restore(values, scale=2, prior="gaussian", steps=2).shape == larger
    assert nfcds.restore(values, "colorize", prior="gaussian", steps=2).shape == coloured
    assert (values == before).all()


def test_an_array_an_image_and_a_tensor_give_the_same_pixels(noisy):
    levels = in_units(noisy, "uint8", 0, 255)
    expected = restore(levels)
    np.testing.assert_array_equal(restore(Image.fromarray(levels)), expected, strict=True)
    tensor = restore(torch.from_numpy(levels).permute(2, 0, 1), "data.range=[0,255]")
    np.testing.assert_array_equal(tensor.permute(1, 2, 0).numpy(), expected, strict=True)
    deep = Image.fromarray(in_units(noisy[..., 0], *UNITS["sixteen"]))
    assert restore(deep).mode == "I;16" and restore(deep.convert("F")).mode == "F"


def test_a_nan_names_its_file_and_the_others_finish(cli, noisy):
    broken = noisy.copy()
    broken[3, 4, 1] = np.nan
    tifffile.imwrite("broken.tif", broken)
    tifffile.imwrite("sound.tif", noisy)
    finished = cli.raw("restore", "broken.tif", "sound.tif", *DENOISE, "--out", "out")
    assert finished.status == 1 and "broken.tif: it holds 1 NaN" in finished.err
    assert [path.name for path in Path("out").glob("[!.]*")] == ["sound.tif"]


def test_a_hot_pixel_is_kept_and_changes_little_else(noisy):
    values = in_units(noisy[..., 0], *UNITS["twelve"])
    hot = values.copy()
    hot[2, 2] = 60000
    found = restore(hot)
    assert found[2, 2] == 60000 and rms((found.astype(int) - restore(values))[8:]) < 2


def test_a_given_range_is_used_and_a_wrong_one_is_refused(cli, noisy):
    np.save("in.npy", 100 * noisy)
    cli("restore", "in.npy", *DENOISE, "data.range=[0,100]", "--out", "out")
    np.testing.assert_allclose(np.load("out/in.npy") / 100, restore(noisy, name="in"), atol=1e-5)
    assert "lies outside data.range" in cli.refuses("restore", "in.npy", "data.range=[0,1]")
    for wrong in ("[5,1]", "[1]", "4095", "full"):
        assert "auto or [low, high]" in cli.refuses("restore", "in.npy", f"data.range={wrong}")


@pytest.mark.parametrize("task", ["sr", "denoise", "deblur"])
def test_hidden_colour_plays_no_part(noisy, task):
    alpha = 255 * (np.hypot(*np.mgrid[-18:18, -24:24]) < 14).astype(np.uint8)
    levels = in_units(noisy, "uint8", 0, 255)
    results = [
        nfcds.restore(
            np.dstack([np.where(alpha[..., None], levels, np.uint8(hidden)), alpha]),
            task,
            prior="gaussian",
        )
        for hidden in (0, 255, levels)
    ]
    assert np.array_equal(results[0], results[1]) and np.array_equal(results[0], results[2])


def test_an_enlarged_cut_out_has_no_fringe():
    inside = np.hypot(*np.mgrid[-12:12, -12:12]) < 8
    cut_out = np.where(inside[..., None], np.uint8([230, 200, 60, 255]), np.uint8(0))
    prior = {"name": "gaussian", "variance": 0.001}
    found = nfcds.restore(cut_out, prior=prior, sigma_y=0).astype(int)
    assert np.abs(found[found[..., 3] > 0][:, :3] - [230, 200, 60]).max() <= 10


@pytest.mark.parametrize("size", [[], ["data.size=24"]])
def test_evaluate_scores_a_picture_alike_in_any_units(cli, clean, size):
    scores = []
    for name, units in UNITS.items():
        Path(name).mkdir()
        tifffile.imwrite(f"{name}/cat.tif", in_units(clean, *units))
        run = nfcds.evaluate(name, *cli.quick, *DENOISE[1:], *size, out=f"{name}_run")
        scores.append(run.summary["psnr"])
    Image.fromarray(in_units(clean, "uint8", 0, 255)).save("cat.png")
    expected = nfcds.evaluate("cat.png", *cli.quick, *DENOISE[1:], *size).summary["psnr"]
    assert scores == pytest.approx([expected] * len(UNITS), abs=0.05)


def test_stacks_are_scored_page_by_page_in_the_references_units(cli, clean):
    reference = 290 + 20 * np.stack([clean[..., i % 3] for i in range(5)])
    np.save("reference.npy", reference)
    np.save("output.npy", reference + np.arange(1, 6)[:, None, None] * (clean[..., 0] < 0.5) / 2)
    run = nfcds.score("output.npy", "metrics.lpips=none", reference="reference.npy", out="run")
    errors = np.load("output.npy") - reference
    expected = [20 * np.log10(22 / rms(error)) for error in errors]
    assert list(run.metrics["psnr"]) == pytest.approx(expected, abs=0.1)
    assert len(nfcds.evaluate("reference.npy", *cli.quick, "data.limit=3").metrics) == 3


@pytest.mark.parametrize("brightness", [1, 0.1])
@pytest.mark.parametrize("high", [1, 255])
def test_an_output_in_floats_is_scored_against_an_ordinary_picture(clean, high, brightness):
    levels = in_units(brightness * clean, "uint8", 0, 255)
    Image.fromarray(levels).save("cat.png")
    np.save("cat.npy", (levels + np.where(levels > 10, -2.0, 2.0)) * high / 255)
    run = nfcds.score("cat.npy", "metrics.lpips=none", reference="cat.png")
    assert run.summary["psnr"] == pytest.approx(20 * np.log10(255 / 2), abs=0.01)


def test_a_note_on_some_pages_says_on_how_many(cli, cat):
    page = np.asarray(cat.convert("L"))[:96, :96] / 255
    grain = 0.1 * np.random.default_rng(0).standard_normal(page.shape)
    np.save("stack.npy", [page, page + grain])
    printed = cli("restore", "stack.npy", *DENOISE[:2]).out
    assert "1 of 2 pages: unchanged" in printed and " 0–0." in printed
