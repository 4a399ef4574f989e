"""The plain schedule for super-resolution, wherever no fitted row serves.

It is the same for any prior and number of calls: it starts on the back-projection, stays near that
picture's own error level for a few calls, and adds no colour noise. `tests/test_safe_rule.py` and
`benchmarks/safe_rule.py` hold it against the back-projection and flat grey.
"""

import math

from nfcds.config.overrides import Overrides
from nfcds.config.rows import Row, Signature

SCHEDULES = ("fast", "perceptual", "fast_unfiltered", "plain")
NOISE_LEVELS = (0, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 2)
TILES = {"cifar10": 48}  # where they were measured to lose nothing
HIGHEST_V = 3
FEW_CALLS = 5
MADE_BY = Signature(source="the safe rule")

# With only fresh noise, a method's path does not depend on the number of calls.
METHODS: dict[str, Overrides] = {
    "ddrm": {"method.eta": 1},
    "ddnm": {"method.eta": 1},
    "diffpir": {"method.zeta": 1, "method.lam": 4},
    "ddpg": {
        "filter.gain": 0.55,
        "method.zeta": 1,
        "method.step_size": "constant",
        "method.gamma": 100000,
    },
    "idpg": {"method.gamma": 100000, "schedule.rebound": 0, "schedule.start_gain": 0},
    # It never looks at the measurement, so it must not move far.
    "ddim": {
        "method.zeta": 0,
        "schedule.rebound": 0,
        "filter.gain": 1,
        "filter.chroma": 1,
        "schedule.start_gain": 0,
    },
}


def safe_row(
    method: str, schedule: str, scale: int, filtered: bool, prior: str, aliased: bool
) -> Row:
    """`filtered` tells whether the recipe has the filter by default."""
    steps = 20 if schedule == "perceptual" else FEW_CALLS
    constant: Overrides = {
        "schedule.steps": steps,
        "schedule.start_gain": 0.25,
        "schedule.rebound": 0.3 if filtered else 0.4,
        "schedule.last_correction": 0,
        "schedule.curve": 1,
        "schedule.smoothing": 30 if aliased else 0,
        "schedule.tile": TILES.get(prior, 0),
        "filter.gain": _short(1.15 * min(4 / scale, 1) ** 0.7) if filtered else 0.7,
        "filter.chroma": 0,
        "filter.r_thresh": _short(min(224 / scale, 90)),
        "filter.alpha": 0.15,
    } | METHODS.get(method, {})
    injected = {key: constant.pop(key) for key in ("filter.gain", "schedule.rebound")}
    levels = sorted({*NOISE_LEVELS, HIGHEST_V / 2 / scale})
    return Row(
        made_by=MADE_BY,
        set=constant,
        sigma_y={level: _at(level, method, scale, steps, injected) for level in levels},
    )


def _at(sigma_y: float, method: str, scale: int, steps: int, injected: Overrides) -> Overrides:
    brought = 2 * sigma_y * scale  # the v of the noise in the back-projection
    # A network fails on a high v that is not white noise, so heavy noise is weighed down. With
    # this weight, the first call still takes about as much of the measurement as it should.
    weight = (HIGHEST_V / max(brought, HIGHEST_V)) ** 2
    noise = weight * brought
    # The v of the detail that this scale takes away. Above that of ×4, a prior only invents it.
    missing = min(0.6 * (scale / 4) ** 1.35, 0.6 + 2 * brought)
    # Where the measurement holds the picture loosely, many calls at these levels invent another.
    held = scale <= 4 and brought <= 1 and method != "ddim"
    span, end = max(steps, 2 * FEW_CALLS) if held else FEW_CALLS, 0.6 * noise
    if method in ("ddrm", "ddnm") and sigma_y:
        # They drop all of the measurement that is noisier than the level they step to. So they stay
        # above that level, or leave it at once.
        span, end = 0 if held else 1, 1.2 * noise
    end = math.hypot(0.36 * missing, end)
    found = {key: weight**3 * value for key, value in injected.items()} | {
        "schedule.v_start": max(math.hypot(missing, noise), end),
        "schedule.v_end": end,
        "schedule.span": span,
        "schedule.start_weight": weight,
        "schedule.closing": missing / 2,
    }
    if method in ("ddpg", "idpg"):
        found["method.eta_tilde"] = 2 / end**2
    return {key: _short(value) for key, value in found.items()}


def _short(value: float) -> float:
    return float(f"{value:.3g}")
