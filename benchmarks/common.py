"""What the benchmarks share: the five settings of Table 1, and scores that are kept on disk."""

import json
import sys
from functools import cache
from pathlib import Path

import pandas as pd

from nfcds.config.overrides import parse
from nfcds.config.resolving import resolve
from nfcds.digests import digest
from nfcds.execution.devices import devices
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import mean_scores
from nfcds.jobs.inputs import Paths, inputs_for
from nfcds.runs.identity import settings_of as identity_of

KEPT = Path("runs/benchmarks")  # keyed by settings and images: delete it after changing the code
GIVEN = parse([word for word in sys.argv[1:] if "=" in word])
SETTINGS = {
    "SR, σ_y = 0": "task=sr task.sigma_y=0",
    "SR, 0.05": "task=sr task.sigma_y=0.05",
    "Denoising, 0.1": "task=denoise task.sigma_y=0.1",
    "Denoising, 0.25": "task=denoise task.sigma_y=0.25",
    "Denoising, 0.5": "task=denoise task.sigma_y=0.5",
}
PAPER_RECIPE = "schedule=paper schedule.steps=50"
SEEDS = 3
EVERY = slice(None)


def settings_of(*words: str):
    """The command line's settings, and these on top."""
    return resolve(GIVEN, parse(" ".join(words).split()))


@cache
def engine() -> Engine:
    return Engine(devices(settings_of().trainer)[0])


def kept(key: object, compute):
    path = KEPT / f"{digest(key)}.json"
    if not path.exists():
        text = json.dumps(compute())
        KEPT.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return json.loads(path.read_text())


def record(name: str, row: str, column: str, found: pd.DataFrame) -> None:
    """Adds each image's scores to `runs/benchmarks/NAME.csv`, which `docs/results.py` takes."""
    KEPT.mkdir(parents=True, exist_ok=True)
    file = KEPT / f"{name}.csv"
    lines = found.rename_axis("image").reset_index().assign(row=row, column=column)
    lines.round(5).to_csv(file, mode="a", header=not file.exists(), index=False)


def show(name: str, row: str, column: str, found: pd.DataFrame) -> None:
    """Records them, and prints their means."""
    record(name, row, column, found)
    means = (f"{score} {mean:.3f}" for score, mean in found.mean().dropna().items())
    print(f"{row}; {column}: {', '.join(means)}", flush=True)


def scores(images: str, *words: str, seeds: int = SEEDS, part: slice = EVERY) -> pd.DataFrame:
    """A row per image, averaged over the seeds."""

    def one(settings) -> pd.DataFrame:
        sources = inputs_for(settings, Paths([images])).sources[part]
        key = [identity_of(settings), {source.name: source.digest for source in sources}]
        return pd.DataFrame(kept(key, lambda: mean_scores(engine(), settings, sources)))

    return sum(one(settings_of(*words, f"seed={seed}")) for seed in range(seeds)) / seeds
