"""Standard errors, z, p and odds ratios of a binary fit, as R's `glm` gives them.

At the optimum the covariance of θ is (XᵀWX)⁻¹, with W = diag(h (1 − h)). It is found in scaled
coordinates and then converted, because in the data's units XᵀWX can be singular to rounding.
X is written as statisticians do, with a row for each point: `Objective.features` is its transpose.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import Refusal
from explorer.model.objective import Objective, State
from explorer.model.optimisers.line_search import line_search
from explorer.model.outliers import curvature_axes
from explorer.model.pausing import Pause, never, pausing
from explorer.model.predictors import Coding
from explorer.model.problem import Problem
from explorer.model.recording import Recording
from explorer.model.run import Run
from explorer.model.settings import Settings
from explorer.model.terms import Term, term_name

_Z_95 = NormalDist().inv_cdf(0.975)
# Terms count as dependent when a mix of them is this small: J's curvature there is its square.
_DEPENDENT = 1e-7
_POLISHING_STEPS = 20
# Where XᵀWX is this well conditioned, inverting it leaves more digits than anything shows.
_WELL_CONDITIONED = 1e5

_SEPARABLE = (
    "The classes are separable, so the best weights are infinite and have no standard errors. "
    "Add points where the classes overlap, or lower the degree."
)
_UNDETERMINED = (
    "The points cannot fix the weights: a term is constant, or follows from the others. "
    "Add more varied points, or use fewer terms."
)
_SEVERAL = (
    "The table is for one class against another, and this model has weights for several "
    "classes. Switch to binary mode."
)
_SEPARATE = (
    "One-vs-rest is a separate model for each of several classes, with no likelihood in common. "
    "Switch to softmax or binary mode."
)
_NOT_FOUND = "The optimum could not be found precisely enough for standard errors. Use fewer terms."


class Optimum(NamedTuple):
    """θ and J at the optimum of a scaled problem. `root` is S with SᵀS the covariance of θ.

    For softmax it is the covariance of the other rows of θ, less the first.
    """

    problem: Problem
    theta: Floats
    cost: float
    root: Floats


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


def term_meanings(terms: tuple[Term, ...], coding: Coding) -> list[str]:
    """Each term by its columns and levels: "balance^2", or "balance * (student = Yes)"."""
    factors = [
        name if variable.level is None else f"({name})"
        for name, variable in zip(coding.names, coding.variables, strict=True)
    ]
    names = (term_name(t, coding.names if sum(t) == 1 else factors, " * ") for t in terms[1:])
    return ["intercept", *names]


def coefficient_table(run: Recording, pause: Pause = never) -> Coefficients | str:
    """The table at the optimum of the run's problem, or the reason why there is none.

    The run need not have got there. `pause` is called often, and may raise `Cancelled`.
    """
    if not run.problem.settings.classifier.two_sided:
        return _SEVERAL
    optimum = optimum_of(run, pause)
    return optimum if isinstance(optimum, str) else coefficients_at(optimum)


def coefficients_at(optimum: Optimum) -> Coefficients:
    problem, theta, cost, root = optimum
    return Coefficients(
        problem.features.terms,
        problem.features.to_data_units(theta)[0],
        np.hypot.reduce(problem.features.to_data_units(root), axis=0),
        problem.outputs[1],
        problem.objective.m,
        cost,
        problem.hypothesis(theta),
        root,
    )


def optimum_of(run: Recording, pause: Pause = never) -> Optimum | str:
    """The one θ of greatest likelihood, or the reason why there is none."""
    settings = run.problem.settings
    if reason := _ruled_out(settings):
        return reason
    if run.outcome == "separable":
        return _SEPARABLE
    if not (run.outcome == "converged" and run.optimiser.second_order and settings.scaling):
        newton = {"optimizer": "newton", "steps": None, "scaling": True, "start": "zero"}
        try:
            run = Run(run.problem.with_settings(**newton)).train(pause)
        except Refusal as refusal:
            return str(refusal)
    with pausing(pause):
        return _SEPARABLE if run.outcome == "separable" else _polished(run)


def _polished(search: Recording) -> Optimum | str:
    """A flat gradient can still be some way from the optimum along a poorly fixed direction."""
    objective = search.problem.objective
    here, fixed = objective.at(search.at(search.steps)[0]), int(objective.loss.coupled)
    for _ in range(_POLISHING_STEPS):
        root = _covariance_root(objective, here)
        if root is None:
            return _UNDETERMINED
        # The way to the optimum, in standard errors.
        distance = objective.m * root @ here.gradient[fixed:].ravel()
        remaining, step = float(np.linalg.norm(distance)), np.zeros(objective.shape)
        step[fixed:] = (-distance @ root).reshape(-1, objective.shape[1])
        there = line_search(objective, here, step) if remaining > 1e-9 else None
        if there is None:
            break
        here = there
    if root is None or remaining > 1e-4 or search.outcome != "converged":
        return _NOT_FOUND
    return Optimum(search.problem, here.theta, here.cost, root)


def _ruled_out(settings: Settings) -> str | None:
    if not (settings.classifier.two_sided or settings.classifier.competing):
        return _SEPARATE
    if settings.squared_error:
        return "Standard errors come from the likelihood, not from squared error. Use log loss."
    if settings.balanced:
        return "With balanced classes J is not the likelihood, so there are no standard errors."
    if settings.lambdas:
        return (
            "λ pulls the weights towards 0, so the usual standard errors do not hold. Set λ to 0."
        )
    return None


def _covariance_root(objective: Objective, here: State) -> Floats | None:
    """S with SᵀS = (XᵀWX)⁻¹, or None if there is no inverse."""
    curvatures, directions = _principal_curvatures(objective, here)
    if curvatures[0] * _WELL_CONDITIONED > curvatures[-1]:
        return (directions / np.sqrt(curvatures)).T
    sizes, mixes = curvature_axes(objective, here.theta)
    if not sizes[-1] > _DEPENDENT * sizes[0]:
        return None
    root: Floats = mixes / sizes[:, None]
    if not objective.loss.coupled:
        return root
    # That evens out the features, but not yet the classes.
    even = Objective(
        objective.loss, root @ objective.features, objective.targets, (), objective.weights
    )
    curvatures, directions = _principal_curvatures(even, here)
    if not curvatures[0] > _DEPENDENT**2 * curvatures[-1]:
        return None
    return (directions / np.sqrt(curvatures)).T @ np.kron(np.eye(len(here.theta) - 1), root)


def _principal_curvatures(objective: Objective, here: State) -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of XᵀWX, without the first row of softmax's θ."""
    fixed = objective.shape[1] * objective.loss.coupled
    return np.linalg.eigh(objective.m * objective.hessian(here.h)[0, fixed:, fixed:])
