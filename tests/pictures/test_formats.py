"""Every kind of file is read as it is shown, and written back as it was."""

import io
import struct
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps
from skimage import color

from nfcds.data.formats import encoded, read_raster
from nfcds.data.pictures import read_photo
from nfcds.data.ranges import Range
from nfcds.data.rasters import Raster
from nfcds.errors import UserError

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.fixture(scope="module")
def unit(cat):
    return np.asarray(cat)[40:76, 60:108] / 255


def seen(name):
    return read_photo(Path(name)).pixels.permute(1, 2, 0).numpy()


def noise(*shape, dtype=np.uint16):
    return np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape, dtype)


@pytest.mark.parametrize("sigma", [0, 0.1, 0.3])
@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [
        ("f4", 0, 1),
        ("f2", 0, 1),
        ("f8", -1, 1),
        ("f4", 0, 255),
        (">f4", 0, 65535),
        ("i2", 0, 4095),
        ("i4", -32768, 32767),
    ],
)
def test_a_usual_range_is_found_through_unclipped_noise(unit, dtype, low, high, sigma):
    noisy = unit + sigma * np.random.default_rng(0).standard_normal(unit.shape)
    values = (low + (high - low) * noisy).astype(dtype)
    assert Raster.from_array(values).find_range() == Range(low, high)


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_fewer_bits_in_sixteen_are_found(unit, bits):
    values = (unit * (2**bits - 1)).astype(np.uint16)
    assert Raster.from_array(values).find_range() == Range(0, 2**bits - 1)


def test_signed_integers_that_are_never_negative_start_at_zero(unit):
    assert Raster.from_array((32767 * unit).astype(np.int16)).find_range() == Range(0, 32767)


@given(st.floats(-12, 12), st.floats(-1000, 1000), st.sampled_from(["f8", "f4", "i4", "u2"]))
def test_data_in_any_units_fills_its_range_and_comes_back(unit, power, offset, dtype):
    span = 10**power if dtype[0] == "f" else 300 + 100 * abs(power)
    values = (span * (unit + (abs(offset) / 30 if dtype == "u2" else offset))).astype(dtype)
    units = Raster.from_array(values).find_range()
    scaled = units.to_unit(values)
    assert np.ptp(scaled) >= 1 / 8 and scaled.min() > -0.1 and scaled.max() < 1.1
    back = units.from_unit(scaled, values.dtype)
    assert back.dtype == values.dtype
    assert np.abs(back.astype(float) - values).mean() < 1e-3 * span


def test_a_highlight_is_not_clipped_and_a_hot_pixel_does_not_set_the_range(unit):
    bright = unit.copy()
    bright[10:14, 10:14] = 3
    assert Raster.from_array(bright).find_range().high >= 3
    hot = (4095 * unit).astype(np.uint16)
    hot[5, 7] = 65535
    units = Raster.from_array(hot).find_range()
    assert (units.low, units.high) == (0, 4095) and units.spiking(hot).sum() == 3


@pytest.mark.parametrize("value", [0, 0.5, -7.0, 1e9])
def test_flat_data_has_a_range(value):
    values = np.full((1, 5), value)
    units = Raster.from_array(values).find_range()
    np.testing.assert_allclose(units.from_unit(units.to_unit(values), values.dtype), value, 1e-6)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("codec", ["png", "jpeg2k"])
def test_sixteen_bits_are_read_and_written_whole(channels, codec):
    values = noise(20, 30, channels).squeeze()
    Path("in").write_bytes(getattr(imagecodecs, f"{codec}_encode")(values))
    raster = read_raster(Path("in"))
    assert raster.suffix == ".png" and raster.has_alpha == (channels % 2 == 0)
    np.testing.assert_array_equal(imagecodecs.png_decode(encoded(raster)), values, strict=True)


def test_a_deep_png_keeps_its_profile():
    Path("in.png").write_bytes(encoded(Raster(noise(4, 5, 3), "YXS", ".png", SRGB)))
    assert Image.open("in.png").info["icc_profile"] == read_raster(Path("in.png")).profile == SRGB


