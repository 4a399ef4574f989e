"""Sampling throughput against the 100-step sampler, and the cost of one call, side by side.

python benchmarks/speed.py IMAGES [KEY=VALUE...]
"""

import statistics
import sys
import time

import torch
from diffusers import UNet2DModel

from nfcds.priors.acceleration import accelerate
from nfcds.priors.checkpoints import ARCHITECTURES
from nfcds.runs.devices import devices
from nfcds.runs.engine import Engine, batches, tiles
from nfcds.runs.job import inputs_for
from nfcds.runs.overrides import parse
from nfcds.runs.protocol import evaluate_batch
from nfcds.runs.settings import resolve

GIVEN = parse(["metrics.lpips=none", *sys.argv[2:]])
DEVICE = devices(resolve(GIVEN).run.trainer)[0]
SETTINGS = [("sr", 0), ("sr", 0.05), ("denoise", 0.1), ("denoise", 0.25), ("denoise", 0.5)]
BASELINE = parse(
    ["schedule=paper", "filter=none", "batch_size=1", "prior.accelerate=false", "data.limit=1"]
)


def seconds_per_image(images: str, *layers: dict) -> float:
    settings, engine = resolve(GIVEN, *layers), Engine(DEVICE, lambda _: None)
    sources = inputs_for(settings, [images], None).sources
    planned = batches(sources, engine.prior(settings).batch_size, lambda s: tiles(settings, s))
    loaded = [[(source, source.read()) for source in batch] for batch in planned]
    evaluate_batch(engine, resolve(GIVEN, *layers, {"schedule.steps": 1}), loaded[0])  # warms up
    outcomes = [outcome for batch in loaded for outcome in evaluate_batch(engine, settings, batch)]
    return statistics.mean(outcome.row["seconds"] for outcome in outcomes)


@torch.no_grad()
def seconds_per_call(network: UNet2DModel) -> float:
    x, times = torch.randn(1, 3, 256, 256, device=DEVICE), []
    for _ in range(3):
        start = time.perf_counter()
        network(x, 100).sample.sum().item()
        times.append(time.perf_counter() - start)
    return min(times)


def main(images: str) -> None:
    ratios = []
    for task, sigma_y in SETTINGS:
        setting = {"task": task, "task.sigma_y": sigma_y}
        slow, fast = (
            seconds_per_image(images, setting, BASELINE),
            seconds_per_image(images, setting),
        )
        ratios.append(slow / fast)
        print(
            f"{task} σ_y={sigma_y}: {slow:.2f} s against {fast:.3f} s per image, {ratios[-1]:.1f}×"
        )
    print(f"geometric mean: {statistics.geometric_mean(ratios):.1f}×")

    network = UNet2DModel(**ARCHITECTURES["celeba_hq"]).to(DEVICE).eval().requires_grad_(False)
    eager = seconds_per_call(network)
    accelerate(network, DEVICE)
    ours = seconds_per_call(network)
    print(f"a 256-pixel call: {eager:.3f} s against {ours:.3f} s, {eager / ours:.2f}×")


if __name__ == "__main__":
    main(sys.argv[1])
