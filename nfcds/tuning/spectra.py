"""The spectrum of the noise that a spec injects, whatever its filter."""

from dataclasses import replace
from typing import Any

import torch

from nfcds.config.resolving import resolve
from nfcds.config.spec import Spec
from nfcds.sampling.curves import PAPER_SIZE, radial_frequency
from nfcds.sampling.levels import LINEAR_ALPHA_BAR
from nfcds.sampling.schedules import FromMeasurement
from nfcds.sampling.streams import Streams

SIDE = 64
MOST_CALLS = 8
COLOURS = {"brightness": (1.0, 1.0, 1.0), "colour": (1.0, -1.0, 0.0)}


def injected_spectra(spec: Spec) -> list[dict[str, Any]]:
    """For the noise that each call gets: the filter's response to an impulse, along a diagonal."""
    schedule = spec.sampler.schedule
    steps = schedule.plan(LINEAR_ALPHA_BAR, spec.sampler.method, 2 * spec.sigma_y)
    gains = [(step, 1.0) for step in steps[:-1]]
    if isinstance(schedule, FromMeasurement):
        gains.insert(0, (replace(steps[0], starts=True), schedule.start_gain))

    frequencies, records = radial_frequency(SIDE, SIDE).diagonal().tolist(), []
    for step, gain in gains[:: -(-len(gains) // MOST_CALLS) or 1]:
        for name, colour in COLOURS.items():
            impulse = torch.zeros(1, 3, SIDE, SIDE)
            impulse[0, :, 0, 0] = torch.tensor(colour)
            probe = replace(step, fresh=impulse, streams=Streams(0, ["probe"], "sampling"))
            response = spec.sampler_with({}, step).filter(impulse, probe)[0, 0]
            amplitudes = (gain * torch.fft.rfft2(response).abs()).diagonal().tolist()
            records += [
                {
                    "call": step.receiver + 1,
                    "of": name,
                    "frequency": round(f, 1),
                    "gain": round(a, 3),
                }
                for f, a in zip(frequencies, amplitudes, strict=True)
            ]
    return records


def marks(spec: Spec) -> dict[str, float]:
    """The frequencies that the spectra are read against, where the task has them."""
    found = {}
    if spec.operator.scale > 1:
        found["the measurement ends"] = PAPER_SIZE / 2 / spec.operator.scale
    if spec.task.kind in ("sr", "denoise"):
        paper = resolve({"task": spec.task.kind, "task.sigma_y": spec.sigma_y, "schedule": "paper"})
        found["the paper's mask begins"] = paper.values["filter.r_thresh"]
    return found
