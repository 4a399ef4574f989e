"""Runs the fits behind the shipped values, and writes `nfcds/config/tuned/fitted.yaml` from them.

python benchmarks/tuned_rows.py IMAGES... [KEY=VALUE...]

Each fit resumes in `runs/tuned`. With no arguments, it only gathers those that have finished, and
the other rows stay as they are.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import nfcds
from nfcds.config.overrides import TUNED
from nfcds.config.resolving import resolve
from nfcds.config.rows import Row, shipped_table
from nfcds.config.yaml_files import dump_yaml
from nfcds.runs.presets import read_preset

RUNS = Path("runs/tuned")
TABLE = Path(__file__).parents[1] / "nfcds/config/tuned/fitted.yaml"
HEADING = "# Written by `make tuned`. Do not edit it.\n"
DEFAULTS = ["fast", "perceptual"]

# Each fit, and the schedules that get its values. A recipe takes the first row that serves it.
FITS = {
    "fit_perceptual": ["perceptual"],
    "fit_unfiltered": ["fast_unfiltered"],
    "fit_x4": DEFAULTS,
    "fit_x2": DEFAULTS,
    "fit_calls": DEFAULTS,
    "fit_damage": DEFAULTS,
    "fit_methods": [*DEFAULTS, "fast_unfiltered"],
}
ON_REQUEST = ("fit_calls",)  # their rows serve only those who ask for that number of calls


def rows(fit: str) -> Iterator[Row]:
    """Complete ones: every value of the method, filter and schedule that is not the class's own."""
    preset, found = read_preset(RUNS / fit / "best.yaml"), {}
    for winner in preset.values:
        if not winner.fitted:
            sys.exit(f"in {RUNS / fit}, a reference beat the fit for {winner.when}")
        for sigma_y in winner.sigma_y:
            spec = resolve(winner.when | {"task.sigma_y": sigma_y}, preset=preset)
            when = {"prior": spec.prior.label, "schedule": FITS[fit], "method": spec.method.name}
            when |= {k: v for k, v in spec.values.items() if k.startswith("task") and v is not None}
            when |= {"schedule.steps": spec.calls} if fit in ON_REQUEST else {}
            del when["task.sigma_y"]
            row = found.setdefault(repr(when), Row(when=when, made_by=winner.made_by))
            row.sigma_y[sigma_y] = {
                key: value
                for key, value in spec.values.items()
                if key.startswith(tuple(f"{group}." for group in TUNED))
            }
    for row in found.values():
        levels = dict(sorted(row.sigma_y.items()))
        defaults = resolve({"method": row.when["method"], "filter": "nfcds"}).defaults
        own = {k: None for level in levels.values() for k, v in level.items() if v != defaults[k]}
        row.sigma_y = {s: {key: level[key] for key in own} for s, level in levels.items()}
        yield row


def shipped(fit: str) -> list[Row]:
    return [row for row in shipped_table() if row.made_by.command.startswith(f"nfcds fit {fit} ")]


if __name__ == "__main__":
    for fit in FITS if sys.argv[1:] else ():
        nfcds.fit(fit, *sys.argv[1:], out=RUNS / fit)
    finished = [fit for fit in FITS if (RUNS / fit / "best.yaml").exists()]
    table = [row for fit in FITS for row in (rows if fit in finished else shipped)(fit)]
    TABLE.write_text(HEADING + dump_yaml([row.as_dict() for row in table]))
    print(f"{TABLE} has new rows from {len(finished)} of the {len(FITS)} fits.")
