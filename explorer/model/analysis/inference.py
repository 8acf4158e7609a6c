"""Standard errors, z, p and odds ratios of a binary fit, as R's `glm` gives them.

At the optimum the covariance of θ is (XᵀWX)⁻¹, with W = diag(h (1 − h)). It is found in scaled
coordinates and then converted, because in the data's units XᵀWX can be singular to rounding.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import Refusal
from explorer.model.objective import Objective
from explorer.model.optimisers.line_search import line_search
from explorer.model.outliers import curvature_axes
from explorer.model.pausing import Pause, never, pausing
from explorer.model.recording import Recording
from explorer.model.run import Run
from explorer.model.settings import Settings
from explorer.model.terms import Term

_Z_95 = NormalDist().inv_cdf(0.975)
# Terms count as dependent when a mix of them is this small: J's curvature there is its square.
_DEPENDENT = 1e-7
_POLISHING_STEPS = 20

_SEPARABLE = (
    "The classes are separable, so the best weights are infinite and have no standard errors. "
    "Add points where the classes overlap, or lower the degree."
)
_UNDETERMINED = (
    "The points cannot fix the weights: a term is constant, or follows from the others. "
    "Add more varied points, or use fewer terms."
)
_NOT_FOUND = "The optimum could not be found precisely enough for standard errors. Use fewer terms."


@dataclass(frozen=True, eq=False)
class Coefficients:
    """The optimum in the data's units. Every array is (n,), in the order of `terms`.

    positive  the class whose odds these are
    points    how many were trained on
    cost      J at the optimum
    optimum   the hypothesis there, and `root` is S with SᵀS the covariance of its own θ

    Tests and intervals are Wald's. An odds ratio beyond the range of numbers is `inf` (θ above
    709.8) or 0 (θ below −745); its logarithm is still there, in `estimate` and `interval`.
    """

    terms: tuple[Term, ...]
    estimate: Floats
    standard_error: Floats
    positive: int
    points: int
    cost: float
    optimum: Hypothesis
    root: Floats

    @property
    def z(self) -> Floats:
        return self.estimate / self.standard_error

    @property
    def p(self) -> Floats:
        """Two-sided. It is 0 where |z| is above about 38.5."""
        return np.array([math.erfc(abs(z) / math.sqrt(2)) for z in self.z])

    @property
    def interval(self) -> Floats:
        """The low and the high ends (2, n) of each weight's 95% interval."""
        return self.estimate + np.outer([-_Z_95, _Z_95], self.standard_error)

    @property
    def odds(self) -> Floats:
        """exp(θ), the factor on the odds for one more unit of a term, and its interval: (3, n)."""
        with np.errstate(over="ignore", under="ignore"):
            return np.exp(np.vstack([self.estimate, self.interval]))

    def margin_of_error(self, points: Floats) -> Floats:
        """1.96 se(z) at points (m, p). The 95% band on a probability is g(z ± this)."""
        x = self.optimum.features.matrix(points)
        margins: Floats = _Z_95 * np.linalg.norm(self.root @ x, axis=0)
        return margins


def coefficient_table(run: Recording, pause: Pause = never) -> Coefficients | str:
    """The table at the optimum of the run's problem, or the reason why there is none.

    The run need not have got there. `pause` is called often, and may raise `Cancelled`.
    """
    if reason := _ruled_out(run.problem.settings):
        return reason
    if run.outcome == "separable":
        return _SEPARABLE
    try:
        problem = run.problem.with_settings(optimizer="newton", steps=None, scaling=True)
    except Refusal as refusal:
        return str(refusal)
    search = Run(problem).train(pause)
    if search.outcome == "separable":
        return _SEPARABLE
    with pausing(pause):
        return _polished_table(search)


def _polished_table(search: Recording) -> Coefficients | str:
    """A flat gradient can still be some way from the optimum along a poorly fixed direction."""
    problem, (theta, _) = search.problem, search.at(search.steps)
    objective = problem.objective
    here = objective.at(theta)
    for _ in range(_POLISHING_STEPS):
        root = _covariance_root(objective, here.theta)
        if root is None:
            return _UNDETERMINED
        distance = objective.m * here.gradient @ root.T  # to the optimum, in standard errors
        remaining = float(np.linalg.norm(distance))
        errors = np.hypot.reduce(problem.features.to_data_units(root), axis=0)
        there = line_search(objective, here, -distance @ root) if remaining > 1e-9 else None
        if there is None:
            break
        here = there
    if root is None or remaining > 1e-4 or search.outcome != "converged":
        return _NOT_FOUND
    return Coefficients(
        problem.features.terms,
        problem.features.to_data_units(here.theta)[0],
        errors,
        problem.outputs[1],
        objective.m,
        here.cost,
        problem.hypothesis(here.theta),
        root,
    )


def _ruled_out(settings: Settings) -> str | None:
    if not settings.classifier.two_sided:
        return (
            "The table is for one class against another, and this model has weights for several "
            "classes. Switch to binary mode."
        )
    if settings.squared_error:
        return "Standard errors come from the likelihood, not from squared error. Use log loss."
    if settings.lambdas:
        return (
            "λ pulls the weights towards 0, so the usual standard errors do not hold. Set λ to 0."
        )
    return None


def _covariance_root(objective: Objective, theta: Floats) -> Floats | None:
    """S (n, n) with SᵀS = (XᵀWX)⁻¹, or None if there is no inverse."""
    sizes, mixes = curvature_axes(objective, theta)
    return mixes / sizes[:, None] if sizes[-1] > _DEPENDENT * sizes[0] else None
