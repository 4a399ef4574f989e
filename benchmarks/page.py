"""What the explorer costs.

python benchmarks/page.py size                            40 rows of 1,000 images, in Chromium
python benchmarks/page.py share EXPERIMENT ARGUMENT...    writing it, as a share of an experiment
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import sync_playwright
from skimage import data

import nfcds
from nfcds.experiments import running
from nfcds.metrics.scores import SCORES
from nfcds.reports import files
from nfcds.results.run import Run
from nfcds.runs.folder import RunFolder, result_key

ROWS, IMAGES, SAMPLED, SIDE = 40, 1000, 8, 256
SETTLED = "body[aria-busy=false]"


def large_experiment(home: Path) -> Path:
    """Each row really restores a few photos. Its other images repeat those, with other scores."""
    (home / "photos").mkdir()
    for i in range(SAMPLED):
        photo = Image.fromarray((data.astronaut, data.coffee)[i % 2]())
        photo.crop((30 * i, 15 * i, 30 * i + SIDE, 15 * i + SIDE)).save(home / f"photos/{i:04}.png")
    rows = {f"r = {3 * i}": [f"filter.r_thresh={3 * i}"] for i in range(1, ROWS + 1)}
    recipe = ["prior=gaussian", "schedule=paper", "schedule.steps=12", "metrics.lpips=none"]
    (home / "large.yaml").write_text(json.dumps({"overrides": recipe, "rows": rows}))
    found = nfcds.experiment(
        home / "large.yaml", home / "photos", "wandb.mode=disabled", out=home / "out"
    )
    for seed, (_, run) in enumerate(found.cells):
        extend(run, np.random.default_rng(seed))
    found.record.inputs = Run(run.path).record.inputs
    found.record.save(RunFolder(found.path))
    return found.path


def extend(run: Run, rng: np.random.Generator) -> None:
    folder, record, sampled, lines = RunFolder(run.path), run.record, list(run.results.items()), []
    summary = run.summary | {"images": IMAGES}
    for i in range(IMAGES):
        name, (original, result) = f"{i:04}", sampled[i % SAMPLED]
        result = result | {"lpips": 0.3}
        result |= {score: result[score] * rng.normal(1, 0.01) for score in SCORES}
        (folder.state / f"{result_key(name)}.json").write_text(json.dumps(result))
        record.inputs[name] = record.inputs[original]
        lines.append({"image": name} | {score: result[score] for score in SCORES})
        for kind in ("images", "degraded", "reference") if i >= SAMPLED else ():
            os.link(run.path / f"{kind}/{original}.png", run.path / f"{kind}/{name}.png")
    (run.path / "summary.json").write_text(json.dumps(summary))
    pd.DataFrame(lines).to_csv(run.path / "metrics.csv", index=False)
    record.save(folder)


def measure(folder: Path) -> None:
    start = time.process_time()
    path = files.write_page(RunFolder(folder), nfcds.load(folder).contents)
    size = path.stat().st_size / 1e6
    print(f"Written in {time.process_time() - start:.1f} s of one core; {size:.1f} MB")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        drawn, spent = [], []
        for _ in range(5):
            page = browser.new_context(offline=True).new_page()
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            page.goto(path.as_uri())
            page.wait_for_selector(SETTLED)
            page.wait_for_function("[...document.images].every((image) => image.complete)")
            drawn.append(page.evaluate("performance.now()") / 1000)
            found = session.send("Performance.getMetrics")["metrics"]
            spent += [each["value"] for each in found if each["name"] == "ProcessTime"]
            page.context.close()
        for what, times in {"Open, charts and all": drawn, "Its processor time": spent}.items():
            print(f"{what}: median {statistics.median(times):.2f} s, at most {max(times):.2f} s")

        page = browser.new_context(offline=True).new_page()
        page.goto(path.as_uri())
        print(f"{page.evaluate(WALK, IMAGES):,} of {IMAGES:,} images were reached, each whole")
        print(page.text_content("#selection"))


WALK = """async (count) => {
  const reached = new Set();
  for (let i = 0; i < count; i++) {
    document.getElementById("next").click();
    await Promise.resolve();
    const images = [...document.querySelectorAll("#panes img")];
    const loaded = (image) =>
      new Promise((done) => ["load", "error"].map((end) => image.addEventListener(end, done)));
    await Promise.all(images.filter((image) => !image.complete).map(loaded));
    const whole = images.filter((image) => image.naturalWidth > 0 && image.src.startsWith("file:"));
    if (whole.length === document.querySelectorAll("#panes figure").length) {
      reached.add(document.getElementById("image-name").textContent);
    }
  }
  return reached.size;
}"""


def share(words: list[str]) -> None:
    """In processor time, which other work on the machine does not stretch."""
    spent: Counter[str] = Counter()

    def timed(module, name, what, clock=time.process_time):
        def wrapper(*arguments, **keywords):
            start = clock()
            result = function(*arguments, **keywords)
            spent[what] += clock() - start
            return result

        function = getattr(module, name)
        setattr(module, name, wrapper)

    timed(files, "write_figures", "the figures' files")
    timed(running, "write_experiment", "all at the end")
    timed(threading.Thread, "run", "live pages and logging", time.thread_time)
    with tempfile.TemporaryDirectory() as out:
        start = time.process_time()
        nfcds.experiment(*words, "wandb.mode=disabled", out=out)
        total = time.process_time() - start
    spent["the page and the tables"] = spent.pop("all at the end") - spent["the figures' files"]
    rest = total - spent.total()
    for what, seconds in [*spent.items(), ("together", spent.total())]:
        print(f"{what}: {seconds:.1f} s, which adds {seconds / rest:.1%} to {rest:.0f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["share"]:
        share(sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as home:
            measure(large_experiment(Path(home)))
