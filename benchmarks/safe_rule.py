"""The default's PSNR over the better of the back-projection and flat grey, at the corners of SR.

python benchmarks/safe_rule.py IMAGES [KEY=VALUE...]

It takes each method in turn, or the one given. `tests/test_safe_rule.py` has the whole grid on the
Gaussian prior.
"""

import sys
from itertools import product

import pandas as pd
from common import GIVEN, scores, settings_of

from nfcds.config.options import options
from nfcds.jobs.inputs import Paths, inputs_for

CORNERS = list(product(["task.scale=2", "task.scale=8"], ["task.sigma_y=0", "task.sigma_y=1"]))
STEPS = (1, 100)


def psnr(*words: str) -> float:
    return scores(sys.argv[1], "metrics.lpips=none", *words, seeds=1)["psnr"].mean()


def grey() -> float:
    sources = inputs_for(settings_of(), Paths([sys.argv[1]])).sources
    errors = [(source.read().pixels - 0.5).square().mean() for source in sources]
    return sum(-10 * float(error.log10()) for error in errors) / len(errors)


if __name__ == "__main__":
    methods = [GIVEN["method"]] if "method" in GIVEN else options("method")
    margins = {
        (" ".join(corner), steps): {
            method: psnr(*corner, f"method={method}", f"schedule.steps={steps}")
            - max(grey(), psnr(*corner, "schedule=back_projection"))
            for method in methods
        }
        for corner, steps in product(CORNERS, STEPS)
    }
    print(pd.DataFrame(margins).T.round(2).to_string())
