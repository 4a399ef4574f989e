"""The spec: every setting of a run, typed and with nothing left open."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    InstanceOf,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from nfcds.config.overrides import GROUPS, Overrides, flatten
from nfcds.config.pairs import check_pair
from nfcds.config.parts import Part
from nfcds.config.rows import Row
from nfcds.config.values import PerStep
from nfcds.config.yaml_files import Strict
from nfcds.data.datasets import Data
from nfcds.errors import require, suggest
from nfcds.metrics.scores import SCORES
from nfcds.operators.base import Operator
from nfcds.operators.noise import NoiseModel
from nfcds.sampling.curves import as_curves
from nfcds.sampling.levels import LINEAR_ALPHA_BAR
from nfcds.sampling.loop import Sampler
from nfcds.sampling.state import Step

if TYPE_CHECKING:
    from nfcds.config.resolving import Request

DEFAULT_OPTIONS = {
    "prior": "cifar10",
    "task": "sr",
    "method": "dd_nrlg",
    "filter": "auto",
    "schedule": "fast",
}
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


class Spec(RunSettings):
    """What a request resolves to.

    Attributes:
        sigma_y: With `estimates_noise` it is the task's usual level; see `at`.
        asked: The overrides in force, a preset's included.
        row: The row of the table that the recipe matched, narrowed to it.
        applied: That row, or the preset's in its place.
        preset_values: What the preset's tuned rows gave.
        origins: Where the values that nobody set came from.
        unreached: Whether the preset was fitted for this recipe, but at another noise level.
        unused: For each setting that was given but that this recipe lacks, a message saying so.
    """

    model_config = ConfigDict(frozen=True)

    prior: InstanceOf[Part]
    task: InstanceOf[Part]
    method: InstanceOf[Part]
    filter: InstanceOf[Part]
    schedule: InstanceOf[Part]
    sigma_y: float
    estimates_noise: bool

    if TYPE_CHECKING:
        request: Request
    else:
        request: Any = Field(repr=False)
    asked: Overrides = Field(repr=False)
    row: Row
    applied: Row
    preset_values: Overrides
    origins: tuple[str, ...]
    unreached: bool
    unused: dict[str, str]

    def changed(self, overrides: Overrides) -> "Spec":
        return self.request.plus(overrides).resolve()

    def on(self, table: Sequence[Row]) -> "Spec":
        """The same request, resolved on the rows that a folder has stored."""
        return self.request.on(table).resolve() if table else self

    def at(self, sigma_y: float) -> "Spec":
        """The same request at another noise level."""
        if sigma_y == self.sigma_y and not self.estimates_noise:
            return self
        if sigma_y not in self._at:
            self._at[sigma_y] = self.changed({"task.sigma_y": sigma_y})
        return self._at[sigma_y]

    @cached_property
    def _at(self) -> dict[float, "Spec"]:
        return {}

    @property
    def parts(self) -> dict[str, Part]:
        return {group: getattr(self, group) for group in GROUPS}

    @cached_property
    def operator(self) -> Operator:
        return self.task.build()

    @property
    def noise(self) -> str:
        """Its kind."""
        return self.task.values[self.task.noise_key]

    @cached_property
    def sampler(self) -> Sampler:
        check_pair(self.method, self.task, self.operator, noisy=self.sigma_y > 0)
        return self.sampler_with({})

    def sampler_with(self, tensors: Mapping[str, Any], step: Step | None = None) -> Sampler:
        """With `tensors` in the place of those settings, its result is differentiable in them."""

        def built(part: Part) -> Any:
            own = {
                n: tensors[key] for n in part.settings if (key := f"{part.group}.{n}") in tensors
            }
            return (replace(part, arguments=part.arguments | own) if own else part).build(step)

        stepwise = self._per_step or any(isinstance(value, PerStep) for value in tensors.values())
        at = partial(self.sampler_with, tensors) if stepwise and not step else None
        return Sampler(
            built(self.method), built(self.filter), built(self.schedule), at, bool(tensors)
        )

    @property
    def _per_step(self) -> dict[str, PerStep]:
        return {
            f"{group}.{name}": value
            for group, part in self.parts.items()
            for name, value in part.arguments.items()
            if isinstance(value, PerStep)
        }

    @property
    def calls(self) -> int:
        """The calls of the prior that are planned for each image, over all of its samples."""
        return self.steps * self.sampler.method.calls_per_step * self.samples

    @cached_property
    def steps(self) -> int:
        steps = self.sampler.schedule.plan(LINEAR_ALPHA_BAR, self.sampler.method, 0)
        unit = "calls" if self.sampler.method.calls_per_step == 1 else "steps"
        for key, values in self._per_step.items():
            require(
                len(values) in (2, len(steps)),
                f"{key} has {len(values)} values: give one for each of the {len(steps)} {unit}, "
                "or a first and a last",
            )
        if bands := self.filter.values.get("bands") if self.filter.kind else None:
            as_curves("filter.bands", bands, len(steps))
        for step in steps if self._per_step else ():
            self.sampler_with({}, step)  # which checks that step's values
        return len(steps)

    @property
    def label(self) -> str:
        return f"{self.recipe_label} calls={self.calls}"

    @property
    def recipe_label(self) -> str:
        names = (f"{group}={self.parts[group].label}" for group in ("method", "filter", "schedule"))
        return " ".join(names) + f" samples={self.samples}" * (self.samples > 1)

    @property
    def task_label(self) -> str:
        poisson = self.noise == "poisson"
        scale = f" ×{self.operator.scale}" if self.operator.scale > 1 else ""
        return f"{self.task.label}{scale} σ_y={self.noise_label}" + " (Poisson)" * poisson

    @property
    def noise_label(self) -> str:
        return "auto" if self.estimates_noise else f"{self.sigma_y:g}"

    @property
    def task_option(self) -> str:
        """The option that was picked, even if a plug-in has taken its place."""
        return str(self.asked.get("task", DEFAULT_OPTIONS["task"]))

    def as_dict(self) -> dict[str, Any]:
        """Everything resolved, and nothing secret."""
        sections = {group: part.as_dict() for group, part in self.parts.items()}
        sections["task"]["sigma_y"] = "auto" if self.estimates_noise else self.sigma_y
        return sections | self.model_dump(include=set(RunSettings.model_fields) - {"sweep", "fit"})

    @cached_property
    def values(self) -> Overrides:
        """The settings that decide pixels and scores, by dotted key."""
        return deciding(self.as_dict())

    @property
    def defaults(self) -> Overrides:
        """What a run had for a setting that did not exist when it was stored."""
        parts = {group: part.defaults for group, part in self.parts.items()}
        return RUN_DEFAULTS | flatten(parts)

    @property
    def given(self) -> list[str]:
        """Those of `values` that were asked for, and not filled in."""
        held = tuple(f"{g}." for g, part in self.parts.items() if part.instance is not None)
        return [k for k in self.values if k in self.asked or k in GROUPS or k.startswith(held)]


def deciding(config: Mapping[str, Any]) -> Overrides:
    """Of a spec as `config.yaml` holds it, the settings that decide pixels and scores."""
    heads = (*GROUPS, *RunSettings.model_fields)
    flat = {k: v for k, v in flatten(config).items() if k.partition(".")[0] in heads}
    precision = str(flat.get("trainer.precision") or 32)
    kept = {k: v for k, v in flat.items() if not k.startswith(FREE) and not k.endswith("._target_")}
    return kept | {"trainer.precision": FULL_PRECISION if precision == "32" else precision}


RUN_DEFAULTS = deciding(RunSettings().model_dump() | {"task": asdict(NoiseModel())})
