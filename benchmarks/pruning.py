"""How close the pruned LPIPS search comes to a 10 × 5 grid's best, on a fifth of its calls.

python benchmarks/pruning.py IMAGES [KEY=VALUE...]
"""

import statistics
import sys
import tempfile

import numpy as np
import pandas as pd

import nfcds
from nfcds.config.overrides import parse
from nfcds.config.resolving import resolve
from nfcds.execution.devices import devices
from nfcds.execution.engine import Engine
from nfcds.execution.protocol import mean_scores
from nfcds.jobs.inputs import Paths, inputs_for

SAMPLER_SEEDS = range(5)
SETTINGS = parse(
    [
        *("task=denoise", "task.sigma_y=0.25", "schedule.steps=4", "data.limit=16"),
        *("sweep.objective=lpips", "sweep.holdout=0", "wandb.mode=disabled", *sys.argv[2:]),
    ]
)


def grid_search(images: str) -> tuple[pd.Series, int]:
    """The LPIPS of each point, and the images restored."""
    spec = resolve(SETTINGS)
    sources, engine = inputs_for(spec, Paths([images])).sources, Engine(devices(spec.trainer)[0])
    found = {}
    for radius in np.linspace(4, 128, 10).tolist():
        for alpha in np.geomspace(0.02, 10, 5).tolist():
            settings = spec.changed({"filter.r_thresh": radius, "filter.alpha": alpha})
            found[radius, alpha] = np.mean(mean_scores(engine, settings, sources)["lpips"])
    return pd.Series(found), len(found) * len(sources)


def pruned_search(images: str, seed: int, budget: int) -> tuple[float, int, int]:
    """The best LPIPS among the trials that ended within the budget, their number and cost."""
    with tempfile.TemporaryDirectory() as out:
        spent, count, trials = 0, 2, pd.DataFrame()
        while spent < budget:
            count += max(1, (budget - spent) // (2 * SETTINGS["data.limit"]))
            given = SETTINGS | {"sweep.sampler_seed": seed, "sweep.trials": count}
            trials = nfcds.sweep(images, given, out=out).trials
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
