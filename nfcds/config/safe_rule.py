"""The plain schedule for super-resolution, wherever no fitted row serves.

It is the same for any prior and number of calls: it starts on the back-projection, stays near that
picture's own error level, and adds no colour noise. `tests/test_safe_rule.py` and
`benchmarks/safe_rule.py` hold it against the back-projection and flat grey.
"""

import math

from nfcds.config.overrides import Overrides
from nfcds.config.rows import Row, Signature

SCHEDULES = ("fast", "perceptual", "fast_unfiltered", "plain")
NOISE_LEVELS = (0, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 2)
TILES = {"cifar10": 48}  # where they were measured to lose nothing
HIGHEST_V = 3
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


def safe_row(method: str, schedule: str, scale: int, filtered: bool, prior: str) -> Row:
    """`filtered` tells whether the recipe has the filter by default."""
    constant: Overrides = {
        "schedule.steps": 20 if schedule == "perceptual" else 5,
        "schedule.start_gain": 0.25,
        "schedule.rebound": 0.3 if filtered else 0.4,
        "schedule.last_correction": 0,
        "schedule.tile": TILES.get(prior, 0),
        "filter.gain": _short(1.15 * min(4 / scale, 1) ** 0.7) if filtered else 0.7,
        "filter.chroma": 0,
        "filter.r_thresh": _short(min(224 / scale, 90)),
        "filter.alpha": 0.15,
    } | METHODS.get(method, {})
    heavy = HIGHEST_V / 2 / scale
    levels = sorted({*NOISE_LEVELS, heavy, 1.001 * heavy})
    return Row(
        made_by=MADE_BY,
        set=constant,
        sigma_y={level: _at(level, method, scale, constant) for level in levels},
    )


def _at(sigma_y: float, method: str, scale: int, constant: Overrides) -> Overrides:
    """A network fails on a high v that is not white noise, so heavy noise is weighed down. With
    this weight, the first call still takes about as much of the measurement as it should."""
    brought = 2 * sigma_y * scale  # the v of the noise in the back-projection
    heavy = brought > 1.0005 * HIGHEST_V
    weight = (HIGHEST_V / brought) ** 2 if heavy else 1.0
    noise = weight * brought
    # The v of the detail that this scale takes away. Above that of ×4, a prior only invents it.
    missing = min(0.6 * (scale / 4) ** 1.35, 0.6 + 2 * brought)
    # DDRM drops every part of the measurement that is noisier than the level it steps to.
    drops = method in ("ddrm", "ddnm")
    end = math.hypot(0.36 * missing, noise * (1.2 if drops and not heavy else 0.6))
    found = {key: weight**3 * constant[key] for key in ("filter.gain", "schedule.rebound")}
    found |= {"schedule.v_start": max(math.hypot(missing, noise), end), "schedule.v_end": end}
    found |= {"schedule.start_weight": weight, "schedule.closing": missing / 2, "schedule.curve": 1}
    if method in ("ddpg", "idpg"):
        found["method.eta_tilde"] = 2 / end**2
    if heavy and drops:  # so its later calls must change little
        found |= {"schedule.v_end": 0.02, "schedule.curve": 0.01}
        found |= {"filter.gain": 0, "schedule.rebound": 0}
    return {key: _short(value) for key, value in found.items()}


def _short(value: float) -> float:
    return float(f"{value:.3g}")
