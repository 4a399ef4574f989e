"""Finds the fewest calls in which deepinv ties the paper's recipe, and writes `peer.yaml`.

python benchmarks/tune_peer.py IMAGES [KEY=VALUE...]
"""

import sys

import optuna
import peer
import yaml
from common import PAPER_RECIPE, SETTINGS, scores, settings_of

LADDER = (5, 7, 10, 15, 20, 30, 50)
# Per sampler: its trials on each rung, and for each setting (start, low, high), searched in logs.
# The starts are the best of a wider search with the cifar10 prior.
SEARCHES = {
    "DDRM": (
        5,
        {
            "headroom": (0.6, 0.1, 2),
            "end": (0.02, 0.005, 0.3),
            "curve": (1.2, 0.5, 2.5),
            "eta": (0.2, 0.02, 1),
        },
    ),
    "DiffPIR": (1, {"zeta": (1, 0.5, 1), "lam": (2, 0.3, 20)}),
}
ONE_PASS = {"sampler": "DDRM", "steps": 1, "headroom": 0, "end": 1, "curve": 1, "eta": 1}


def shortfall(means, target) -> float:
    """At most 0 for a tie: within 0.1 dB and 0.003 LPIPS. Ten decibels count as one of LPIPS."""
    return max(
        (target["psnr"] - 0.1 - means["psnr"]) / 10, means["lpips"] - target["lpips"] - 0.003
    )


def tune(images: str, setting: str) -> dict:
    settings = settings_of(setting)
    if settings.operator.scale == 1:
        return dict(ONE_PASS)  # in denoising it ties untuned, and nothing is faster
    target = scores(images, setting, PAPER_RECIPE, seeds=1).mean()
    studies = {
        name: optuna.create_study(sampler=optuna.samplers.GPSampler(seed=0, n_startup_trials=3))
        for name in SEARCHES
    }
    for steps in LADDER:
        for name, (trials, space) in SEARCHES.items():
            study, start = studies[name], {key: bounds[0] for key, bounds in space.items()}
            study.enqueue_trial(study.best_params if study.trials else start)
            for _ in range(trials):
                trial, values = study.ask(), {"sampler": name, "steps": steps}
                for key, (_, low, high) in space.items():
                    values[key] = round(trial.suggest_float(key, low, high, log=True), 3)
                means = peer.mean_scores(images, settings, values)
                print(f"{setting} {values}: {means['psnr']:.2f} / {means['lpips']:.4f}", flush=True)
                study.tell(trial, min(gap := shortfall(means, target), 0.1))
                if gap <= 0:
                    return values
    sys.exit(f"deepinv does not tie in {LADDER[-1]} calls ({setting})")


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    tuned = {name: tune(sys.argv[1], setting) for name, setting in SETTINGS.items()}
    text = yaml.safe_dump(tuned, sort_keys=False, allow_unicode=True, default_flow_style=None)
    peer.VALUES.write_text(f"# From tune_peer.py.\n{text}", "utf-8")
