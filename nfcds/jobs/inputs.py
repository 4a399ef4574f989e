"""The images that specs work on, and whether they can."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from nfcds.config.priors import find_prior
from nfcds.config.spec import Spec
from nfcds.data.datasets import Inputs, Source, find_inputs
from nfcds.data.pairing import find_pairs, trimmed
from nfcds.errors import UserError, naming, require
from nfcds.execution.problems import check_pictured, check_simulated
from nfcds.execution.restoring import reads_tables, with_own_tables


@dataclass(frozen=True)
class Paths:
    """Where the images are, and their measurements if those are given."""

    images: Sequence[str] = ()
    measured: Sequence[str] = ()


def inputs_for(spec: Spec, paths: Paths, out: Path | None = None) -> Inputs:
    """The named images, or with none named the bundled photos at the prior's size."""
    return shared_inputs([spec], paths, out)[0]


def shared_inputs(specs: Sequence[Spec], paths: Paths, out: Path | None) -> list[Inputs]:
    """The inputs of each spec, with the files read once for all that see them alike."""
    found: dict[str, Inputs] = {}
    keys = [repr((spec.data, paths.images or spec.prior.as_dict())) for spec in specs]
    for key, spec in zip(keys, specs, strict=True):
        if key not in found:
            found[key] = _found(spec, paths, out)
    return [_fitted(spec, found[key]) for key, spec in zip(keys, specs, strict=True)]


def _found(spec: Spec, paths: Paths, out: Path | None) -> Inputs:
    data = spec.data
    if paths.measured:
        require(paths.images, "--measured needs the clean images too")
        return find_pairs(paths.images, paths.measured, data, out)
    if not paths.images:
        require(spec.setup != "paper", "setup=paper needs images: name a folder of faces")
        data = data.model_copy(update={"size": data.size or find_prior(spec.prior).size})
    return find_inputs(paths.images, data, out)


def _fitted(spec: Spec, inputs: Inputs) -> Inputs:
    """References are cut to the size that their measurements are restored to."""

    def fitted(source: Source, scale: int) -> Source | None:
        assert source.partner
        (h, w), small = source.size, source.partner.size
        rounded_up = small == (-(-h // scale), -(-w // scale))
        return (
            source if rounded_up else trimmed(source, (small[0] * scale, small[1] * scale), scale)
        )

    if not inputs.partner_paths:
        return inputs
    sources = []
    for source in inputs.sources:
        if not (each := fitted(source, spec.operator.scale)):
            assert source.partner
            (h, w), (rows, columns) = source.size, source.partner.size
            scale = max(1, round(h / rows))
            advice = f"task=sr task.scale={scale}" if scale > 1 else "a task that keeps the size"
            raise UserError(
                f"{source.partner.path} is {columns} × {rows} and its reference {w} × {h}, which "
                f"does not fit {spec.task_label}" + f": give {advice}" * bool(fitted(source, scale))
            )
        sources.append(each)
    return replace(inputs, sources=sources)


def check_measurable(spec: Spec, inputs: Inputs) -> None:
    """Refuses, before any weights load, what would keep these images from being evaluated."""
    check_scorable(spec, inputs)
    if inputs.partner_paths:
        measurements = [source.partner for source in inputs.sources if source.partner]
        check_sizes(spec, replace(inputs, sources=measurements))
        check_pictured(spec, measurements[0].size)
        for source in measurements if reads_tables(spec) else ():
            with naming(source.path):
                with_own_tables(spec, source.raster().coding)
        return
    require(
        not spec.estimates_noise,
        "task.sigma_y=auto is for `nfcds restore` and --measured; here it is the noise to add, "
        "so give a number",
    )
    check_sizes(spec, inputs)
    for source in {source.size: source for source in inputs.sources}.values():
        with naming(source.path):
            check_simulated(spec, source.size, source.name)


def check_scorable(spec: Spec, inputs: Inputs) -> None:
    border, least = spec.metrics.border, min(inputs.sources, key=lambda source: min(source.size))
    require(2 * border < min(least.size), f"metrics.border={border} leaves nothing of {least.path}")


def check_sizes(spec: Spec, inputs: Inputs) -> None:
    for source in inputs.sources:
        with naming(source.path):
            operator = spec.operator.for_images([source.name])
            operator.observed(torch.empty(source.size, device="meta"))
