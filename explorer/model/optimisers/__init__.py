"""The table of optimisers. A new one is a new file and a line here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from explorer.model.optimisers.gradient_descent import gradient_descent
from explorer.model.optimisers.newton import newton
from explorer.model.optimisers.protocol import Minimise, Watch
from explorer.model.optimisers.scipy_methods import scipy_method


@dataclass(frozen=True)
class Optimiser:
    """
    prepare        makes it ready for a run, before that run's clock starts
    uses_alpha     the user may set its α; otherwise it is given NaN
    plain_descent  each step is θ − α∇J, so it can be replayed from the last, and forecast
    """

    title: str
    prepare: Callable[[Watch], Minimise]
    step_limit: int
    uses_alpha: bool = False
    plain_descent: bool = False

    @property
    def minimise(self) -> Minimise:
        """The optimiser, for use outside a run."""
        return self.prepare(Watch())


OPTIMISERS = {
    "gd": Optimiser(
        "Gradient descent", lambda _: gradient_descent, 200_000, uses_alpha=True, plain_descent=True
    ),
    "cg": Optimiser("Conjugate gradient", lambda _: scipy_method("CG"), 10_000),
    "bfgs": Optimiser("BFGS", lambda _: scipy_method("BFGS"), 10_000),
    "lbfgs": Optimiser("L-BFGS", lambda _: scipy_method("L-BFGS-B"), 10_000),
    "newton": Optimiser("Newton's method", lambda watch: partial(newton, watch), 500),
}
