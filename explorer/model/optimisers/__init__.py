"""The table of optimisers. A new one is a new file and a line here."""

from explorer.model.optimisers.adam import ADAM
from explorer.model.optimisers.gradient_descent import GRADIENT_DESCENT, STOCHASTIC_DESCENT
from explorer.model.optimisers.momentum import MOMENTUM
from explorer.model.optimisers.newton import NEWTON
from explorer.model.optimisers.optimiser import Optimiser
from explorer.model.optimisers.scipy_methods import from_scipy

OPTIMISERS: dict[str, Optimiser] = {
    "gd": GRADIENT_DESCENT,
    "sgd": STOCHASTIC_DESCENT,
    "momentum": MOMENTUM,
    "adam": ADAM,
    "cg": from_scipy("Conjugate gradient", "CG"),
    "bfgs": from_scipy("BFGS", "BFGS"),
    "lbfgs": from_scipy("L-BFGS", "L-BFGS-B", ftol=0.0, maxfun=2**31 - 1),
    "newton": NEWTON,
}
