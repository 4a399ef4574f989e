"""The pages of `evaluate`, `score`, `restore` and `report`, and those of unfinished folders."""

import shutil
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import nfcds
from nfcds.jobs.evaluation import Evaluation
from nfcds.reports import live
from nfcds.tuning.worker import Worker

SWEEP = ("task=sr", "sweep.objective=psnr", "sweep.trials=4")


def metrics(folder):
    return pd.read_csv(f"{folder}/metrics.csv", dtype={"image": str}).set_index("image")


def test_only_the_same_images_of_the_same_protocol_are_paired(cli, photos, explore):
    (photos(2) / "00.png").rename("photos/<b>.png")
    cli("evaluate", "photos", *cli.quick, "-m", "filter=none,nfcds", "--out", "m")
    assert list(explore("m/report.html").panes())[2:] == ["filter=none", "filter=nfcds"]
    shutil.copy("photos/01.png", "photos/<b>.png")
    cli("evaluate", "photos", *cli.quick, "--out", "changed")
    cli("evaluate", "photos", *cli.quick, "data.size=16", "--out", "resized")
    out = cli("report", "m", "changed", "resized", "--out", "r").out
    lines = (line.split() for line in out.partition("minus")[2].splitlines() if " not " in line)
    assert {line[0]: line[1] for line in lines} == {
        "m/filter=none": "2",
        "changed": "1",
        "resized": "0",
    }

    page = explore("r/report.html")
    shown = list(page.table("#rows")["Δ PSNR"])
    assert shown[2].endswith("on 1 shared") and shown[3] == "not comparable: data.size differs"
    assert "resized" not in page.text("#headline") and not page.page.locator("b").count()
    assert page.page.locator("[data-kind=reference]").count() == 3
    assert Path("r/table.tex").exists() and Path("r/figures/plane.pdf").exists()


def test_every_image_is_reachable_and_a_copy_holds_the_best_and_the_worst(
    cli, photos, explore, pixels, monkeypatch
):
    monkeypatch.setattr("nfcds.reports.explorer.selection.FILES", 12)
    Path("e.yaml").write_text("rows: {a: [filter=none], b: []}")
    cli("experiment", "e.yaml", photos(36, 16), *cli.quick, "--out", "e")
    rows = [next(Path("e/cells", row).glob("*/*")) for row in "ab"]
    page = explore("e/report.html", "#row=b")
    page.page.fill("#find", "35")
    panes = page.click("#images tr:not([hidden]) td button").panes()
    assert np.array_equal(panes["reference"].pixels, pixels("photos/35.png"))
    assert np.array_equal(panes["b"].pixels, pixels(rows[1] / "images/35.png"))

    shutil.copy("e/report.html", "alone.html")
    page, means = explore("alone.html"), sum(metrics(row)["psnr"] for row in rows)
    for button, name in {"#worst": means.idxmin(), "#best": means.idxmax()}.items():
        assert name in page.text("#selection")
        assert np.array_equal(
            page.click(button).panes()["b"].pixels, pixels(rows[1] / f"images/{name}.png")
        )
    middling = means.sort_values().index[18]
    page = explore("alone.html", f"#image={middling}")
    page.page.wait_for_selector(".missing")
    assert "not beside this copy" in page.text("#panes")


def test_large_pictures_load_whole_from_the_folder(cli, cat, explore, pixels):
    cat.resize((1200, 800)).save("big.png")
    cli("evaluate", "big.png", *cli.quick, "task=denoise", "--out", "e")
    page = explore("e/report.html")
    result = list(page.panes().values())[2]
    assert np.array_equal(result.pixels, pixels("e/images/big.png"))
    assert f"PSNR {metrics('e')['psnr']['big']:.2f}" in page.text("#headline")
    assert page.seen(0).shape[1] / page.seen(0).shape[0] == pytest.approx(1.5, abs=0.02)
    assert Path(shutil.copy("e/report.html", "alone.html")).stat().st_size < 2e6
    page = explore("alone.html")
    page.page.wait_for_selector("text=compressed copy")
    assert page.panes()["reference"].pixels.shape[1] == 512


def test_scored_outputs_and_restored_photos_have_pages(cli, photos, explore, pixels):
    photos(3)
    Image.open("photos/02.png").save("photos/02.tif")
    Path("photos/02.png").unlink()
    cli("restore", "photos", *cli.quick, "task=denoise", "task.sigma_y=0.1", "--out", "album")
    cli("report", "album", "--out", "pages/album.html")
    page = explore("pages/album.html", "#image=02")
    assert list(page.table("#details")["image"]) == ["00", "01", "02"]
    assert np.array_equal(page.panes()["measurement"].pixels, pixels("photos/02.tif"))
    assert np.array_equal(page.panes()["restored"].pixels, pixels(next(Path("album").glob("02.*"))))

    cli("score", "album", "--reference", "photos", "metrics.lpips=none", "--out", "scored")
    page = explore("scored/report.html")
    assert list(page.table("#images")["PSNR"]) == [f"{x:.2f}" for x in metrics("scored")["psnr"]]
    assert len(page.panes()) == 2 and page.points("spectrum").count() > 5

    cli("report", "scored", "album", "--out", "both.html")
    assert list(explore("both.html").click("#groups button >> nth=1").panes()) == [
        "measurement",
        "restored",
    ]


