"""The manual's commands and code, on the Gaussian prior and at a small size."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from nfcds.config.spec import DEFAULT_OPTIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"(?:\]\(|src=\")([^):\"]*?)(?:#([\w-]+))?[)\"]")
# They need a server or a download, and have tests of their own.
ELSEWHERE = re.compile(r"submitit_slurm|postgresql:|^nfcds (fetch|sync)")

SMALL = ["prior=gaussian", "data.limit=2", "trainer.devices=1"]
SMALLER = {
    "restore": SMALL[:1],
    "evaluate": SMALL,
    "experiment": [*SMALL, "schedule.steps=2", "data.size=32", "metrics.lpips=vgg"],
    "sweep": [*SMALL, "sweep.trials=3", "sweep.workers=1", "schedule.steps=2"],
    "fit": [*SMALL, "fit.iterations=1", "fit.batch=1"],
}
SMALLER["reproduce"] = [*SMALLER["experiment"], "task.sigma_y=0.05"]


def blocks(page, kind):
    return [text for found, text in BLOCK.findall(page.read_text("utf-8")) if found == kind]


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").replace(" && ", "\n").splitlines()
    wanted = (line for line in lines if line.startswith("nfcds") and not ELSEWHERE.search(line))
    return [shlex.split(line, comments=True)[1:] for line in wanted]


def pages_with(found):
    having = [page for page in PAGES if found(page) and page.name != "results.md"]
    return pytest.mark.parametrize("page", having, ids=lambda page: page.name)


@pytest.fixture
def readers_files(photos, cat, monkeypatch, _own_folder):
    """What the manual takes its reader to have."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    for folder in ("photos", "faces", "HR", "theirs", "clean", "noisy", "scans"):
        photos(2, folder=folder)
    photos(2, 8, "X4")
    small = cat.resize((32, 32))
    for name in ("small.png", "shaken.png", "torn.png", "grey.png", "noisy.jpg", "old.jpg"):
        small.save(name)
    small.save("stack.tif", save_all=True, append_images=[small])
    Image.fromarray(np.eye(32, dtype=bool)).save("mask.png")
    Image.fromarray(np.pad(np.ones((3, 3), bool), 2)).save("kernel.png")


@pytest.mark.manual
@pages_with(commands)
def test_the_commands_run(cli, readers_files, page):
    for text in blocks(page, "yaml"):
        if named := re.match(r"# (\S+\.yaml)\n", text):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(text, "utf-8")
    for command, *words in commands(page):
        given = words[: words.index("--out")] if "--out" in words else words
        for folder in given if command == "report" else ():
            if not Path(folder).exists():
                cli("evaluate", "photos", *cli.quick, "--out", folder)
        if "--out" in words and command == "restore":  # each example stands by itself
            shutil.rmtree(words[words.index("--out") + 1], ignore_errors=True)
        assert cli(command, *words, *SMALLER.get(command, ())).out


@pytest.mark.manual
@pages_with(lambda page: blocks(page, "python"))
def test_the_code_runs(cli, readers_files, monkeypatch, page):
    monkeypatch.setitem(DEFAULT_OPTIONS, "prior", "gaussian")
    cli("evaluate", "photos", "--out", "runs/table2")
    Path("page.py").write_text("import nfcds\n" + "".join(blocks(page, "python")), "utf-8")
    made = {name for name in runpy.run_path("page.py") if not name.startswith("_")}
    assert made > {"nfcds"}


def test_every_link_leads_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]

    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, anchor in LINK.findall(BLOCK.sub("", page.read_text("utf-8"))):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken


@pytest.mark.parametrize("name", ["reference", "results"])
def test_the_written_pages_are_current(name):
    script = runpy.run_path(ROOT / f"docs/{name}.py")
    assert script["page"]() == script["PAGE"].read_text("utf-8"), f"run python docs/{name}.py"
