"""A sweep's page in Chromium, checked against the files beside it."""

import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from skimage.metrics import peak_signal_noise_ratio

import nfcds

RECIPE = ["schedule=paper", "schedule.steps=4", "task=sr", "prior=gaussian"]


def swept(home, photos, space, *words):
    content = {"overrides": RECIPE, "studies": {"task.sigma_y": [0, 0.05]}, "space": space}
    (home / "search.yaml").write_text(yaml.safe_dump(content))
    return nfcds.sweep(home / "search.yaml", photos, *words, out=home / "out")


@pytest.fixture(scope="module")
def saved(crops, tmp_path_factory):
    space = {"filter.r_thresh": {"low": 4, "high": 100}, "filter.gain": [0.6, 1.0, 1e39]}
    words = ("metrics.lpips=none", "sweep.objective=psnr", "sweep.trials=9", "sweep.seeds=2")
    return swept(tmp_path_factory.mktemp("sweep"), crops(24), space, *words)


def test_it_opens_on_the_winners_and_whether_they_held(saved, explore):
    page = explore(saved.path / "report.html")
    assert list(page.table("#verdicts")["verdict"]) == ["held", "held"]
    assert list(page.table("#verdicts")["winner"]) == list(saved.winners["winner"])
    shown = page.table("#details").set_index(["study", "winner minus"])["PSNR"]
    checks = pd.read_csv(saved.path / "confirmation.csv").query("score == 'psnr'")
    assert len(checks) == len(shown) == 4
    for c in checks.itertuples():
        assert (
            shown[c.study, c.reference]
            == f"{c.mean:+.2f} [{c.low:+.2f}, {c.high:+.2f}]: {c.reading}"
        )


def test_every_trial_is_listed_with_its_state(saved, explore):
    page, trials = explore(saved.path / "report.html"), pd.read_csv(saved.path / "trials.csv")
    assert set(trials["state"]) == {"COMPLETE", "PRUNED", "FAIL"}
    for i, (study, part) in enumerate(trials.groupby("study", sort=False)):
        table = page.click(f"#groups button >> nth={i}").table("#rows")
        assert page.text("#group-name") == study
        assert list(table["PSNR ↑"]) == [f"{x:.2f}".replace("nan", "–") for x in part["psnr"]]
        for state, tag in {"PRUNED": "|pruned", "FAIL": "|failed"}.items():
            assert list(table.iloc[:, 2].str.contains(tag, regex=False)) == list(
                part["state"] == state
            )
        winner = part[part["state"] == "COMPLETE"].nlargest(1, "psnr").iloc[0]
        assert page.text("#rows tr:has([data-tag=winner]) .best").startswith(
            f"{winner['psnr']:.2f}"
        )
        dots = page.points("history").count() // 2 - 1  # two scores, and a ring in each
        assert dots == (part["state"] != "FAIL").sum()


def test_the_winner_and_its_references_have_pictures_of_the_held_out_images(saved, explore):
    page = explore(saved.path / "report.html")
    images = page.table("#images")
    assert images["part"].value_counts().to_dict() == {"held out": 12, "searched": 4}
    page.click("#images tr:has-text('held out') button")
    panes = page.panes()
    assert list(panes)[:4] == ["reference", "measurement", "built-in", "unfiltered"]
    assert list(panes)[4] == f"#{saved.findings.winners[saved.studies[0]]} (winner)"
    for pane in list(panes.values())[2:]:
        psnr = peak_signal_noise_ratio(panes["reference"].pixels, pane.pixels, data_range=255)
        assert f"PSNR {psnr:.2f}" in pane.caption

    page.click("#rows tr:has([data-tag=pruned]) input[type=checkbox]")
    assert "searched" in page.text("#image-name")
    assert all(pane.source for pane in page.panes().values()) and len(page.panes()) == 6


def test_the_command_that_uses_a_winner_gives_its_values(saved, explore, cli):
    command = shlex.split(explore(saved.path / "report.html").text("dd:has(code) >> nth=2"))
    shutil.copytree(saved.path / "trials/reference", "PHOTOS")
    used = yaml.safe_load(cli(*command[1:], "--cfg", "job").out)
    winner = saved.winner(saved.studies[1])
    assert (
        used["task"]["sigma_y"] == 0.05 and used["filter"]["r_thresh"] == winner["filter.r_thresh"]
    )


def test_the_winners_table_is_of_the_held_out_images(saved, pdflatex):
    text = pdflatex((saved.path / "winners_intervals.tex").read_text())
    check = saved.confirmation.query("reference == 'unfiltered' and score == 'psnr'").iloc[1]
    assert f"[{check['low']:+.2f}, {check['high']:+.2f}]" in text and "held-out" in text


def test_the_front_shows_through_the_winners_ring(tmp_path, crops, explore):
    space = {"filter.r_thresh": {"low": 4, "high": 36}}
    found = swept(tmp_path, crops(4), space, "task.sigma_y=0", "sweep.trials=5")
    page = explore(found.path / "report.html")
    assert page.table("#verdicts")["verdict"][0] == "undecided"
    assert page.table("#verdicts")["to decide"][0] == "at least 12 images"
    assert "filter.r_thresh = 35, searched from 4 to 36" in page.text(".flags")
    ring, *dots = page.points("plane").all()
    assert ring.get_attribute("fill") in (None, "none", "transparent") and len(dots) == 5
    line = page.page.locator("[data-name=plane] .mark-line.role-mark path").get_attribute("d")
    assert line.count("L") + 1 == np.sum(found.trials["front"])
    assert "LPIPS-VGG ↓" in page.text("[data-name=plane] svg")