@pytest.mark.parametrize(("magic", "shape"), [(b"P5", (4, 5)), (b"P6", (4, 5, 3))])
def test_netpbm_keeps_its_units(magic, shape):
    values = noise(*shape) >> 4
    Path("in.pnm").write_bytes(magic + b"\n# 12 bits\n5 4\n4095\n" + values.astype(">u2").tobytes())
    np.testing.assert_array_equal(read_raster(Path("in.pnm")).values, values, strict=True)


@pytest.mark.parametrize(
    ("shape", "options", "pages", "grey"),
    [
        ((5, 9, 8), {}, 5, True),
        ((3, 9, 8), {"photometric": "minisblack", "compression": "lzw"}, 3, True),
        ((5, 9, 8), {"metadata": None, "byteorder": ">", "bigtiff": True}, 5, True),
        ((2, 9, 8, 3), {"photometric": "rgb"}, 2, False),
        ((3, 9, 8), {"photometric": "rgb", "planarconfig": "separate"}, 1, False),
        ((9, 8, 4), {"photometric": "rgb", "extrasamples": ["unassalpha"]}, 1, False),
        ((9, 8, 6), {"photometric": "minisblack", "planarconfig": "contig"}, 6, True),
        ((9, 8, 1), {"photometric": "minisblack"}, 1, True),
        ((9, 8, 3), {"photometric": "minisblack"}, 1, False),
        ((1, 9, 8), {}, 1, True),
        ((2, 5, 3, 9, 8), {"imagej": True, "metadata": {"axes": "TZCYX"}}, 30, True),
        ((5, 2, 9, 8), {"ome": True, "metadata": {"axes": "ZCYX"}}, 10, True),
    ],
)
def test_a_tiff_comes_back_in_its_shape(shape, options, pages, grey):
    values = noise(*shape)
    tifffile.imwrite("in.tif", values, **options)
    raster = read_raster(Path("in.tif"))
    assert (raster.pages, raster.size, raster.grey) == (pages, (9, 8), grey)
    np.testing.assert_array_equal(tifffile.imread(io.BytesIO(encoded(raster))), values, strict=True)


def test_a_hyperstack_keeps_its_axes_and_its_size_in_the_world():
    metadata = {"axes": "TYX", "unit": "um", "finterval": 0.5}
    tifffile.imwrite("in.tif", noise(5, 9, 8), imagej=True, resolution=(4, 4), metadata=metadata)
    larger = tifffile.TiffFile(io.BytesIO(encoded(read_raster(Path("in.tif")).blank(2, True))))
    assert larger.series[0].axes == "TYX" and larger.pages[0].resolution == (8, 8)
    assert larger.imagej_metadata["unit"] == "um" and larger.imagej_metadata["finterval"] == 0.5


@pytest.mark.parametrize("mode", ["L", "RGB", "P", "1", "CMYK", "I;16", "F"])
def test_every_page_that_pillow_wrote_is_read(mode):
    pages = [Image.fromarray(page).convert(mode) for page in noise(3, 9, 8, dtype=np.uint8)]
    pages[0].save("in.tif", save_all=True, append_images=pages[1:])
    raster = read_raster(Path("in.tif"))
    assert raster.suffix == ".tif"
    np.testing.assert_array_equal(raster.values, [Raster.from_image(p).values for p in pages])


def test_pages_written_one_by_one_are_a_stack_and_a_thumbnail_is_no_page():
    values = noise(3, 16, 16)
    with tifffile.TiffWriter("in.tif") as file:
        for page in values:
            file.write(page)
        file.write(values[0, ::2, ::2], subfiletype=1)
    np.testing.assert_array_equal(read_raster(Path("in.tif")).values, values)
    tifffile.imwrite("in.tif", values[0, ::2, ::2], append=True)
    with pytest.raises(UserError, match="pages differ in size"):
        read_raster(Path("in.tif"))


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"metadata": None, "compression": 8}])
@pytest.mark.parametrize("share", [0.002, 0.3, 0.6])
def test_a_stack_that_was_cut_short_is_refused(options, share):
    tifffile.imwrite("in.tif", noise(6, 20, 20), **options)
    whole = Path("in.tif").read_bytes()
    Path("in.tif").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(UserError, match=r"cannot read in\.tif"):
        read_raster(Path("in.tif"))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_min_is_white_is_seen_as_a_positive(unit, dtype):
    grey = unit[..., 0]
    stored = ((1 - grey) * np.iinfo(dtype).max).round().astype(dtype)
    tifffile.imwrite("in.tif", stored, photometric="miniswhite")
    np.testing.assert_allclose(seen("in.tif")[..., 0], grey, atol=1e-4)


