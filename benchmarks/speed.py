"""Sampling time against the 100-step sampler and deepinv, and the cost of one call, side by side.

python benchmarks/speed.py IMAGES [KEY=VALUE...]

Each time is the least of several rounds that are taken in turn, since a shared machine's speed
drifts. It needs the `benchmark` extra, and takes the GPU if there is one.
"""

import statistics
import sys
import tempfile
import time
from functools import cache

import pandas as pd
import peer
import torch
from common import SETTINGS, engine, settings_of
from diffusers import UNet2DModel

from nfcds.execution.batching import Workload
from nfcds.execution.protocol import evaluate_batch, load
from nfcds.jobs.inputs import Paths, inputs_for
from nfcds.priors.checkpoints import ARCHITECTURES

EAGER = "prior.accelerate=false prior.precision=float32 prior.compile=false"
BASELINE = f"schedule=paper schedule.steps=100 filter=none batch_size=1 data.limit=1 {EAGER}"
UNSCORED = "metrics.lpips=none"
ROUNDS = 3


def seconds_per_image(images: str, *words: str) -> float:
    settings = settings_of(UNSCORED, *words)
    sources = inputs_for(settings, Paths([images])).sources
    loaded = list(map(load, Workload.of(settings).batches(sources, engine().device)))
    outcomes = [each for batch in loaded for each in evaluate_batch(engine(), settings, batch)]
    return statistics.mean(outcome.row["seconds"] for outcome in outcomes)


def peer_seconds(images: str, name: str) -> float:
    words, values = (UNSCORED, SETTINGS[name], EAGER), peer.tuned()[name]
    return peer.run(images, settings_of(*words), values)["seconds"].mean()


def one_round(images: str) -> pd.DataFrame:
    """The 100 steps cost the same whatever the noise level, so they run once for each task."""
    baseline = cache(lambda task: seconds_per_image(images, task, BASELINE))
    seconds = {
        name: {
            "100 steps": baseline(setting.split()[0]),
            "default": seconds_per_image(images, setting),
            "deepinv": peer_seconds(images, name),
        }
        for name, setting in SETTINGS.items()
    }
    return pd.DataFrame(seconds).T


def throughput(images: str) -> None:
    table = pd.concat(one_round(images) for _ in range(ROUNDS)).groupby(level=0, sort=False).min()
    ratios = table.drop(columns="default").div(table["default"], axis=0).add_prefix("× ")
    ratios.loc["geometric mean"] = ratios.apply(statistics.geometric_mean)
    table = table.join(ratios, how="right").round(3)
    print("Seconds per image", table.to_string(na_rep=""), sep="\n")


@torch.no_grad()
def seconds_per_call(batched: bool, *words: str) -> float:
    """On one tile: the best of three calls, which leaves out warming up and recording a graph."""
    prior = engine().prior(settings_of(*words))
    x = torch.randn(prior.batch_size if batched else 1, 3, prior.size, prior.size)
    x, times = x.to(engine().device), []
    for _ in range(3):
        start = time.perf_counter()
        prior(x, 100).sum().item()
        times.append(time.perf_counter() - start)
    return min(times) / len(x)


def large_network() -> None:
    with tempfile.TemporaryDirectory() as folder:
        UNet2DModel(**ARCHITECTURES["celeba_hq"]).save_pretrained(folder)
        prior = f"prior.source={folder}"
        rounds = [
            (seconds_per_call(False, prior, EAGER), seconds_per_call(True, prior))
            for _ in range(ROUNDS)
        ]
    eager, ours = map(min, zip(*rounds, strict=True))
    print(
        f"A 256-pixel call, random weights: {eager:.3f} s against {ours:.3f}, {eager / ours:.2f}×"
    )
    print(f"A 256-pixel image in SR: {settings_of('task=sr').calls * ours:.3f} s of calls")


if __name__ == "__main__":
    throughput(sys.argv[1])
    large_network()
