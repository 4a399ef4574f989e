"""From an operator as its author wrote it to one on the loop's images."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from nfcds.errors import UserError, first_line, require
from nfcds.operators.base import Gain, Operator, Tier
from nfcds.operators.krylov import norms


def posed(operator: Operator, like: Tensor) -> Operator:
    """The operator for a batch such as this one, on the [−1, 1] scale."""
    if operator.channels_taken(like.shape[1]) == 1 < like.shape[1]:
        return EachChannel(posed(operator, like[:, :1]), like.shape[1])
    operator = operator.sized(like)
    return OnUnitScale(operator) if is_on_unit_scale(operator) else operator


def is_on_unit_scale(operator: Operator) -> bool:
    return operator.tier < Tier.LINEAR and not operator.signed


def check_operator(operator: Operator, like: Tensor) -> None:
    """Tries it on a batch such as this, and refuses it if it is not what its tier says."""
    name, sides = type(operator).__name__, " × ".join(map(str, like.shape[1:]))
    draws = torch.rand(2, *like.shape, generator=torch.Generator().manual_seed(0))
    x, other = draws.to(like.device)
    try:
        y = (operator := posed(operator, x))(x)
    except UserError:
        raise
    except (RuntimeError, ValueError, IndexError) as error:
        raise UserError(f"{name} cannot measure images of {sides}: {first_line(error)}") from None
    require(
        isinstance(y, Tensor) and y.ndim > 1 and len(y) == len(x),
        f"{name} must return a tensor with the batch as its first axis: flatten(1) keeps it",
    )
    if operator.tier >= Tier.LINEAR:
        excess = norms(operator(other - 2 * x) - (operator(other) - 2 * y))
        require(
            (excess <= 1e-2 * norms(y)).all(),
            f"{name} is not linear: subclass nfcds.operators.Operator, not Linear",
        )
    try:
        if operator.tier >= Tier.LINEAR or not operator.invertible:
            operator.transposed(x, lambda y: y)
    except RuntimeError as error:
        raise UserError(f"{name} is not differentiable: {first_line(error)}") from None


@dataclass(frozen=True)
class Function(Operator):
    """A plain function of images on [0, 1]."""

    function: Callable[[Tensor], Tensor]

    def __call__(self, x: Tensor) -> Tensor:
        return self.function(x)


class _Adapter(Operator):
    """`inner`, with images and measurements in another form."""

    signed = True

    def __init__(self, inner: Operator) -> None:
        self.inner, self.scale, self.steepness = inner, inner.scale, inner.steepness
        self.distortion = inner.distortion

    @abstractmethod
    def through(self, function: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
        """One of `inner`'s functions, on tensors in the outer form."""

    @property
    def tier(self) -> Tier:
        return self.inner.tier

    @property
    def invertible(self) -> bool:
        return self.inner.invertible

    def __call__(self, x: Tensor) -> Tensor:
        return self.through(self.inner, x)

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        return self.through(lambda y: self.inner.back_project(y, gain), y)

    def adjoint(self, y: Tensor) -> Tensor:
        return self.through(self.inner.adjoint, y)

    def pseudo_inverse(self, y: Tensor) -> Tensor:
        return self.through(self.inner.pseudo_inverse, y)

    def first_guess(self, y: Tensor) -> Tensor:
        return self.through(self.inner.first_guess, y)

    def project(self, x: Tensor, y: Tensor) -> Tensor:
        return self.through(self.inner.project, x, y)

    def picture(self, y: Tensor) -> Tensor:
        return self.through(self.inner.picture, y)


class OnUnitScale(_Adapter):
    """x ↦ 2·A((x + 1)/2) − 1, so that σ = 2σ_y holds here too."""

    def through(self, function: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
        return 2 * function(*((tensor + 1) / 2 for tensor in tensors)) - 1


class EachChannel(_Adapter):
    """An operator for one channel, on each of several. y has their measurements in a row."""

    def __init__(self, inner: Operator, count: int) -> None:
        super().__init__(inner)
        self.count = count

    def through(self, function: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
        return torch.cat(
            list(map(function, *(each.chunk(self.count, 1) for each in tensors), strict=True)), 1
        )