@pytest.mark.parametrize("bits", [8, 16])
def test_lab_is_seen_as_srgb_without_its_profile(unit, bits):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    Image.fromarray((255 * unit).round().astype(np.uint8)).convert("LAB").save("in.tif")
    stored = tifffile.imread("in.tif").astype(f"u{bits // 8}")
    stored *= np.array([1, 1, 1] if bits == 8 else [257, 256, 256], stored.dtype)
    tifffile.imwrite("in.tif", stored, photometric="cielab", iccprofile=profile)
    assert read_raster(Path("in.tif")).profile is None
    assert color.deltaE_cie76(color.rgb2lab(seen("in.tif")), color.rgb2lab(unit)).max() < 2


def test_cmyk_is_seen_through_its_profile():
    ramp, corners = bytes(range(256)), bytes([128, 128, 128] * 16)  # any ink prints mid-grey
    table = b"mft1" + struct.pack(">4x4B9i", 4, 3, 2, 0, *(65536 * np.eye(3, dtype=int).ravel()))
    table += ramp * 4 + corners + ramp * 3
    header = struct.pack(">I4xI12s12x4s88x", 144 + len(table), 2 << 24, b"prtrCMYKLab ", b"acsp")
    profile = header + struct.pack(">I4s2I", 1, b"A2B0", 144, len(table)) + table
    Image.new("CMYK", (4, 4), (255, 0, 0, 0)).save("in.tif", icc_profile=profile)
    assert np.ptp(seen("in.tif")) < 0.02 and read_raster(Path("in.tif")).profile is None


def test_premultiplied_colour_is_seen_straight(unit):
    alpha = np.linspace(0.2, 1, 48)[:, None] * np.ones((36, 1, 1))
    stored = (65535 * np.dstack([unit * alpha, alpha])).round().astype(np.uint16)
    tifffile.imwrite("in.tif", stored, photometric="rgb", extrasamples=["assocalpha"])
    np.testing.assert_allclose(seen("in.tif"), unit, atol=1e-4)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_deep_files_are_turned_as_pillow_turns_pictures(orientation):
    values, exif = noise(4, 6), Image.Exif()
    exif[274] = orientation
    Image.fromarray(values).save("in.png", exif=exif)
    tifffile.imwrite("in.tif", values, extratags=[(274, "H", 1, orientation)])
    expected = np.asarray(ImageOps.exif_transpose(Image.open("in.png")))
    for name in ("in.png", "in.tif"):
        np.testing.assert_array_equal(read_raster(Path(name)).values, expected)


@pytest.mark.parametrize("suffix", ["png", "webp", "gif"])
def test_an_animation_is_refused(cat, suffix):
    cat.save(f"in.{suffix}", save_all=True, append_images=[ImageOps.mirror(cat)])
    with pytest.raises(UserError, match="animation of 2 frames"):
        read_raster(Path(f"in.{suffix}"))


def test_a_cameras_preview_is_no_animation(cat):
    cat.save("in.jpg", "MPO", save_all=True, append_images=[cat.resize((30, 20))])
    assert read_raster(Path("in.jpg")).size == (150, 225)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (np.ones(5), "no image's"),
        (np.ones((0, 5)), "no image's"),
        (np.ones((4, 4), complex), "not real numbers"),
        (np.array([[{}]]), "objects"),
        (np.array([[1, np.nan], [np.inf, 0]]), "2 NaN or infinite values"),
    ],
)
def test_an_array_that_is_no_image_is_refused_by_name(values, reason):
    np.save("in.npy", values)
    with pytest.raises(UserError, match=rf"in\.npy.*{reason}"):
        read_photo(Path("in.npy"))


@pytest.mark.parametrize(
    ("shape", "reason"), [((9000, 8000), "64 megapixels"), ((200, 7000, 7000), "8 GB")]
)
def test_too_much_data_is_refused_before_it_is_read(shape, reason):
    tifffile.imwrite("in.tif", shape=shape, dtype=np.uint8)  # sparse: it takes no room
    with pytest.raises(UserError, match=reason):
        read_raster(Path("in.tif"))
