"""What a method may ask of a forward model, in three tiers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from enum import IntEnum
from functools import partial

import torch
from torch import Tensor

from nfcds.configurable import Configurable
from nfcds.errors import UserError
from nfcds.operators.constants import KEPT
from nfcds.operators.krylov import Gain, Map, gained, with_transpose

__all__ = ["Gain", "Linear", "Operator", "Shape", "Spectral", "Tier", "TightFrame"]

Shape = tuple[int, int, int]


class Tier(IntEnum):
    """Each can do all that the one before it can."""

    DIFFERENTIABLE = 0
    LINEAR = 1
    SPECTRAL = 2


class Operator(Configurable, ABC):
    """Any differentiable map from images (N, C, H, W) to measurements (N, …), real or complex.

    One that also gives `back_project` is a linear map A = UΣVᵀ, of the spectral tier.
    """

    passing_state = (KEPT,)

    scale: int = 1
    """The image's sides over the measurement's."""
    local: bool = False
    """Whether a region of the measurement can be restored by itself, as `region` gives it."""
    keeps_grey: bool = True
    """Whether a grey picture should be restored to a grey one."""
    aliased: bool = False
    """Whether it downsamples with such gaps between its samples that Aᵀy is a grid of dots."""
    least_noise: float = 0.0
    """The σ_y below which a real picture should not be trusted."""
    shows_noise: bool = True
    """Whether the measurement's noise can be estimated from a degraded picture."""
    distortion: float = 0.0
    """The deviation of the error that it adds by rounding, on the scale of σ."""

    signed: bool = False
    """Whether a nonlinear one takes images on [−1, 1], and not on [0, 1]."""
    image_shape: Shape | None = None
    """(C, H, W), if it takes no other. `sized` sets it for the others."""
    steepness: float | None = None
    """Its Lipschitz constant, if that is known."""
    default_method: str | None = None
    """If it is not the tier's."""

    @abstractmethod
    def __call__(self, x: Tensor) -> Tensor:
        """A(x)."""

    @property
    def tier(self) -> Tier:
        return Tier.SPECTRAL if self._gives("back_project") else Tier.DIFFERENTIABLE

    @property
    def invertible(self) -> bool:
        """Whether it has a pseudo-inverse: A(A⁺A(x)) = A(x)."""
        return self.tier >= Tier.LINEAR or self._gives("pseudo_inverse")

    def _gives(self, name: str) -> bool:
        inherited = getattr(Operator, name), getattr(Linear, name)
        return getattr(type(self), name) not in inherited

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        """V·gain(Σ)·Uᵀy, with nothing in the null space."""
        raise UserError(
            f"{type(self).__name__} is not linear, so it has no back-projection: "
            "use method=daps, dps or red_diff"
        )

    def adjoint(self, y: Tensor) -> Tensor:
        return self.back_project(y, lambda s: s)

    def pseudo_inverse(self, y: Tensor) -> Tensor:
        return self.back_project(y, lambda s: 1 / s)

    def weigh(self, x: Tensor, weight: Gain, null: float) -> Tensor:
        """V·weight(Σ)·Vᵀx, with the factor `null` in the null space."""
        return self.back_project(self(x), lambda s: (weight(s) - null) / s).add_(null * x)

    def transposed(self, x: Tensor, along: Callable[[Tensor], Tensor]) -> Tensor:
        """Jᵀ·along(A(x)), with J the Jacobian at x."""
        if self.tier >= Tier.LINEAR:
            return self.adjoint(along(self(x)))
        fitted = torch.is_grad_enabled() and x.requires_grad
        with torch.enable_grad():
            y = self(x := x if fitted else x.detach().requires_grad_())
        return torch.autograd.grad(y, x, along(y), create_graph=fitted)[0]

    def first_guess(self, y: Tensor) -> Tensor:
        """A nonlinear one's answer with no prior: its pseudo-inverse, or else grey."""
        grey = 0.0 if self.signed else 0.5
        return self.pseudo_inverse(y) if self.invertible else self._zeros(y) + grey

    def project(self, x: Tensor, y: Tensor) -> Tensor:
        """The image nearest to x that is measured as y, or x if there is no telling."""
        return self.pseudo_inverse(y - self(x)).add_(x) if self.tier >= Tier.LINEAR else x

    def channels_taken(self, offered: int) -> int:
        """Of an image that has so many. With 1, each channel is measured by itself."""
        return self.image_shape[0] if self.image_shape else offered

    def shape_behind(self, y: Tensor) -> Shape | None:
        """That of the images which a batch y measures, if it can tell."""
        return self.image_shape

    def sized(self, like: Tensor) -> Operator:
        """The operator for images of this shape and device, which y alone does not tell."""
        if self._gives("back_project"):
            return self
        sized = copy(self)
        object.__setattr__(sized, "image_shape", tuple(like.shape[1:]))
        return sized

    def _zeros(self, y: Tensor) -> Tensor:
        if self.image_shape is None:
            raise UserError(f"{type(self).__name__} needs image_shape, or a call of sized(images)")
        return torch.zeros(len(y), *self.image_shape, device=y.device)

    def for_images(self, names: Sequence[str]) -> Operator:
        """The operator for a batch of these images, if each has a degradation of its own."""
        return self

    def describe(self, like: Tensor) -> str:
        """What is assumed of a degraded picture such as this, beyond the task's name."""
        return ""

    def picture(self, y: Tensor) -> Tensor:
        """The measurement as something to look at. Unless it has the image's size, the answer
        with no prior is shown."""
        if y.ndim != 4 or self.scale == 1:
            return y
        return y.repeat_interleave(self.scale, -2).repeat_interleave(self.scale, -1)

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        """The measurement that a degraded RGB picture stands for. It may grow below and right."""
        return pixels

    def observed(self, like: Tensor) -> Tensor:
        """(H, W): which pixels of a degraded picture carry a measurement."""
        return torch.ones(like.shape[-2:], dtype=torch.bool)

    def region(
        self, y: Tensor, rows: slice, columns: slice, sigma: float
    ) -> tuple[Operator, Tensor]:
        """The operator and the measurement for one part of a large image."""
        return self, self.observe(y[..., rows, columns], sigma)


