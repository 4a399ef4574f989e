from pathlib import Path

import pytest

import nfcds

TINY = ("prior=gaussian", "metrics.lpips=none", "data.size=16", "schedule.steps=2")


def test_only_the_compared_rows_run_and_the_others_can_follow(cli, photos):
    assert "has claims" in cli.refuses("experiment", "table1", "--claims-only")
    words = ("table4", photos(2), *TINY, "task.sigma_y=0")
    first = nfcds.experiment(words, claims_only=True, out="t")
    assert len(first.results) == len(first.verdicts) == 4
    assert len(nfcds.experiment(words, out="t").results) == 6


def test_the_estimate_covers_every_part_and_a_limit_adds_no_images(photos):
    cells = nfcds.reproduce(photos(6), TINY, "data.limit=5", check=True).cells
    images = cells.groupby(cells["cell"].str.partition(":")[0])["images"].max().to_dict()
    figures = {"fig1": 4, "fig2": 4, "fig3": 4, "fig4": 2}
    assert images == figures | {"table1": 5, "table2": 5, "table3": 4, "table4": 5}
    assert not list(Path().rglob("*.json"))


def test_it_says_the_time_first_and_finishes_past_an_unreadable_file(cli, photos, monkeypatch):
    monkeypatch.setattr("nfcds.reports.files.write_figures", lambda *_: None)
    monkeypatch.setattr("nfcds.api.reproducing.PARTS", ("fig1", "table3"))
    (photos(2) / "bad.png").write_text("no picture")
    done = cli.raw("reproduce", "photos", *TINY)
    assert done.status == 1 and "takes about" in done.err.splitlines()[0]
    assert "bad.png" in done.err.splitlines()[-1] and "table3/report.html" in done.out
    assert nfcds.load("runs/paper/table3").cells[0][1].settings["seed"] == 1234


def test_the_papers_setup_needs_faces():
    with pytest.raises(nfcds.UserError, match="needs images"):
        nfcds.reproduce(TINY)
