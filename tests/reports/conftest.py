import io
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright


def program(name):
    """Outside CI, a test is skipped if this is not installed."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")
    return path


@pytest.fixture
def pdflatex():
    """Sets LaTeX in a plain article, and returns the text of its pages."""
    compiler, reader = program("pdflatex"), program("pdftotext")

    def typeset(body, preamble=""):
        source = rf"\documentclass{{article}}{preamble}\begin{{document}}" + f"\n{body}\n"
        Path("paper.tex").write_text(source + r"\end{document}", encoding="utf-8")
        done = subprocess.run([compiler, "-interaction=nonstopmode", "paper"], capture_output=True)
        log = Path("paper.log").read_text(errors="replace")
        assert not re.findall(r"^(?:!|Overfull|Missing character).*\n.*", log, re.MULTILINE)
        assert done.returncode == 0
        return subprocess.check_output([reader, "-layout", "paper.pdf", "-"]).decode()

    return typeset


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


class Explorer:
    """A page in Chromium."""

    def __init__(self, page):
        self.page = page

    def settled(self):
        self.page.wait_for_selector("body[aria-busy=false]", state="attached")
        self.page.wait_for_function("[...document.images].every((image) => image.complete)")
        return self

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self.settled()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settled()

    def text(self, selector):
        return " ".join(self.page.locator(selector).all_text_contents())

    def table(self, selector):
        """As it is sorted. A cell's small print follows it after a bar."""
        read = """(root) => [...root.querySelectorAll("tr:not([hidden])")].map((row) =>
            [...row.cells].map((c) => [...c.childNodes].map((n) => n.textContent).join("|")))"""
        head, *body = self.page.locator(selector).evaluate(read)
        return pd.DataFrame(body, columns=head)

    def panes(self):
        """By title, the caption and the pixels of each picture that is shown."""
        read = """(figures) => figures.filter((f) => !f.hidden).map((f) =>
            [f.dataset.title, f.lastChild.innerText, f.querySelector("img")?.src])"""
        found = self.page.locator("#panes figure").evaluate_all(read)
        return {title: Pane(caption, source) for title, caption, source in found}

    def seen(self, index):
        """What is on the screen in one of the viewer's frames."""
        shot = self.page.locator("#panes .frame").nth(index).screenshot()
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).astype(int)

    def points(self, chart):
        return self.page.locator(f"[data-name='{chart}'] .mark-symbol.role-mark path")


class Pane(NamedTuple):
    caption: str
    source: str | None

    @property
    def pixels(self):
        assert self.source.startswith(("data:", "file:"))
        with urlopen(self.source) as file:
            return np.asarray(Image.open(file).convert("RGB")).astype(int)


@pytest.fixture
def explore(browser):
    """Opens pages, and afterwards checks that none failed or asked for anything but local files."""
    context, faults = browser.new_context(offline=True, viewport={"width": 1300, "height": 900}), []
    context.set_default_timeout(60_000)
    local = ("file:", "data:", "blob:")
    context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda m: "ERR_FILE_NOT_FOUND" in m.text or faults.append(m.text))

    def open_page(path, view=""):
        page = context.new_page()
        page.goto(Path(path).resolve().as_uri() + view)
        return Explorer(page).settled()

    yield open_page
    context.close()
    assert not faults


@pytest.fixture(scope="session")
def crops(cat, tmp_path_factory):
    """Makes a folder of different crops, which outlasts a test."""

    def make(count, size=32):
        folder = tmp_path_factory.mktemp("crops")
        for i in range(count):
            x, y = 37 * i % 160, 23 * i % 85
            cat.crop((x, y, x + size, y + size)).save(folder / f"{i:02}.png")
        return folder

    return make
