"""Kernels as people keep them."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from scipy import io, ndimage

from nfcds.data.kernels import read_kernel
from nfcds.errors import UserError
from nfcds.operators.blur import Blur
from nfcds.operators.downsampling import Downsampling

SHAKE = np.zeros((13, 15))
SHAKE[4, 3:9], SHAKE[4:10, 8] = np.linspace(0.3, 1, 6), np.linspace(1, 0.5, 6)
LEVELS = (255 * SHAKE).round().astype(np.uint8)
GRAIN = np.random.default_rng(0).standard_normal(SHAKE.shape)


def picture(values):
    return lambda path: Image.fromarray(values).save(path)


def table(**options):
    return lambda path: pd.DataFrame(SHAKE).to_csv(path, **options)


FORMS = {
    "labels.csv": table(),
    "header.csv": table(index=False),
    "index.csv": table(header=False),
    "german.csv": table(sep=";", decimal=",", encoding="utf-8-sig"),
    "tabs.tsv": table(sep="\t"),
    "levels.csv": lambda path: pd.DataFrame(LEVELS).to_csv(path, index=False),
    "r.csv": lambda path: (
        pd.DataFrame(SHAKE, range(1, 14)).add_prefix("V").rename(str).to_csv(path, quoting=2)
    ),
    "commas.txt": lambda path: np.savetxt(path, SHAKE, delimiter=",", header="my kernel"),
    "spaces.txt": lambda path: np.savetxt(path, SHAKE, "%10.5f"),
    "bright.png": picture(LEVELS),
    "dark.png": picture(255 - LEVELS),
    "white_on_clear.png": picture(np.dstack([0 * LEVELS + 255] * 3 + [LEVELS])),
    "black_on_clear.png": picture(np.dstack([0 * LEVELS] * 3 + [LEVELS])),
    "floor.png": picture((247 * SHAKE + 8).round().astype(np.uint8)),
    "deep.png": picture((65535 * SHAKE).astype(np.uint16)),
    "float.tif": picture((1e-3 * SHAKE).astype(np.float32)),
    "floor.npy": lambda path: np.save(path, SHAKE + 0.03),
    "noisy_floor.npy": lambda path: np.save(path, SHAKE + 0.03 + 0.004 * GRAIN),
    "batch.npy": lambda path: np.save(path, SHAKE[None, None]),
    "one.npz": lambda path: np.savez(path, psf=SHAKE, sigma=2.0),
    "one.mat": lambda path: io.savemat(path, {"psf": SHAKE, "note": "shaken", "size": 13}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_kernel(name):
    FORMS[name](name)
    assert np.abs(Blur(Path(name)).taps.numpy() - SHAKE / SHAKE.sum()).sum() < 0.01


def radial(side, profile):
    offsets = np.arange(side) - side // 2
    return profile(np.hypot(offsets[:, None], offsets))


@pytest.mark.parametrize("side", [3, 5, 7, 9, 15, 25, 61])
def test_a_kernels_own_tail_is_not_taken_for_a_floor(side):
    profiles = [lambda r, s=s: np.exp(-0.5 * (r / s) ** 2) for s in (0.7, 1, 1.5, 2, 3, 5, 10, 40)]
    profiles += [lambda r, b=b: (1 + (r / 2) ** 2) ** -b for b in (1, 1.5, 2.5)]
    profiles += [np.ones_like, lambda r: r <= side / 2, lambda r: np.sinc(r / 4) ** 2]
    for profile in profiles:
        np.save("k.npy", radial(side, profile))
        np.testing.assert_array_equal(read_kernel(Path("k.npy")).weights, np.load("k.npy"))


def save_as_matlab_7_3(path, kernels):
    with h5py.File(path, "w", userblock_size=512) as file:
        parts = [file.create_dataset(f"#refs#/{i}", data=k.T) for i, k in enumerate(kernels)]
        cell = file.create_dataset("kernels", data=[[p.ref] for p in parts], dtype=h5py.ref_dtype)
        for part in parts:
            part.attrs["MATLAB_class"] = np.bytes_("double")
        cell.attrs["MATLAB_class"] = np.bytes_("cell")
    with Path(path).open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


@pytest.mark.parametrize("form", ["cell", "variables", "7.3"])
def test_a_file_of_several_kernels_asks_which(form):
    kernels = [np.ones((3, 3)), SHAKE]
    if form == "7.3":
        save_as_matlab_7_3("k.mat", kernels)
    else:
        cell = {"kernels": np.array(kernels, dtype=object)}
        io.savemat("k.mat", cell if form == "cell" else dict(zip("ab", kernels, strict=True)))
    for which in (None, 2, -1):
        with pytest.raises(UserError, match=r"holds 2 kernels; set task\.which"):
            Blur(Path("k.mat"), which=which)
    np.testing.assert_array_equal(read_kernel(Path("k.mat"), 1).weights, SHAKE)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("k.csv", b"0,1,2\n1,4,1\n2,1,0\n", "could be labels or weights"),
        ("k.csv", b"1,5,3\n4,x,6\n", "row 2 holds 'x'"),
        ("k.csv", b"#DIV/0!,5\n4,6\n", "row 1 holds '#DIV/0!'"),
        ("k.csv", b"1,5,3\n4,6\n", "row 2 has 2 numbers"),
        ("k.csv", b"1,nan\n4,6\n", "NaN"),
        ("k.csv", b"", "no numbers"),
        ("k.csv", "1,2".encode("utf-16"), "not UTF-8"),
        ("k.mat", b"", "cannot read"),
        ("k.mat", b"words " * 50, "cannot read"),
        ("k.npz", b"PK\3\4 cut short", "cannot read"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(name, content, reason):
    Path(name).write_bytes(content)
    with pytest.raises(UserError, match=rf"task\.kernel.*{reason}"):
        Blur(Path(name))


def test_a_plot_and_a_tightly_cropped_negative_are_refused():
    from matplotlib.image import imsave

    imsave("plot.png", SHAKE)
    with pytest.raises(UserError, match="colour map"):
        Blur(Path("plot.png"))
    negative = 255 - 255 * radial(7, lambda r: np.exp(-(r**2) / 12))
    Image.fromarray(negative.astype(np.uint8)).save("negative.png")
    with pytest.raises(UserError, match="dark on light"):
        Blur(Path("negative.png"))


@pytest.mark.parametrize("scale", [2, 3, 4, 5])
def test_the_resizers_are_those_of_pillow_and_torch(scale):
    x = torch.rand(1, 3, 12 * scale, 10 * scale)
    for name, resampling in {"pool": "BOX", "bicubic": 0, "bilinear": 0, "lanczos": 0}.items():
        method = Image.Resampling[resampling or name.upper()]
        expected = np.asarray(Image.fromarray(x[0, 0].numpy()).resize((10, 12), method))
        found = Downsampling(scale, name)(x)[0, 0]
        np.testing.assert_allclose(found[3:-3, 3:-3], expected[3:-3, 3:-3], atol=1e-5)
    modes = {"nearest": "nearest-exact", "subsample": "nearest"}
    for name, mode in (modes | {f"{m}_aliased": m for m in ("bicubic", "bilinear")}).items():
        expected = torch.nn.functional.interpolate(x, (12, 10), mode=mode)
        torch.testing.assert_close(Downsampling(scale, name)(x), expected)


@pytest.mark.parametrize("scale", [2, 3])
def test_a_kernel_file_downsamples_as_usrnet_does(scale, dense):
    np.save("k.npy", SHAKE)
    operator, x = Downsampling(scale, Path("k.npy")), torch.rand(1, 3, 8 * scale, 9 * scale)
    expected = ndimage.convolve(x[0, 0], SHAKE / SHAKE.sum(), mode="wrap")[::scale, ::scale]
    np.testing.assert_allclose(operator(x)[0, 0], expected, atol=1e-5)

    u, s, vt = torch.linalg.svd(dense(operator, 4 * scale, 5 * scale), full_matrices=False)
    y = torch.randn(1, 3, 4, 5)
    found = operator.back_project(y, lambda s: (1 + s).log()).flatten()
    torch.testing.assert_close(
        found, (vt.T @ ((1 + s).log() * (u.T @ y.flatten().double()))).float()
    )


def test_a_kernel_with_even_sides_lies_on_the_blocks_middle():
    np.save("k.npy", np.pad(np.ones((4, 4)), 2))
    x = torch.rand(1, 3, 16, 24)
    torch.testing.assert_close(Downsampling(4, Path("k.npy"))(x), Downsampling(4, "pool")(x))
