"""The measurement's noise. Its strength is σ, whatever its kind."""

from dataclasses import dataclass
from typing import Literal

from torch import Tensor

from nfcds.errors import require

USUAL_POISSON = 0.04428  # the σ_y of 255 photons at white, which is DPS's rate of 1


@dataclass(frozen=True)
class NoiseModel:
    """The settings that every task has. The spec holds the second.

    Attributes:
        noise: Poisson noise has the deviation σ_y at mid-grey, which is then 0.04428 by default.
        sigma_y: The noise's deviation on the [0, 1] scale. In `restore` and with `--measured` it is
            `auto`, an estimate.
    """

    noise: Literal["gaussian", "poisson"] = "gaussian"


def photons(sigma: float) -> float:
    """At white."""
    return 2 / sigma**2


def check_countable(white: Tensor) -> None:
    """`white` is the measurement of a white image."""
    require(
        not white.is_complex() and white.abs().max() <= 1.01,
        "task.noise=poisson needs a measurement of intensities from black to white, "
        "which this task does not give",
    )
