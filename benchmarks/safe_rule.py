"""The default's PSNR over the better of the back-projection and flat grey, across SR.

python benchmarks/safe_rule.py IMAGES [--corners] [KEY=VALUE...]

It takes each method in turn, or the one given, and likewise each scale, σ_y and number of steps.
With other settings, such as `schedule.span=2`, it tries values for `nfcds/config/safe_rule.py`.
"""

import sys
from itertools import product

import pandas as pd
from common import GIVEN, scores, settings_of

from nfcds.config.options import options
from nfcds.jobs.inputs import Paths, inputs_for

GRID = {
    "task.scale": (2, 3, 4, 8),
    "task.sigma_y": (0, 0.05, 0.2, 0.5, 1),
    "schedule.steps": (1, 2, 5, 20, 100),
}


def axis(key: str) -> list[str]:
    values = (GRID[key][0], GRID[key][-1]) if "--corners" in sys.argv else GRID[key]
    return [f"{key}={value}" for value in ([GIVEN[key]] if key in GIVEN else values)]


def psnr(*words: str) -> float:
    return scores(sys.argv[1], "metrics.lpips=none", *words, seeds=1)["psnr"].mean()


def grey() -> float:
    sources = inputs_for(settings_of(), Paths([sys.argv[1]])).sources
    errors = [(source.read().pixels - 0.5).square().mean() for source in sources]
    return sum(-10 * float(error.log10()) for error in errors) / len(errors)


if __name__ == "__main__":
    methods = [GIVEN["method"]] if "method" in GIVEN else options("method")
    flat, margins = grey(), {}
    for task in product(axis("task.scale"), axis("task.sigma_y")):
        trivial = max(flat, psnr(*task, "schedule=back_projection"))
        for steps in axis("schedule.steps"):
            found = {name: psnr(*task, steps, f"method={name}") for name in methods}
            margins[*task, steps] = pd.Series(found) - trivial
    print(pd.DataFrame(margins).T.round(2).to_string())
