"""`fit` and `sweep` on one budget of passes through the network, from the same plain start.

python benchmarks/fit_against_sweep.py TUNING_IMAGES REPORTING_IMAGES [KEY=VALUE...]

Both seek the lowest LPIPS − 0.1 × PSNR in two calls of SR. A pass with a gradient counts twice.
"""

import sys
from pathlib import Path

from common import KEPT

import nfcds

TUNING, REPORTING, *GIVEN = sys.argv[1:]
SHARED = ["schedule=plain", "schedule.steps=2", *GIVEN]
SEARCH = ["sweep.holdout=0", "sweep.rule=balance"]
TRIALS, IMAGES, BATCH = 48, 12, 6
SPACE = """space:
  schedule.v_start: {low: 0.3, high: 1.2, log: true}
  schedule.v_end: {low: 0.1, high: 0.5, log: true}
  schedule.start_gain: {low: 0, high: 1.2}
  schedule.rebound: {low: 0, high: 0.8}
  filter.r_thresh: {low: 30, high: 80}
  filter.gain: {low: 0.5, high: 1.5}
  method.mu: {low: 0.8, high: 2}
"""


def report(name: str, preset: Path | None) -> None:
    run = nfcds.evaluate(REPORTING, *SHARED, preset=preset, out=KEPT / f"{name}-scores")
    psnr, lpips = run.metrics[["psnr", "lpips"]].mean()
    print(f"{name}: {psnr:.2f} / {lpips:.3f}, a loss of {lpips - 0.1 * psnr:.3f}")


if __name__ == "__main__":
    KEPT.mkdir(parents=True, exist_ok=True)
    (KEPT / "space.yaml").write_text(SPACE)
    words = [TUNING, f"data.limit={IMAGES}", *SHARED, *SEARCH]
    nfcds.sweep(KEPT / "space.yaml", *words, f"sweep.trials={TRIALS}", out=KEPT / "sweep")
    iterations = (TRIALS - 3) * IMAGES // (2 * BATCH)  # a fit scores three trials of its own
    nfcds.fit(*words, f"fit.iterations={iterations}", f"fit.batch={BATCH}", out=KEPT / "fit")
    report("start", None)
    for name in ("sweep", "fit"):
        report(name, KEPT / name / "best.yaml")
