import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")


@pytest.fixture
def runs(cli, photos):
    (photos(2) / "00.png").rename("photos/<b>.png")
    cli("evaluate", "photos", *cli.quick, "-m", "filter=none,nfcds", "--out", "m")
    return "m"


def test_only_the_same_images_are_paired(cli, runs):
    shutil.copy("photos/01.png", "photos/<b>.png")
    cli("evaluate", "photos", *cli.quick, "--out", "changed")
    cli("evaluate", "photos", *cli.quick, "data.size=16", "--out", "resized")
    out = cli("report", runs, "changed", "resized").out
    paired = {
        line.split()[0]: line.split()[1]
        for line in out.partition("minus")[2].splitlines()
        if " not " in line
    }
    assert paired == {"m/filter=none": "2", "changed": "1", "resized": "0"}


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_a_report_works_in_a_browser_with_no_network(cli, runs):
    cli("report", runs, "--out", "page.html")
    with sync_playwright() as playwright:
        page = (
            playwright.chromium.launch(executable_path=CHROMIUM)
            .new_context(offline=True)
            .new_page()
        )
        events = []
        for kind in ("console", "pageerror", "requestfailed"):
            page.on(kind, lambda event: events.append(event))
        page.goto(Path("page.html").resolve().as_uri())
        assert "<b>" in page.inner_text("body") and page.locator("b").count() == 0
        for kind in ("wipe", "film"):
            stack = page.locator(f".{kind} .stack").first
            before = stack.screenshot()
            page.locator(f".{kind} input").first.fill("1")
            assert stack.screenshot() != before
        assert page.locator("output").first.inner_text() == "call 2"
        assert not events
