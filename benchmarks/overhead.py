"""The share of a command's time, after start-up, that is spent outside the network and the scores.

python benchmarks/overhead.py COMMAND ARGUMENT...    (on one device)
"""

import sys
import time

from nfcds.cli.main import run
from nfcds.metrics.scores import Scorer
from nfcds.priors.unet import UNetPrior

spans: list[tuple[float, float]] = []


def timed(function):
    def wrapper(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        spans.append((start, time.perf_counter()))
        return result

    return wrapper


if __name__ == "__main__":
    UNetPrior.predict_reusing = timed(UNetPrior.predict_reusing)
    Scorer.__call__ = timed(Scorer.__call__)
    if status := run(sys.argv[1:]):
        sys.exit(status)
    total, inside = time.perf_counter() - spans[0][0], sum(end - start for start, end in spans)
    print(
        f"{1 - inside / total:.1%} of {total:.0f} s, from the first call to the end of the command"
    )
