"""Finding settings that cannot matter, by trying them on the Gaussian prior."""

from collections.abc import Sequence

import torch
from torch import Tensor

from nfcds.config.spec import Spec
from nfcds.errors import UserError, require
from nfcds.execution.problems import degrade
from nfcds.execution.solving import solve
from nfcds.priors.gaussian import GaussianPrior
from nfcds.tuning.study import Study

LARGEST_SIDE = 256


def check_relevance(studies: Sequence[Study], pixels: Tensor) -> None:
    """Refuses a setting that changes nothing in any study, and a study in which none does."""
    pixels = pixels[None, :, :LARGEST_SIDE, :LARGEST_SIDE]
    idle = [[key for key in study.space if not _matters(study, key, pixels)] for study in studies]
    everywhere = [key for key in idle[0] if all(key in keys for keys in idle)]
    for study, keys in zip(studies, idle, strict=True):
        refused = keys if len(keys) == len(study.space) else everywhere
        require(
            not refused,
            f"{', '.join(refused)} cannot change the result of {study.base.label} "
            f"({study.name}), so there is nothing to search",
        )


def _matters(study: Study, key: str, pixels: Tensor) -> bool:
    if key.startswith(("prior", "schedule.reuse")):  # which the Gaussian prior cannot show
        return True
    try:
        for i in range(3):  # with the other settings in the middle, and at either end
            others = {k: d.landmarks[i % len(d.landmarks)] for k, d in study.space.items()}
            points = (others | {key: value} for value in study.space[key].landmarks)
            results = (_probe(study.spec(point), pixels) for point in points)
            first = next(results)
            if any(not torch.allclose(first, other, atol=1e-5) for other in results):
                return True
    except UserError:  # it diverges somewhere, or it needs the whole image
        return True
    return False


def _probe(spec: Spec, pixels: Tensor) -> Tensor:
    prior = GaussianPrior(max(2, *pixels.shape[-2:]))
    problem = degrade(spec, pixels, ["probe"])
    h, w = pixels.shape[-2:]
    return solve(spec, prior, problem, ["probe"])[..., :h, :w]
