"""The settings outside the recipe, and which settings decide a result."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from nfcds.config.overrides import GROUPS, Overrides, flatten
from nfcds.config.yaml_files import Strict
from nfcds.data.datasets import Data
from nfcds.errors import require, suggest
from nfcds.metrics.scores import SCORES
from nfcds.operators.noise import NoiseModel

FREE = (
    "setup",
    "batch_size",
    "data.limit",
    "metrics.features",
    "trainer.",
    "wandb.",
    "sweep.",
    "fit.",
)
"""Settings that leave each image's pixels and scores as they are, `trainer.precision` aside."""
FULL_PRECISION = "32-true"


def score_or(*others: str) -> AfterValidator:
    def check(name: str) -> str:
        known = [*others, *SCORES]
        require(name in known, f"unknown value {name}: {suggest(name, known)}")
        return name

    return AfterValidator(check)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class Metrics(Strict):
    """How results are scored.

    Attributes:
        lpips: The network of LPIPS. The values of the two are not comparable.
        rounded: Whether the saved 8-bit output is scored. If not, it is the float output, unclipped
            for LPIPS, as in the baselines' code.
        features: Adds FID and KID, with `inception` or a hub id such as `facebook/dinov2-small`. It
            needs the `features` extra.
        channel: `y` takes PSNR and SSIM on luma, as the SR papers do, and `rgb` on all three
            channels.
        border: The pixels on each side that are left out of every score.
    """

    lpips: Literal["vgg", "alex", "none"] = "vgg"
    rounded: bool = True
    features: str = "none"
    channel: Literal["rgb", "y"] = "rgb"
    border: NonNegativeInt = 0


class Tracking(Strict):
    """What W&B is told.

    Attributes:
        mode: If it is not set, `WANDB_MODE` decides, and else it is offline.
        entity: By default, the account's own.
        project: The project that gets the runs.
        group: By default, a multirun, study or experiment is a group.
        tags: For every run of the command.
    """

    mode: Literal["offline", "online", "disabled"] | None = None
    entity: str | None = None
    project: Annotated[str, Field(pattern=r"^[^/\\#?%:]{1,128}$")] = "nfcds"
    group: str | None = None
    tags: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=64)]],
        BeforeValidator(_listed),
    ] = []


class Search(Strict):
    """How a sweep searches and chooses. A fit chooses in the same way.

    Attributes:
        trials: Per study, over all workers and reruns, with references, pruned and NaN trials.
        workers: Processes on each machine, spread over its devices.
        storage: A PostgreSQL URL, in place of the journal in `--out`.
        objective: `front` is the PSNR–LPIPS front. With `psnr`, `ssim` or `lpips`, a trial is
            pruned once Optuna's Wilcoxon test on its images so far finds it worse than the best, at
            p < 0.1.
        sampler: Optuna's `tpe`, or `gp`, which suits few and costly trials.
        sampler_seed: Of the points that are tried.
        rule: What chooses the winner. `psnr_within` is the highest PSNR whose LPIPS is at most
            `tolerance` above the baseline's, since PSNR alone would reward blur. Also `psnr`,
            `ssim`, `lpips` and `balance`. `auto` is `psnr_within` on the front, and else the
            objective.
        balance: The rule `balance` takes the lowest LPIPS − balance × PSNR.
        baseline: The reference that the winner is held against.
        tolerance: A negative one asks for a lower LPIPS than the baseline's.
        holdout: The share of the images that is kept for confirmation. A fit keeps 0.2.
        seeds: How many are averaged in each trial.
        confirm: Whether the winner is scored on the held-out images. `auto` does not sample again
            when only the rule has changed.
    """

    trials: Annotated[int, Field(ge=1, le=10_000)] = 20
    workers: Annotated[int, Field(ge=1, le=256)] = 1
    storage: str | None = Field(default=None, repr=False)  # may hold a password
    objective: Annotated[str, score_or("front")] = "front"
    sampler: Literal["tpe", "gp"] = "tpe"
    sampler_seed: int = 0
    rule: Annotated[str, score_or("auto", "psnr_within", "balance")] = "auto"
    balance: Annotated[float, Field(ge=0)] = 0.1
    baseline: str = "unfiltered"
    tolerance: FiniteFloat = 0.005
    holdout: Annotated[float, Field(ge=0, lt=1)] = 0.5
    seeds: PositiveInt = 1
    confirm: Literal["auto"] | bool = "auto"


class Descent(Strict):
    """How a fit descends.

    Attributes:
        iterations: Steps of Adam, with a cosine decay.
        batch: The crops in each step.
        balance: The loss is LPIPS − balance × PSNR. Lower gives more texture, and higher more
            fidelity. With `metrics.lpips=none` it is PSNR alone.
        rate: A factor on the step sizes.
        crop: The side of the random crops; by default the prior's size.
        settings: Those to fit, such as `[filter.r_thresh,filter.alpha]`, in place of the usual
            ones.
    """

    iterations: Annotated[int, Field(ge=1, le=100_000)] = 160
    batch: Annotated[int, Field(ge=1, le=1024)] = 6
    balance: Annotated[float, Field(ge=0)] = 0.1
    rate: PositiveFloat = 1.0
    crop: Annotated[int, Field(ge=1, le=1024)] | None = None
    settings: Annotated[list[str], BeforeValidator(_listed)] = []


class RunSettings(Strict):
    """The settings outside the recipe. A default never changes: stored runs rely on it.

    Attributes:
        setup: `small`, or `paper`: the prior `celebahq`, `schedule=paper`, seed 1234, a bilinear
            stretch to 256 pixels, LPIPS-Alex and unrounded scores.
        seed: With an image's name, it fixes the measurement and the sampling noise.
        samples: For each measurement. With more than one, their mean and deviation are saved too.
        batch_size: Tiles per call of the network, or `auto` for what suits the device.
        trainer: `trainer.accelerator` (`auto`) and `trainer.devices` (1, on each machine) say where
            work runs. Any other `trainer.*` goes to Lightning.
    """

    setup: str = "small"
    seed: int = 0
    samples: Annotated[int, Field(ge=1, le=10_000)] = 1
    batch_size: PositiveInt | Literal["auto"] = "auto"
    data: Data = Data()
    metrics: Metrics = Metrics()
    trainer: Annotated[
        dict[str, Any], AfterValidator(lambda given: {"accelerator": "auto", "devices": 1} | given)
    ] = Field(default={}, validate_default=True)
    wandb: Tracking = Tracking()
    sweep: Search = Search()
    fit: Descent = Descent()


def deciding(config: Mapping[str, Any]) -> Overrides:
    """Of a spec as `config.yaml` holds it, the settings that decide pixels and scores."""
    heads = (*GROUPS, *RunSettings.model_fields)
    flat = {k: v for k, v in flatten(config).items() if k.partition(".")[0] in heads}
    precision = str(flat.get("trainer.precision") or 32)
    kept = {k: v for k, v in flat.items() if not k.startswith(FREE) and not k.endswith("._target_")}
    return kept | {"trainer.precision": FULL_PRECISION if precision == "32" else precision}


RUN_DEFAULTS = deciding(RunSettings().model_dump() | {"task": asdict(NoiseModel())})
