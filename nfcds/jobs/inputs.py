"""The images that specs work on, and whether they can."""

from collections.abc import Sequence
from pathlib import Path

import torch

from nfcds.config.priors import find_prior
from nfcds.config.spec import Spec
from nfcds.data.datasets import Inputs, find_inputs
from nfcds.errors import naming, require


def inputs_for(spec: Spec, paths: Sequence[str], out: Path | None = None) -> Inputs:
    """The named images, or with none named the bundled photos at the prior's size."""
    data = spec.data
    if not paths:
        require(spec.setup != "paper", "setup=paper needs images: name a folder of faces")
        data = data.model_copy(update={"size": data.size or find_prior(spec.prior).size})
    return find_inputs(paths, data, out)


def shared_inputs(specs: Sequence[Spec], paths: Sequence[str], out: Path | None) -> list[Inputs]:
    """The inputs of each spec, with the files read once for all that see them alike."""
    found: dict[str, Inputs] = {}
    keys = [repr((spec.data, paths or spec.prior.as_dict())) for spec in specs]
    for key, spec in zip(keys, specs, strict=True):
        if key not in found:
            found[key] = inputs_for(spec, paths, out)
    return [found[key] for key in keys]


def check_measurable(spec: Spec, inputs: Inputs) -> None:
    """Refuses, before any weights load, what would keep these images from being degraded."""
    require(
        not spec.estimates_noise,
        "task.sigma_y=auto is for `nfcds restore`; here it is the noise to add, so give a number",
    )
    check_sizes(spec, inputs)


def check_sizes(spec: Spec, inputs: Inputs) -> None:
    for size, source in {source.size: source for source in inputs.sources}.items():
        with naming(source.path):
            spec.operator.observed(torch.empty(size, device="meta"))
