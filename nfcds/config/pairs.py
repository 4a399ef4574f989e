"""Which methods work with which operators, and which filter goes with which method."""

from collections.abc import Mapping
from typing import Any

from nfcds.config.options import options
from nfcds.config.parts import Part
from nfcds.errors import UserError
from nfcds.operators.base import Operator, Tier

KINDS = {
    Tier.DIFFERENTIABLE: "is not linear",
    Tier.LINEAR: "is linear but has no known SVD",
    Tier.SPECTRAL: "is linear",
}


def default_method(task: Part, given: Mapping[str, Any]) -> str:
    """A plug-in must be built to tell its tier, and ours that are not linear name their method."""
    if task.kind:
        return task.factory.default_method or "dd_nrlg"
    operator = task.filled(given, {}).build()
    return operator.default_method or ("dd_nrlg" if operator.tier >= Tier.LINEAR else "daps")


def default_filter(parts: Mapping[str, Part]) -> str:
    unfiltered = parts["schedule"].kind == "fast_unfiltered"
    return "none" if unfiltered else getattr(parts["method"].factory, "default_filter", "none")


def check_pair(method: Part, task: Part, operator: Operator, noisy: bool) -> None:
    if method.build().suits(operator, noisy):
        return
    others = (Part.chosen("method", name) for name in options("method") if name != "ddim")
    able = ", ".join(other.name for other in others if other.factory.suits(operator, noisy))
    when = " with noise" if noisy and method.build().suits(operator, False) else ""
    raise UserError(
        f"method={method.label} cannot work{when} on task={task.label}, which "
        f"{KINDS[operator.tier]}; these can: {able}"
    )
