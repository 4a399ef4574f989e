"""A sweep file, and the studies that it asks for."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

from pydantic import Field

from nfcds.config.overrides import (
    GROUPS,
    Overrides,
    WrittenGrid,
    WrittenOverrides,
    choice,
    merge,
    narrowed,
    setting_name,
)
from nfcds.config.recipe import Recipe
from nfcds.config.resolving import Request, check_all_used
from nfcds.config.rows import Row
from nfcds.config.spec import Spec
from nfcds.config.yaml_files import Strict, read_yaml, validated
from nfcds.errors import UserError, naming, require
from nfcds.tuning.space import Dimension

log = logging.getLogger(__name__)

MAX_STUDIES = 100
STEPS_TO_FILTER = 5
CALLS_TO_FIT = 3
BUILT_IN, UNFILTERED = "built-in", "unfiltered"


class SweepFile(Strict):
    overrides: WrittenOverrides = {}
    studies: WrittenGrid = Field(default=[{}], max_length=MAX_STUDIES)
    space: dict[str, Dimension] = Field(
        default={
            "filter.r_thresh": Dimension(low=4, high=128),
            "filter.alpha": Dimension(low=0.02, high=10, log=True),
        },
        min_length=1,
    )
    references: dict[str, WrittenOverrides] = {}


@dataclass(frozen=True)
class Study:
    """One search. A trial's values beat those `from_file`, and lose to those `from_command`.

    If it `descends`, it has no space, and gradient descent finds the values of its one trial.
    """

    request: Request
    from_file: Overrides
    from_command: Overrides
    space: dict[str, Dimension]
    extra_references: dict[str, Overrides]
    has_file: bool
    descends: bool = False
    name: str = ""

    def on(self, table: Sequence[Row]) -> Study:
        return replace(self, request=self.request.on(table)) if table else self

    def spec(self, point: Overrides | None = None) -> Spec:
        later = [point or {}, self.from_command]
        layers = self.implied, self.from_file, *(reversed(later) if self.descends else later)
        return self.request.plus(*layers).resolve()

    def reference(self, name: str) -> Spec:
        changes = {BUILT_IN: {}, UNFILTERED: {"filter": "none"}, **self.extra_references}[name]
        implied = dict(self.implied)
        if choice(changes, "method") not in (None, self.base.method.name):
            implied.pop("filter", None)
        return self.request.plus(implied, self.from_file, self.from_command, changes).resolve()

    @cached_property
    def base(self) -> Spec:
        return self.spec()

    @cached_property
    def implied(self) -> Overrides:
        """What a search of the filter needs: a filter, and some noise to filter."""
        plain = self.request.plus(self.from_file, self.from_command).resolve()
        if self.descends:
            return _implied_by_fit(plain)
        implied: Overrides = {}
        if not choice(plain.asked, "filter") and any(k.startswith("filter.") for k in self.space):
            implied["filter"] = "nfcds"
        if not self.has_file and plain.calls == 1 and "schedule.steps" not in plain.asked:
            implied["schedule.steps"] = STEPS_TO_FILTER
        return implied

    @cached_property
    def references(self) -> list[str]:
        """The built-in values are the unfiltered method too, if the method has no filter."""
        plain = self.reference(UNFILTERED).values == self.base.values
        return [*([] if plain else [BUILT_IN]), UNFILTERED, *self.extra_references]

    def landmarks(self) -> list[Spec]:
        """The middle of the space, with each setting in turn at its ends."""
        middle = {key: dimension.landmarks[0] for key, dimension in self.space.items()}
        return [self.spec(middle | {k: v}) for k, d in self.space.items() for v in d.landmarks]

    def safe_rows(self) -> Iterator[Row]:
        """What the safe rule gives each recipe that a trial can have."""
        axes = {key: d.landmarks for key, d in self.space.items() if key in self.base.row.when}
        for values in product(*axes.values()):
            with suppress(UserError):  # such a trial fails, and says why
                spec = self.spec(dict(zip(axes, values, strict=True)))
                recipe = Recipe.of(spec.parts, spec.sigma_y, None)
                if (row := recipe.fallback()).set:
                    yield recipe.narrowed(row)


def read_studies(
    path: Path | None, given: Overrides, request: Request, descends: bool = False
) -> list[Study]:
    """`request` has the preset; the file's overrides and the `given` ones are added to it."""
    file = validated(SweepFile, read_yaml(path), path) if path else SweepFile()
    for name in file.references:
        require(name not in (BUILT_IN, UNFILTERED), f"{path}: references.{name} is always tried")
    for key in file.space:
        require(
            key.partition(".")[0] in GROUPS and key != "task.sigma_y",
            f"{path}: space.{key}: search settings of {', '.join(GROUPS)}; "
            "noise levels go under `studies`",
        )
    space = {key: dimension for key, dimension in file.space.items() if key not in given}
    if descends:
        require(
            "space" not in file.model_fields_set, f"{path}: a fit has fit.settings, not a space"
        )
        space = {}
    require(space or descends, "the command line fixes every setting that would be searched")

    studies: dict[str, Study] = {}
    with naming(path):
        for layer in narrowed(file.studies, given):
            fixed = merge([file.overrides, layer])
            study = Study(request, fixed, given, space, file.references, bool(path), descends)
            name = setting_name(study.base.task_option, study.base.noise_label, layer)
            studies[name] = replace(study, name=name, space=_typed(study))
            if "schedule.steps" in study.implied and not descends:
                log.info("One call injects no noise: searching with %d steps.", STEPS_TO_FILTER)
        specs = [spec for study in studies.values() for spec in study.landmarks()]
        check_all_used(specs + [s.reference(n) for s in studies.values() for n in s.references])
    return list(studies.values())


def _implied_by_fit(plain: Spec) -> Overrides:
    """The winner is chosen by the loss, and compared with where the descent began."""
    implied: Overrides = {"sweep.holdout": 0.2, "sweep.balance": plain.fit.balance}
    implied |= (
        {"sweep.objective": "psnr"} if plain.metrics.lpips == "none" else {"sweep.rule": "balance"}
    )
    implied["sweep.baseline"] = UNFILTERED if plain.filter.name == "none" else BUILT_IN
    few = plain.schedule.kind != "paper" and "schedule.steps" not in plain.asked
    return implied | (
        {"schedule.steps": CALLS_TO_FIT} if few and plain.steps > CALLS_TO_FIT else {}
    )


def _typed(study: Study) -> dict[str, Dimension]:
    """Counts are searched in whole numbers."""
    whole = {
        f"{group}.{name}"
        for group, part in study.base.parts.items()
        for name, parameter in part.settings.items()
        if parameter.annotation is int
    }
    return {
        key: dimension.model_copy(update={"whole": True}) if key in whole else dimension
        for key, dimension in study.space.items()
    }
