"""deepinv's physics as operators. deepinv is imported only once one of them is used."""

import sys
from abc import abstractmethod
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

from nfcds.errors import UserError, require
from nfcds.operators.base import Gain, Linear, Operator, Shape, Tier

WEAKEST = 1e-5  # singular values below this count as zero, as in deepinv


def adapted(thing: Any) -> Any:
    """An operator for a physics of deepinv's. Anything else stays as it is."""
    theirs = sys.modules.get("deepinv.physics")
    if not theirs or not isinstance(thing, theirs.Physics):
        return thing
    ours = {
        theirs.MRI | theirs.MultiCoilMRI: MRIPhysics,
        theirs.Tomography: TomographyPhysics,
        theirs.DecomposablePhysics: DecomposablePhysics,
        theirs.LinearPhysics: LinearPhysics,
    }
    return next((own for kind, own in ours.items() if isinstance(thing, kind)), Physics)(thing)


class Physics(Operator):
    """Its noise model plays no part: `task.sigma_y` is the noise."""

    def __init__(self, physics: Any) -> None:
        self.physics = physics

    def __call__(self, x: Tensor) -> Tensor:
        return self.physics.A(x)

    def sized(self, like: Tensor) -> Operator:
        self.physics.to(like.device)
        return super().sized(like)


class LinearPhysics(Physics, Linear):
    """Its adjoint is autograd's, since some of deepinv's own are only approximate."""

    def shape_behind(self, y: Tensor) -> Shape:
        return copy(self.physics.to(y.device)).A_adjoint(y).shape[1:]


class DecomposablePhysics(LinearPhysics):
    def adjoint(self, y: Tensor) -> Tensor:
        return self.physics.A_adjoint(y)

    def back_project(self, y: Tensor, gain: Gain) -> Tensor:
        mask = torch.as_tensor(self.physics.mask, device=y.device)
        s = mask.abs().float().clamp(min=WEAKEST)
        factor = gain(s) * mask.conj() / s * (s > WEAKEST)
        return self.physics.V(factor * self.physics.U_adjoint(y))


class MRIPhysics(LinearPhysics):
    """An image of two channels is complex. Any other is as many real ones."""

    @cached_property
    def tier(self) -> Tier:
        """One coil and a binary mask leave only the singular values 1 and 1/√2, so that any gain
        is exact after two iterations."""
        mask = self.physics.mask
        exact = not hasattr(self.physics, "coil_maps") and torch.equal(mask, mask**2)
        return Tier.SPECTRAL if exact else Tier.LINEAR

    def channels_taken(self, offered: int) -> int:
        return 2 if offered == 2 else 1

    def __call__(self, x: Tensor) -> Tensor:
        return self.physics.A(x if x.shape[1] == 2 else torch.cat([x, torch.zeros_like(x)], 1))

    def picture(self, y: Tensor) -> Tensor:
        """The magnitude of the zero-filled image."""
        return 2 * self.physics.A_adjoint(_of_unit_scale(self, y)).norm(dim=1, keepdim=True) - 1


class TomographyPhysics(LinearPhysics):
    def channels_taken(self, offered: int) -> int:
        return 1

    def picture(self, y: Tensor) -> Tensor:
        """The filtered back-projection. deepinv leaves a closure on the physics that makes it."""
        return 2 * copy(self.physics).A_dagger(_of_unit_scale(self, y), fbp=True) - 1


class Scan(Linear):
    """A task whose physics is made for each size of image."""

    def __call__(self, x: Tensor) -> Tensor:
        return self.sized(x)(x)

    def channels_taken(self, offered: int) -> int:
        return 1

    def sized(self, like: Tensor) -> Operator:
        return _made(self, *like.shape[-2:]).sized(like)

    def observe(self, pixels: Tensor, sigma: float) -> Tensor:
        raise UserError("a scan is not a picture: use `nfcds evaluate` or nfcds.solve")

    @abstractmethod
    def physics(self, deepinv: ModuleType, height: int, width: int) -> Any: ...


@dataclass(frozen=True)
class MRI(Scan):
    """Random Cartesian lines of k-space, with the central ones always among them.

    Attributes:
        acceleration: One line in so many is measured.
        seed: Of the lines, which all images of one size share.
    """

    acceleration: int = 4
    seed: int = 0

    tier = Tier.SPECTRAL

    def __post_init__(self) -> None:
        require(1 <= self.acceleration <= 16, "task.acceleration must be from 1 to 16")

    def channels_taken(self, offered: int) -> int:
        return 2 if offered == 2 else 1

    def physics(self, deepinv: ModuleType, height: int, width: int) -> Any:
        draws, size = torch.Generator().manual_seed(self.seed), (2, height, width)
        lines = deepinv.physics.generator.RandomMaskGenerator(size, self.acceleration, rng=draws)
        return deepinv.physics.MRI(lines.step()["mask"])


@dataclass(frozen=True)
class Tomography(Scan):
    """Parallel projections, scaled to a norm of 1.

    Attributes:
        angles: The number of views, over 180°.
    """

    angles: int = 20

    def __post_init__(self) -> None:
        require(1 <= self.angles <= 2000, f"task.angles must be from 1 to 2000, not {self.angles}")

    def physics(self, deepinv: ModuleType, height: int, width: int) -> Any:
        require(height == width, "task=tomography needs square images: give data.size")
        return deepinv.physics.Tomography(self.angles, width, normalize=True)


@lru_cache(maxsize=4)
def _made(scan: Scan, height: int, width: int) -> Operator:
    try:
        import deepinv
    except ImportError:
        raise UserError("MRI and tomography need deepinv: install nfcds with [physics]") from None
    return adapted(scan.physics(deepinv, height, width))


def _of_unit_scale(operator: Operator, y: Tensor) -> Tensor:
    """The measurement of the same image on [0, 1]."""
    return (y + operator(operator._zeros(y) + 1)) / 2
