"""What a sweep's folder stores of its trials and its outcome."""

from typing import Any

from pydantic import BaseModel


class KeptTrial(BaseModel):
    """What the folder keeps of a trial, so that it can be shown without the study's storage.

    Attributes:
        used: The searched settings that its recipe has.
        scores: By score and image, averaged over the seeds. `held_out` is likewise.
        pictures: For each image that has one: the first seed's scores and error spectrum.
        problem: Names the folder of its measurements.
    """

    number: int
    state: str
    reference: str = ""
    note: str = ""
    used: dict[str, Any] = {}
    calls: int | None = None
    scores: dict[str, dict[str, float]] = {}
    held_out: dict[str, dict[str, float]] = {}
    pictures: dict[str, dict[str, Any]] = {}
    problem: str = ""


def trial_key(study: int, number: int) -> str:
    """Where a trial is remembered, and the folder of its pictures."""
    return f"trials/study={study + 1}/trial={number}"


class Findings(BaseModel):
    """What a sweep stores beside its tables. Those from `winners` on are by study.

    Attributes:
        key: Sets its Optuna studies apart from others in the same storage.
        held_out: How many images were kept for confirmation.
        budget: The trials of all studies together.
        margins: By score, what the rule claims of the winner. The first score chose it.
        winners: The number of the trial.
        misses: Why the rule could not be met, where it could not.
        contrasts: What sets the winner and each reference apart.
        spectra: Of a fit: the gain on the noise, by call, brightness or colour, and frequency.
        marks: Of a fit: frequencies to read its spectra against.
        descents: Of a fit: the scores of each iteration's batch.
    """

    key: str
    held_out: int
    rule: str = ""
    baseline: str = "unfiltered"
    budget: int = 0
    margins: dict[str, float] = {}
    winners: dict[str, int] = {}
    misses: dict[str, str] = {}
    contrasts: dict[str, dict[str, str]] = {}
    importances: dict[str, dict[str, dict[str, float]]] = {}
    spectra: dict[str, list[dict[str, Any]]] = {}
    marks: dict[str, dict[str, float]] = {}
    descents: dict[str, list[dict[str, float]]] = {}
