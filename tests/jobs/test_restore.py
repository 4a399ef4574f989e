"""Files as people keep them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tifffile
import yaml
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from nfcds.results.run import Run
from nfcds.runs.folder import folder_names

DENOISE = ("prior=gaussian", "task=denoise", "task.sigma_y=0.02")
FOLDER = Path("été (1), ${x} [a=b]")


def test_one_picture_in_every_form_gives_one_result(cli, cat, pixels):
    colour = cat.crop((60, 40, 108, 76)).quantize(200).convert("RGB")
    grey = colour.convert("L")
    (FOLDER / "sub").mkdir(parents=True)
    for clutter in (".DS_Store", "Thumbs.db", "._a.png", "notes.txt"):
        (FOLDER / clutter).write_text("no picture")

    exif = Image.Exif()
    exif[0x0112] = 6
    lossless = {
        "a.png": colour,
        "b.tiff": colour,
        "sub/c.bmp": colour,
        "palette.png": colour.quantize(256),
    }
    for name, image in (lossless | {"rgba.png": colour.convert("RGBA"), "grey8.png": grey}).items():
        image.save(FOLDER / name)
    colour.save(FOLDER / "d.webp", lossless=True)
    colour.rotate(90, expand=True).save(FOLDER / "turned.png", exif=exif)
    colour.rotate(90, expand=True).save(FOLDER / "a.JPG", quality=100, subsampling=0, exif=exif)
    colour.convert("CMYK").save(FOLDER / "cmyk.jpeg", quality=100)
    tifffile.imwrite(FOLDER / "rgb16.tif", np.asarray(colour).astype(np.uint16) * 257)
    for name in ("grey16.png", "grey16t.tif"):
        Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(FOLDER / name)

    cli("restore", FOLDER, *DENOISE, "--out", "out")
    found = {p.relative_to("out").as_posix()[:-4]: pixels(p) for p in Path("out").rglob("*.png")}
    found |= {path.stem: tifffile.imread(path) / 257 for path in Path("out").glob("*.tif")}
    found["grey16"] = found["grey16"] / 257
    assert len(found) == 13
    for name in ("b", "sub/c", "palette", "d", "turned", "rgb16", "rgba"):
        assert np.abs(found[name][..., :3] - found["a.png"]).max() <= 1, name
    for name in ("a.JPG", "cmyk"):
        assert np.abs(found[name] - found["a.png"]).mean() < 1, name
    for name in ("grey16", "grey16t"):
        assert found[name].shape == (36, 48) and np.abs(found[name] - found["grey8"]).max() <= 1


def test_alpha_and_the_profile_are_kept_and_levels_are_not_stretched(cli, pixels):
    levels = np.linspace(51, 153, 40).astype(np.uint8)[:, None].repeat(30, 1)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    rgba = np.dstack([levels, levels[::-1], levels, levels + 9])
    Image.fromarray(rgba).save("in.png", icc_profile=profile)
    cli("restore", "in.png", *DENOISE, "--out", "out")
    assert [path.name for path in Path("out").glob("[!.]*")] == ["in.png"]
    assert Image.open("out/in.png").info["icc_profile"] == profile
    assert (pixels("out/in.png")[..., 3] == rgba[..., 3]).all()
    assert np.abs(pixels("out/in.png") - rgba).max() <= 4


@pytest.mark.parametrize(
    ("size", "words", "scale"),
    [
        ((437, 300), ["task=inpaint", "task.mask=mask.png"], 1),
        ((257, 255), ["task=denoise"], 1),
        ((9, 9), ["task=sr", "task.scale=3"], 3),
        ((9, 9), ["task=deblur"], 1),
    ],
)
def test_the_output_has_the_inputs_size_times_the_scale(cli, cat, size, words, scale):
    cat.resize(size).save("in.png")
    Image.fromarray(np.eye(*size[::-1], dtype=bool)).save("mask.png")
    cli("restore", "in.png", "prior=gaussian", "schedule.steps=2", *words, "--out", "out")
    assert Image.open("out/in.png").size == (size[0] * scale, size[1] * scale)


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_noise_is_estimated_and_removed_and_a_clean_photo_is_left_alone(cli, cat, pixels, mode):
    clean = np.asarray(cat.convert(mode))
    noisy = (clean + 25.5 * np.random.default_rng(0).standard_normal(clean.shape)).clip(0, 255)
    Image.fromarray(noisy.round().astype(np.uint8)).save("noisy.png")
    Image.fromarray(clean).save("clean.png")
    out = cli(
        "restore", "noisy.png", "clean.png", "prior=gaussian", "task=denoise", "--out", "out"
    ).out
    printed = next(line.split()[1] for line in out.splitlines() if "noisy" in line)
    assert float(printed) == pytest.approx(0.1, rel=0.15)
    assert (pixels("out/noisy.png") - clean).std() < 0.65 * (noisy - clean).std()
    assert (pixels("out/clean.png") == clean).all()


def test_awkward_names_stay_text(cli, cat):
    names = ["=SUM(A1)", "<b>", "${x}", "a,b [1]", "é=1", "007", "NA", "'quoted"]
    FOLDER.mkdir()
    for name in names:
        cat.resize((16, 16)).save(FOLDER / f"{name}.png")
    cli("evaluate", FOLDER, *cli.quick, "--out", "run")
    assert list(Run(Path("run")).scores.index) == sorted(names)
    assert "\n'=SUM(A1)," in Path("run/metrics.csv").read_text()
    assert yaml.safe_load(Path("run/config.yaml").read_text())["inputs"] == [str(FOLDER.resolve())]


def test_a_corrupt_image_is_named_and_the_others_are_finished(cli, photos):
    whole = (photos(3) / "01.png").read_bytes()
    Path("photos/01.png").write_bytes(whole[:200])
    words = ("evaluate", "photos", *cli.quick, "--out", "run")
    finished = cli.raw(*words)
    assert finished.status == 1 and "01.png" in finished.err.splitlines()[-1]
    assert len(pd.read_csv("run/metrics.csv")) == 2
    Path("photos/01.png").write_bytes(whole)
    cli(*words)
    assert len(pd.read_csv("run/metrics.csv")) == 3


def test_a_clash_of_names_and_too_many_pixels_are_refused(cli, photos):
    assert "both be named" in cli.refuses("restore", photos(1), photos(1, folder="more"), *DENOISE)
    Image.new("1", (9000, 8000)).save("huge.png")
    assert "64 megapixels" in cli.refuses("restore", "huge.png", *DENOISE)
    Image.new("1", (3000, 2000)).save("large.png")
    assert "×4 is over the limit" in cli.refuses("restore", "large.png", "prior=gaussian")


@given(st.lists(st.text(), unique=True, max_size=8))
def test_any_labels_get_distinct_plain_folder_names(labels):
    names = folder_names(labels)
    assert len({name.casefold() for name in names}) == len(labels)
    for name in names:
        assert Path(name).name == name and name[0] != "." and len(name.encode()) < 255