class Linear(Operator):
    """A linear map, which needs only A. Its adjoint comes from autograd, unless it gives one."""

    iterations: int = 128
    """The most that one back-projection may take."""

    @property
    def tier(self) -> Tier:
        return max(super().tier, Tier.LINEAR)

    def adjoint(self, y: Tensor) -> Tensor:
        return self._derived_adjoint(y)(y)

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        adjoint = self.adjoint if self._gives("adjoint") else self._derived_adjoint(y)
        return gained(self, adjoint, y, gain, self.iterations)

    def _derived_adjoint(self, like: Tensor) -> Map:
        """One pass of A serves every use of it."""
        with torch.enable_grad():
            measured = self(x := self._zeros(like).requires_grad_())
        pulled = partial(torch.autograd.grad, measured, x, retain_graph=True)
        return lambda y: with_transpose(y, pulled(y.detach())[0], self)


class Spectral(Linear):
    """A linear map with a known SVD, so that any gain is exact and cheap."""

    @abstractmethod
    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        """V·gain(Σ)·Uᵀy, with nothing in the null space."""

    def adjoint(self, y: Tensor) -> Tensor:
        return Operator.adjoint(self, y)


class TightFrame(Spectral):
    """An operator whose singular values are all the same, or zero: it needs only A and Aᵀ."""

    singular_value: float = 1.0

    @abstractmethod
    def adjoint(self, y: Tensor) -> Tensor:
        """Aᵀy."""

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        s = torch.tensor(self.singular_value, dtype=torch.float64)
        return self.adjoint(y) * (gain(s) / s).to(y.real.dtype)
