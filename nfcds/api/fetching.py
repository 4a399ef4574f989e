"""Downloading weights ahead of time, for machines without a network."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from nfcds.api.arguments import Arguments, Where
from nfcds.config.overrides import combinations
from nfcds.config.priors import find_prior
from nfcds.config.resolving import Request, check_all_used
from nfcds.config.spec import Spec
from nfcds.config.yaml_files import read_yaml, shipped_names
from nfcds.errors import require
from nfcds.execution.place import first_task_only
from nfcds.experiments.plan import read_plan
from nfcds.metrics.distances import feature_network
from nfcds.metrics.scores import Scorer, vgg_weights
from nfcds.priors.files import find
from nfcds.priors.unet import UNetPrior
from nfcds.tuning.study import read_studies

HUB = "huggingface.co"


@first_task_only
def fetch(
    *words: Any, preset: Where = None, config_dir: Where = None, **keywords: Any
) -> pd.DataFrame:
    """Caches every weight that these settings need. Returns a row for each, with host and place.

    It takes overrides, in which `"key=a,b"` stands for both, or an experiment or sweep file.
    """
    arguments = Arguments.of(words, keywords)
    first = arguments.paths[0] if arguments.paths else ""
    rows = first.lower().endswith((".yaml", ".yml")) and Path(first).is_file()
    experiment = first in shipped_names("experiments") or (
        rows and "rows" in read_yaml(Path(first))
    )
    arguments.take_experiment() if experiment else arguments.take_sweep()
    require(
        not arguments.paths,
        f"{' '.join(arguments.paths)} is no setting, experiment or sweep; fetch needs no images",
    )
    with arguments.plug_ins(config_dir):
        request = arguments.request("fetch", preset=preset, config_dir=config_dir)
        specs = list(_specs(arguments, request, bool(experiment)))
        priors = dict.fromkeys(find_prior(spec.prior) for spec in specs)
    found: list[tuple[str, str, object]] = [
        (prior.source, HUB, prior.weights)
        for prior in priors
        if isinstance(prior, UNetPrior) and not Path(prior.source).expanduser().exists()
    ]
    found += [row for name in {s.metrics.lpips for s in specs} for row in _lpips(name)]
    found += [row for name in {s.metrics.features for s in specs} for row in _features(name)]
    lines = sorted({(name, host, str(path)) for name, host, path in found})
    return pd.DataFrame(lines, columns=["weights", "from", "kept in"])


def _specs(arguments: Arguments, request: Request, experiment: bool) -> Iterator[Spec]:
    layers = combinations(arguments.axes)
    if not arguments.file:
        check_all_used(specs := [request.plus(layer).resolve() for layer in layers])
        yield from specs
    elif experiment:
        for layer in layers:
            yield from (cell.spec for cell in read_plan(arguments.file, layer, request).cells)
    else:
        spaceless = "space" not in read_yaml(arguments.file)  # as a fit's file is
        for layer in layers:
            for study in read_studies(arguments.file, layer, request, descends=spaceless):
                yield from (study.base, *study.landmarks(), *map(study.reference, study.references))


def _lpips(name: str) -> Iterator[tuple[str, str, object]]:
    Scorer(name, torch.device("cpu"))
    if name == "vgg":
        yield "LPIPS-VGG", HUB, vgg_weights()
    if name == "alex":
        yield "LPIPS-Alex", "download.pytorch.org", torch.hub.get_dir()


def _features(name: str) -> Iterator[tuple[str, str, object]]:
    if name != "none":
        feature_network(name)
    if name == "inception":
        yield name, "github.com", torch.hub.get_dir()
    elif name != "none" and not Path(name).expanduser().exists():
        yield name, HUB, find(name, ["model.safetensors"])