@pytest.mark.parametrize("name", ["run", "experiment", "study"])
def test_folders_of_the_last_release_open(cli, root, explore, name):
    shutil.copytree(root / "tests/data/format_1" / name, name)
    cli("report", name, "--out", "page.html")
    page = explore("page.html")
    means = {"run": "metrics.csv", "experiment": "results.csv", "study": "trials.csv"}[name]
    first = pd.read_csv(f"{name}/{means}")["psnr"]
    shown = page.table("#rows")["PSNR ↑"][0]
    assert abs(float(shown) - (first.mean() if name == "run" else first[0])) < 0.3
    assert page.page.locator("figure.chart svg").count() > 1
    assert name == "study" or all(pane.source for pane in page.panes().values())


def stop_at(monkeypatch, owner, method, count, then):
    """Calls `then` in place of the `count`th call, and stops the command as Ctrl-C would."""
    calls, original = [], getattr(owner, method)

    def counted(*arguments):
        calls.append(None)
        if len(calls) == count:
            then()
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(owner, method, counted)


@pytest.mark.parametrize(
    ("words", "step", "progress"),
    [
        (("experiment", "e.yaml"), (Evaluation, "run"), "2 of 6 images are done"),
        (("sweep", *SWEEP), (Worker, "_run_trial"), "1 of 4 trials are done"),
    ],
)
def test_a_running_command_keeps_its_page_current(
    cli, photos, explore, monkeypatch, words, step, progress
):
    Path("e.yaml").write_text("rows: {a: [filter=none], b: [], c: [filter=flat]}")
    monkeypatch.setattr(live, "PAUSE", 0.05)
    monkeypatch.setattr(live, "SHARE", 100)
    page, command = Path("o/report.html"), (*words, photos(2), *cli.quick, "--out", "o")

    def while_it_runs():
        for _ in range(600):
            if page.exists() and progress in page.read_text():
                return shutil.copy(page, "o/running.html")
            threading.Event().wait(0.05)

    with monkeypatch.context() as patch:
        stop_at(patch, *step, 2, while_it_runs)
        assert cli.raw(*command).status == 130
    cli("report", "o", "--out", "later.html")
    for stopped in (page, "later.html"):
        assert f"Unfinished: {progress}" in explore(stopped).text("#progress")

    cli(*command)
    watcher = explore("o/running.html", "#zoom=2")
    assert f"Running: {progress}" in watcher.text("#progress")
    assert len(watcher.panes()) == 3
    watcher.page.clock.install()
    shutil.copy(page, "o/running.html")
    watcher.page.mouse.move(5, 5)
    with watcher.page.expect_navigation():
        watcher.page.clock.fast_forward(11_000)
    watcher.page.clock.resume()
    assert not watcher.settled().text("#progress") and watcher.text("#zoom-reset") == "2×"


@pytest.mark.parametrize("words", [("experiment", "table4"), ("sweep", *SWEEP), ("evaluate",)])
def test_a_folder_with_nothing_done_yet_opens(cli, photos, explore, monkeypatch, words):
    for step in ((Evaluation, "run"), (Worker, "_run_trial")):
        stop_at(monkeypatch, *step, 1, lambda: None)
    assert cli.raw(*words, photos(2), *cli.quick, "--out", "o").status == 130
    found = nfcds.report("o", out="r")
    assert "Unfinished: 0 of" in explore(found.path).text("#progress")


def test_a_page_of_the_users_is_left_alone(cli, photos):
    Path("e").mkdir()
    Path("e/report.html").write_text("mine")
    assert "Left" in cli("evaluate", photos(1), *cli.quick, "--out", "e").err
    assert Path("e/report.html").read_text() == "mine"


def test_generated_samples_are_not_named_after_photos(cli, explore):
    cli("experiment", "fig1", *cli.quick, "schedule.steps=3", "--out", "e")
    page = explore("e/report.html")
    assert list(page.panes()) == ["removed throughout", "removed after 70%", "kept"]
    assert "sample 1" in page.text("#image-name") and "astronaut" not in page.text("main")
    page.page.locator("#lead image").last.dispatch_event("click")
    assert page.settled().text("#image-name").startswith("sample 4")


def test_restored_data_is_shown_in_its_own_range(cli, cat, explore):
    levels = np.asarray(cat.convert("L"))[:32, :32]
    np.save("scan.npy", levels.astype(np.float32) * 4 + 1000)
    words = ("task=denoise", "task.sigma_y=0.01", "data.range=[1000,2020]")
    cli("restore", "scan.npy", *cli.quick, *words, "--out", "album")
    panes = explore(nfcds.report("album", out="page.html").path).panes()
    assert np.array_equal(panes["measurement"].pixels[..., 0], levels)
    assert np.abs(panes["restored"].pixels[..., 0] - levels).mean() < 3
