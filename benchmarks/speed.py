"""Sampling time against the 100-step sampler and deepinv, and the cost of one call, side by side.

python benchmarks/speed.py IMAGES [KEY=VALUE...]

It needs the `benchmark` extra, and takes the GPU if there is one.
"""

import statistics
import sys
import tempfile
import time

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


def seconds_per_image(images: str, *words: str) -> float:
    settings = settings_of(UNSCORED, *words)
    sources = inputs_for(settings, Paths([images])).sources
    loaded = list(map(load, Workload.of(settings).batches(sources, engine().device)))
    evaluate_batch(engine(), settings_of(UNSCORED, *words, "schedule.steps=2"), loaded[0])  # warms
    outcomes = [each for batch in loaded for each in evaluate_batch(engine(), settings, batch)]
    return statistics.mean(outcome.row["seconds"] for outcome in outcomes)


def peer_seconds(images: str, name: str) -> float:
    words, values = (UNSCORED, SETTINGS[name], EAGER), peer.tuned()[name]
    peer.run(images, settings_of(*words, "data.limit=1"), values)  # warms up
    return peer.run(images, settings_of(*words), values)["seconds"].mean()


def throughput(images: str) -> None:
    seconds = {
        name: {
            "100 steps": seconds_per_image(images, setting, BASELINE),
            "default": seconds_per_image(images, setting),
            "deepinv": peer_seconds(images, name),
        }
        for name, setting in SETTINGS.items()
    }
    table = pd.DataFrame(seconds).T
    ratios = table.drop(columns="default").div(table["default"], axis=0).add_prefix("× ")
    ratios.loc["geometric mean"] = ratios.apply(statistics.geometric_mean)
    table = table.join(ratios, how="right").round(3)
    print("Seconds per image", table.to_string(na_rep=""), sep="\n")


@torch.no_grad()
def seconds_per_call(batched: bool, *words: str) -> float:
    """On one tile: the best of three calls, after two that warm up and record any graph."""
    prior = engine().prior(settings_of(*words))
    x = torch.randn(prior.batch_size if batched else 1, 3, prior.size, prior.size)
    x, times = x.to(engine().device), []
    for _ in range(5):
        start = time.perf_counter()
        prior(x, 100).sum().item()
        times.append(time.perf_counter() - start)
    return min(times[2:]) / len(x)


def large_network() -> None:
    with tempfile.TemporaryDirectory() as folder:
        UNet2DModel(**ARCHITECTURES["celeba_hq"]).save_pretrained(folder)
        prior = f"prior.source={folder}"
        eager, ours = seconds_per_call(False, prior, EAGER), seconds_per_call(True, prior)
    print(
        f"A 256-pixel call, random weights: {eager:.3f} s against {ours:.3f}, {eager / ours:.2f}×"
    )
    print(f"A 256-pixel image in SR: {settings_of('task=sr').calls * ours:.3f} s of calls")


if __name__ == "__main__":
    throughput(sys.argv[1])
    large_network()
