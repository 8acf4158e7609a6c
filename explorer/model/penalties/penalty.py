"""What a penalty is: a price on large weights, which is added to J."""

from abc import ABC, abstractmethod

from explorer.model.arrays import Floats


class Penalty(ABC):
    """A price on every weight but the intercepts. Its strength is λ/m.

    One that is not `smooth` has a corner, as Σ |θⱼ| has at 0. It leaves that part out of its
    gradient, and defines `shrink` and `least_slope` instead.
    """

    smooth = True

    def __init__(self, strength: float) -> None:
        self.strength = strength

    @abstractmethod
    def at(self, theta: Floats) -> tuple[float, Floats]:
        """What it adds to J and to ∇J."""

    def curvature(self) -> float:
        """What it adds to ∂²J/∂θⱼ²."""
        return 0.0

    def shrink(self, theta: Floats, alpha: float) -> Floats:
        """The proximal step that follows a step of size α."""
        return theta

    def least_slope(self, theta: Floats, gradient: Floats) -> Floats:
        """The smallest subgradient of J, which is 0 at the optimum."""
        return gradient
