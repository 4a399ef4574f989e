"""An experiment's page in Chromium, checked against the files beside it."""

import re
import shlex
import shutil
import subprocess
from html import escape
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import altair
import numpy as np
import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt
from PIL import Image

import nfcds
from nfcds.metrics.statistics import paired

ODD = "λ ≤ 1 ≈ é & 5% #2 _a_ + <b>x</b>"
TITLE = "DDPG + NFCDS </script>"
ROWS = {ODD: ["filter=none"], **{f"r = {r}": [f"filter.r_thresh={r}"] for r in (4, 40, 90)}}
# The last margin lies well inside an interval, so that no rounding decides its verdict.
CLAIMS = [("r = 90", ODD, 0), (ODD, "r = 90", 0), (ODD, "r = 90", 2.3)]


@pytest.fixture(scope="module")
def saved(crops, tmp_path_factory):
    home, photos = tmp_path_factory.mktemp("experiment"), crops(13)
    (photos / "00.png").rename(photos / "#1 50% <i>.png")
    content = {
        "title": TITLE,
        "overrides": ["schedule=paper", "schedule.steps=4", "task=sr"],
        "rows": ROWS,
        "columns": {"task.sigma_y": [0, 0.05]},
        "seeds": [3, 4],
        "claims": [
            {"claim": f"{row} wins", "row": row, "against": against, "score": "psnr", "margin": m}
            for row, against, m in CLAIMS
        ],
    }
    (home / "radii.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
    quick = ("prior=gaussian", "metrics.lpips=none")
    return nfcds.experiment(home / "radii.yaml", photos, *quick, out=home / "out")


@pytest.fixture
def page(saved, explore):
    return explore(saved.path / "report.html")


def cell(saved, row, column=0, seed=0):
    return list(saved.grid.values())[column][row][seed].path


def scores(saved, row, column=0):
    """Per image, from the CSV files of both seeds."""
    files = (cell(saved, row, column, seed) / "metrics.csv" for seed in (0, 1))
    return sum(pd.read_csv(file, dtype={"image": str}).set_index("image") for file in files) / 2


def picture(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def test_it_opens_on_the_verdicts(saved, page):
    stored = pd.read_csv(saved.path / "verdicts.csv", dtype=str, keep_default_na=False)
    shown = page.table("#verdicts")
    assert set(stored["verdict"]) == {"holds", "fails", "undecided"}
    for column in ("claim", "setting", "verdict", "images", "to decide", "difference"):
        assert list(shown[column]) == [text.removeprefix("'") for text in stored[column]]
    needed = shown[shown["verdict"] == "undecided"]["to decide"]
    assert needed.str.fullmatch(r"(about|over) [\d,]+ images").all()
    assert page.page.locator("#verdicts").bounding_box()["y"] < 200
    assert page.text("h1") == TITLE and not page.page.locator("b, i").count()

    page.page.locator("#verdicts tbody tr").nth(3).locator("a").click()
    assert page.settled().text("#group-name") == stored["setting"][3]
    line = page.table("#rows").set_index("row").loc[f"{ODD} †"]
    assert line["Δ PSNR"] == f"{shown['difference'][3]}|worse"
    assert list(page.panes()) == ["reference", "measurement", "r = 90 †", f"{ODD} †"]


def test_tables_show_the_means_sort_and_take_any_baseline(saved, page):
    results = pd.read_csv(saved.path / "results.csv")
    for column, (_, part) in enumerate(results.groupby("column", sort=False)):
        page.click(f"#groups button >> nth={column}")
        means = part.groupby("row", sort=False)[["psnr", "ssim"]].mean()
        assert list(page.table("#rows")["PSNR ↑"]) == [f"{mean:.2f}" for mean in means["psnr"]]
        assert list(page.table("#rows")["SSIM ↑"]) == [f"{mean:.4f}" for mean in means["ssim"]]
        assert page.text("#rows .best").split()[0] == f"{means['psnr'].max():.2f}"

    for i, baseline in enumerate(ROWS):
        page.click(f"#rows input[type=radio] >> nth={i}")
        for row, text in zip(ROWS, page.table("#rows")["Δ PSNR"], strict=True):
            found = paired(
                "psnr", scores(saved, row, 1)["psnr"], scores(saved, baseline, 1)["psnr"]
            )
            assert text == ("baseline" if row == baseline else f"{found}|{found.reading()}")
    assert "The baseline is r = 90" in page.text("[data-name=differences] figcaption")

    for descending in (False, True):
        order = page.click("#rows th:has-text('PSNR ↑') button").table("#rows")["PSNR ↑"]
        assert list(order) == sorted(order, key=float, reverse=descending)


def test_charts_show_values_and_lead_to_rows_and_images(saved, page):
    names = page.page.locator("#charts figure").evaluate_all(
        "(all) => all.map((f) => f.dataset.name)"
    )
    assert names == ["over_filter.r_thresh", "differences", "plane", "calls"]
    assert "filter.r_thresh = 90 is the highest value tried" in page.text(".flags")

    page.points("plane").last.hover()
    page.page.wait_for_selector("#vg-tooltip-element.visible")
    mean = scores(saved, "r = 90")["psnr"].mean()
    assert re.search(rf"r = 90 †.*PSNR{mean:.2f}", page.text("#vg-tooltip-element"))
    assert page.text("#rows .pointed").startswith("r = 90")
    page.points("plane").last.click()
    assert "r = 90 †" not in page.settled().panes()

    page.points("images").nth(5).dispatch_event("click")
    assert page.settled().text("#image-name").startswith(f"{scores(saved, ODD).index[5]} ")
    with page.page.expect_download() as download:
        page.click("[data-name=plane] button")
    assert "PSNR ↑" in Path(download.value.path()).read_text()


def test_the_viewer_shows_any_image_with_its_scores_and_is_shared_by_its_url(saved, page, explore):
    page.page.select_option("#seed", "4")
    page.page.locator("#seed").blur()
    folder = cell(saved, "r = 40", seed=1)
    tables = [
        pd.read_csv(cell(saved, r, seed=1) / "metrics.csv", dtype={"image": str}) for r in ROWS
    ]
    for name, psnr in zip(tables[2]["image"], tables[2]["psnr"], strict=True):
        panes = page.settled().panes()
        assert page.text("#image-name").startswith(f"{name} (")
        for title, kind in {"reference": "reference", "measurement": "degraded"}.items():
            assert np.array_equal(panes[title].pixels, picture(folder / kind / f"{name}.png"))
        assert np.array_equal(panes["r = 40 †"].pixels, picture(folder / f"images/{name}.png"))
        assert f"PSNR {psnr:.2f}" in panes["r = 40 †"].caption
        page.page.keyboard.press("ArrowRight")

    worst = tables[0]["image"][sum(table["psnr"] for table in tables).idxmin()]
    assert page.click("#worst").text("#image-name").startswith(f"{worst} (")
    page.click("#rows input[type=checkbox] >> nth=1").press("+", "+", "Shift+ArrowLeft", "e")
    page.page.wait_for_url("**x=*")
    again = explore(saved.path / "report.html", "#" + page.page.url.partition("#")[2])
    assert again.panes() == page.panes() and "error of r = 4 †" not in again.panes()
    assert np.abs(again.seen(2) - page.seen(2)).mean() < 1


def test_zoom_is_locked_and_the_error_map_is_of_the_pixels_on_show(saved, page):
    def at_pixels(seen, count):
        middles = ((np.arange(count) + 0.5) / count * (len(seen) - 1)).round().astype(int)
        return seen[middles][:, middles]

    reference, result = (page.panes()[title].pixels for title in ("reference", "r = 90 †"))
    page.press("+", "+")
    frame = page.page.locator("#panes .frame").first
    frame.hover()
    box = frame.bounding_box()
    page.page.mouse.down()
    page.page.mouse.move(box["x"] + 3 * box["width"], box["y"] + box["height"] / 2, steps=4)
    page.page.mouse.up()
    part = np.s_[12:20, :8]
    assert np.abs(at_pixels(page.seen(0), 8) - reference[part]).max() <= 1
    assert np.abs(at_pixels(page.seen(5), 8) - result[part]).max() <= 1

    error = np.abs(result - reference).mean(2)[part] / 64
    red = 255 * np.interp(error, np.linspace(0, 1, 5), [0, 0.32, 0.72, 0.99, 0.99])
    assert np.abs(at_pixels(page.press("e").seen(5), 8)[..., 0] - red).max() <= 4

    assert [list(page.press(key).panes()) for key in "ff"] == [["reference"], ["measurement"]]
    assert len(page.press("Escape").panes()) == 6


def test_trajectories_step_together_with_the_band_plots_and_spectra(saved, page):
    name = page.text("#image-name").rpartition(" (")[0]
    trace = np.load(cell(saved, "r = 90") / f"traces/{name}.npz")
    panes = page.press(",", ",", ",").panes()
    assert all("after call 2 of 4" in pane.caption for pane in list(panes.values())[2:])
    assert np.abs(page.seen(5)[2, 2] - trace["estimates"][1, 0, 0]).max() <= 1
    assert page.page.locator("[data-name=bands] .mark-rule.role-mark line").count() >= 8
    page.points("bands").first.dispatch_event("click")
    assert "after call 1 of 4" in page.settled().panes()["r = 4 †"].caption
    assert "because the filter removes all of it" in page.text("[data-name=bands] figcaption")

    files = (cell(saved, "r = 90") / kind / f"{name}.png" for kind in ("images", "reference"))
    mean_error = np.subtract(*map(picture, files)).mean((0, 1)) / 255
    lowest = page.page.locator(
        "[data-name=spectrum] [aria-label*='r = 90'][aria-roledescription=point]"
    )
    shown = re.search(r"; error: ([\d.]+)", lowest.first.get_attribute("aria-label"))[1]
    assert float(shown) == pytest.approx(32 * np.sqrt(np.mean(mean_error**2)), rel=0.01)


def test_it_fits_a_phone_and_prints_its_verdicts(page, pdflatex):
    page.page.set_viewport_size({"width": 360, "height": 700})
    page.page.reload()
    assert page.settled().page.evaluate("document.documentElement.scrollWidth") <= 360
    page.page.pdf(path="page.pdf")
    printed = subprocess.check_output(["pdftotext", "page.pdf", "-"]).decode()
    for word in ("holds", "fails", "undecided", "reference", "measurement", "RMS error"):
        assert word in printed


def test_it_offers_its_files_and_commands_and_they_work(saved, page, cli):
    links = page.page.locator("#files a, figcaption a").evaluate_all("(a) => a.map((e) => e.href)")
    files = [Path(url2pathname(urlparse(link).path)) for link in links]
    assert {"radii.tex", "radii_intervals.tex", "radii.pdf", "plane.pdf"} <= {f.name for f in files}
    assert all(file.is_file() for file in files)
    assert page.page.locator("figure.chart").count() == sum(f.parent != saved.path for f in files)
    rasters = subprocess.run(["pdfimages", "-list", saved.path / "radii.pdf"], capture_output=True)
    assert len(rasters.stdout.splitlines()) == 2  # its heading: there is no raster in it

    made, use, _ = (shlex.split(text) for text in page.page.locator("code").all_text_contents())
    before = (saved.path / "results.csv").read_bytes()
    cli(*made[1:])
    assert (saved.path / "results.csv").read_bytes() == before
    shutil.copytree(cell(saved, ODD) / "degraded", "PHOTOS")
    assert "filter=nfcds" in cli(*use[1:]).out


def test_users_text_stays_text_in_latex_and_markdown(saved, pdflatex):
    for name in ("radii.tex", "radii_intervals.tex"):
        text = pdflatex((saved.path / name).read_text())
        assert all(word in text for word in ("λ", "≤", "≈", "5% #2", "<b>x</b>", "8-bit"))
        assert "filter=none" in re.sub(r"\s", "", text)
    found = paired("psnr", scores(saved, "r = 90")["psnr"], scores(saved, ODD)["psnr"])
    assert f"{found.low:+.2f}" in text
    best = scores(saved, "r = 90")["psnr"].mean()
    assert rf"\textbf{{{best:.2f}}}" in (saved.path / "radii.tex").read_text()

    html = MarkdownIt("js-default").render((saved.path / "radii.md").read_text())
    assert f"<td>{escape(ODD)} †</td>" in html and f"<strong>{best:.2f}</strong>" in html


def test_figures_are_valid_vega_lite_and_save_like_matplotlibs(saved):
    altair.Chart.from_dict(saved.figure().vega_lite())
    for kind, start in {"pdf": b"%PDF", "svg": b"<svg", "png": b"\x89PNG"}.items():
        saved.figure().savefig(f"figure.{kind}")
        assert Path(f"figure.{kind}").read_bytes().startswith(start)
    assert "8-bit RGB output" in Path("figure.svg").read_text()
