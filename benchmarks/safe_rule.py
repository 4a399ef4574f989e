"""The default's PSNR over the better of the back-projection and flat grey, across SR.

python benchmarks/safe_rule.py IMAGES [--corners] [KEY=VALUE...]

It takes each method in turn, or the one given, and likewise each scale, σ_y and number of steps.
A case gets more images for as long as its interval includes 0. Each image's margin is added to
`runs/benchmarks/safe_rule.csv`. With other settings, such as `schedule.span=2`, it tries values for
`nfcds/config/safe_rule.py`.
"""

import sys
from itertools import pairwise, product

import pandas as pd
from common import GIVEN, record, scores, settings_of

from nfcds.config.options import options
from nfcds.jobs.inputs import Paths, inputs_for
from nfcds.metrics.statistics import paired

GRID = {
    "task.scale": (2, 3, 4, 8),
    "task.sigma_y": (0, 0.05, 0.2, 0.5, 1),
    "schedule.steps": (1, 2, 5, 20, 100),
}
COUNTS = (0, 12, 24, 48, 100)
SOURCES = inputs_for(settings_of(), Paths([sys.argv[1]])).sources


def axis(key: str) -> list[str]:
    values = (GRID[key][0], GRID[key][-1]) if "--corners" in sys.argv else GRID[key]
    return [f"{key}={value}" for value in ([GIVEN[key]] if key in GIVEN else values)]


def psnrs(part: slice, task: str, recipe: str) -> pd.DataFrame:
    def sampled(words: str) -> list[float]:
        return list(scores(sys.argv[1], task, words, seeds=1, part=part)["psnr"])

    errors = [(source.read().pixels - 0.5).square().mean() for source in SOURCES[part]]
    found = {
        "ours": sampled(f"metrics.lpips=none {recipe}"),
        "back-projection": sampled("metrics.lpips=none schedule=back_projection"),
        "grey": [-10 * float(error.log10()) for error in errors],
    }
    return pd.DataFrame(found, [source.name for source in SOURCES[part]])


def margins(task: str, recipe: str) -> pd.Series:
    parts = []
    for start, stop in pairwise(COUNTS):
        parts.append(psnrs(slice(start, stop), task, recipe))
        found = pd.concat(parts)
        trivial = found[found.drop(columns="ours").mean().idxmax()]
        margin = paired("psnr", found["ours"], trivial)
        if margin.verdict() != "undecided" or stop >= len(SOURCES):
            break
    print(f"{task} {recipe}: {margin} on {margin.images}", flush=True)
    return found["ours"] - trivial


if __name__ == "__main__":
    methods = [GIVEN["method"]] if "method" in GIVEN else options("method")
    for *task, steps, method in product(*map(axis, GRID), methods):
        found = margins(" ".join(task), f"{steps} method={method}").to_frame("psnr")
        record("safe_rule", method, " ".join([*task, steps]), found)
