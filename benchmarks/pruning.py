"""How close the pruned LPIPS search comes to a 10 × 5 grid's best, on a fifth of its calls.

python benchmarks/pruning.py IMAGES [KEY=VALUE...]
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from nfcds.execution.devices import devices
from nfcds.execution.engine import Engine
from nfcds.jobs.inputs import inputs_for
from nfcds.config.overrides import parse
from nfcds.config.rows import Preset
from nfcds.execution.protocol import mean_scores
from nfcds.studies.space import read_studies
from nfcds.studies.sweep import run_sweep

SAMPLER_SEEDS = range(5)
SETTINGS = parse(
    [
        *("task=denoise", "task.sigma_y=0.25", "schedule.steps=4", "data.limit=16"),
        *("sweep.objective=lpips", "sweep.holdout=0", "wandb.mode=disabled", *sys.argv[2:]),
    ]
)


def grid_search(images: str) -> tuple[pd.Series, int]:
    """The LPIPS of each point, and the images restored."""
    (study,) = read_studies(None, SETTINGS, Preset())
    sources = inputs_for(study.settings(), [images], None).sources
    engine = Engine(devices(study.settings().run.trainer)[0], lambda _: None)
    found = {}
    for radius in np.linspace(4, 128, 10).tolist():
        for alpha in np.geomspace(0.02, 10, 5).tolist():
            settings = study.settings({"filter.r_thresh": radius, "filter.alpha": alpha})
            found[radius, alpha] = np.mean(mean_scores(engine, settings, sources)["lpips"])
    return pd.Series(found), len(found) * len(sources)


def pruned_search(images: str, seed: int, budget: int) -> tuple[float, int, int]:
    """The best LPIPS among the trials that ended within the budget, their number and cost."""
    with tempfile.TemporaryDirectory() as out:
        spent, count, trials = 0, 2, pd.DataFrame()
        while spent < budget:
            count += max(1, (budget - spent) // (2 * SETTINGS["data.limit"]))
            given = SETTINGS | {"sweep.sampler_seed": seed, "sweep.trials": count}
            run_sweep(read_studies(None, given, Preset()), [images], Path(out))
            trials = pd.read_csv(Path(out) / "trials.csv")
            spent = trials["images"].sum()
    paid = trials[trials["images"].cumsum() <= budget]
    return paid[paid["state"] == "COMPLETE"]["lpips"].min(), len(paid), paid["images"].sum()


def main(images: str) -> None:
    grid, cost = grid_search(images)
    print(f"grid: best {grid.min():.4f}, median {grid.median():.4f}, worst {grid.max():.4f}")
    gaps = []
    for seed in SAMPLER_SEEDS:
        best, trials, spent = pruned_search(images, seed, cost // 5)
        gaps.append(best - grid.min())
        print(
            f"seed {seed}: {gaps[-1]:+.4f} after {trials} trials, {spent / cost:.1%} of the calls"
        )
    print(f"median gap: {statistics.median(gaps):+.4f}")


if __name__ == "__main__":
    main(sys.argv[1])
