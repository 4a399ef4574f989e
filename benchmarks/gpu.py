"""The cost of a call and of an image, for the paper's 256-pixel architecture on this machine's GPU.

    python benchmarks/gpu.py [--size 256] [--batch N] [--no-compile]

The weights are random, so it needs no network. It prints two tables in Markdown.
"""

import argparse
import statistics
import tempfile
import time

import torch
from diffusers import UNet2DModel

from nfcds.config.resolving import resolve
from nfcds.execution.devices import device_name, devices
from nfcds.execution.engine import Engine
from nfcds.execution.precision import true_float32
from nfcds.execution.protocol import evaluate_batch, load
from nfcds.jobs.inputs import Paths, inputs_for
from nfcds.priors.checkpoints import ARCHITECTURES

EAGER = {"prior.accelerate": False, "prior.precision": "float32", "batch_size": 1}
WARM_UPS = 3  # a CUDA graph is recorded on the second call, and replayed from the third
TASKS = {
    "SR ×4, σ_y = 0": {"task": "sr"},
    "SR ×4, 0.05": {"task": "sr", "task.sigma_y": 0.05},
    "Denoising, 0.25": {"task": "denoise", "task.sigma_y": 0.25},
}


def median_seconds(action, repeats: int) -> float:
    """`action` must end by reading a result, so that the device has finished."""
    times = []
    for _ in range(WARM_UPS + repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times[WARM_UPS:])


@torch.no_grad()
def per_call(spec, device, repeats: int, channels_last: bool = True) -> tuple[int, str, float]:
    prior = spec.prior.build()
    prior.prepare(device)
    if not channels_last:
        prior.accelerate = False  # the network is rewritten by now; this leaves the input's layout
        prior.network.to(memory_format=torch.contiguous_format)
    prior.batch_size = (
        prior.best_batch_size(device) if spec.batch_size == "auto" else spec.batch_size
    )
    x = torch.randn(prior.batch_size, 3, prior.size, prior.size, device=device)
    seconds = median_seconds(lambda: prior(x, 100).sum().item(), repeats)
    return len(x), str(prior.dtype).removeprefix("torch."), seconds / len(x)


def per_image(spec, device, repeats: int) -> float:
    """Of sampling a full batch, as `summary.json` counts it."""
    engine, photos = Engine(device), load(inputs_for(spec, Paths()).sources)
    batch = [photos[i % len(photos)] for i in range(engine.prior(spec).batch_size)]
    rounds = [evaluate_batch(engine, spec, batch) for _ in range(WARM_UPS + repeats)]
    return statistics.median(outcomes[0].row["seconds"] for outcomes in rounds[WARM_UPS:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=256, help="a multiple of 32")
    parser.add_argument("--batch", type=int, help="default: what nfcds chooses")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--no-compile", action="store_true", help="compiling takes minutes")
    given = parser.parse_args()
    device = devices({"accelerator": "auto", "devices": 1})[0]
    print(f"{device_name(device)}, torch {torch.__version__}, {given.size} pixels\n")

    with tempfile.TemporaryDirectory() as folder, true_float32():
        UNet2DModel(**ARCHITECTURES["celeba_hq"] | {"sample_size": given.size}).save_pretrained(
            folder
        )
        base = {
            "prior.source": folder,
            "metrics.lpips": "none",
            "batch_size": given.batch or "auto",
        }
        ways = {"Eager": (EAGER, True), "Default": ({}, True)}
        ways["Default, without channels last"] = {}, False
        if not given.no_compile:
            ways["`prior.compile=true`"] = {"prior.compile": True}, True

        print("| A call | Batch | Precision | ms per image | Speed-up |\n" + "| --- " * 5 + "|")
        eager = None
        for name, (settings, channels_last) in ways.items():
            spec = resolve(base, settings)
            batch, precision, seconds = per_call(spec, device, given.repeats, channels_last)
            eager = eager or seconds
            cost = f"{1000 * seconds:.1f} | {eager / seconds:.1f}×"
            print(f"| {name} | {batch} | {precision} | {cost} |")

        print("\n| An image | Calls | Eager, s | Default, s |\n" + "| --- " * 4 + "|")
        for name, task in TASKS.items():
            specs = [resolve(base, task, settings) for settings in (EAGER, {})]
            slow, fast = (per_image(spec, device, given.repeats) for spec in specs)
            print(f"| {name} | {specs[1].calls} | {slow:.3f} | {fast:.3f} |")


if __name__ == "__main__":
    main()
