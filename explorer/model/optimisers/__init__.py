"""The table of optimisers. A new one is a new file and a line here."""

from dataclasses import dataclass
from functools import partial

from explorer.model.optimisers.gradient_descent import gradient_descent
from explorer.model.optimisers.newton import newton
from explorer.model.optimisers.protocol import Minimise
from explorer.model.optimisers.scipy_methods import scipy_method


@dataclass(frozen=True)
class Optimiser:
    """An optimiser that `uses_alpha` has no memory, so any step can be replayed from the last."""

    title: str
    minimise: Minimise
    step_limit: int
    uses_alpha: bool = False


OPTIMISERS = {
    "gd": Optimiser("Gradient descent", gradient_descent, 200_000, uses_alpha=True),
    "cg": Optimiser("Conjugate gradient", partial(scipy_method, "CG"), 10_000),
    "bfgs": Optimiser("BFGS", partial(scipy_method, "BFGS"), 10_000),
    "lbfgs": Optimiser("L-BFGS", partial(scipy_method, "L-BFGS-B"), 10_000),
    "newton": Optimiser("Newton's method", newton, 500),
}
