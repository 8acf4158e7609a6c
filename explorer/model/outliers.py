"""The optimum, where a flat gradient is no sign of it.

Beside a far outlier's cube, the cubes of all the other points look alike. The weights that tell
those apart are huge, so with little or no penalty ∇J can be below 10⁻⁸ while J is far from its
least value. Unscaled, a feature of 1 ± 10⁻¹⁰ hides behind the intercept in the same way.
Newton's equations have lost those weights to rounding. They come back when the features are first
mixed so that J curves equally in every direction.

Among 400 points at degree 3, that solves for one that is 10⁴ standard deviations out, but not 10⁶.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.free_direction import SMALL_CHANGE, Whitened, contested_points
from explorer.model.objective import Objective, State
from explorer.model.optimisers.newton import newton, newton_step
from explorer.model.pausing import pause
from explorer.model.penalties.penalty import Penalty
from explorer.model.problem import Problem
from explorer.model.speed import tuned
from explorer.model.terms import Term

_ROUNDS, _STEPS = 12, 15
_BLOCK = 8192
# Beside the largest mix of features, one this small is mostly rounding, or has few digits left.
_NOISE, _BLURRED = 1e-14, 1e-12
# Points that spread less than this, in a basis that suits them, really do lie on one curve.
_THIN = 1e-7
# A point with a larger margin costs nothing, and can hide nothing.
_SAFE_MARGIN = 100.0
_SLIGHT_COST = 1e-6


class Optimum(NamedTuple):
    """The best θ found, and its J. Unless it is `reached`, rounding hides a better one."""

    theta: Floats
    cost: float
    reached: bool


class _MixedRidge(Penalty):
    """The L2 penalty on mixed features. Each has its own strength, and the first goes free."""

    def __init__(self, strengths: Floats) -> None:
        self._strengths = strengths

    def at(self, theta: Floats) -> tuple[float, Floats]:
        gradient = np.r_[0.0, self._strengths] * theta
        return float(np.vdot(gradient, theta)) / 2, gradient

    def curvature(self) -> Any:
        return self._strengths


def past_outliers(problem: Problem, theta: Floats) -> Optimum:
    """Go on from a θ with a flat gradient, for a convex cost with a finite optimum."""
    whole, points, terms = problem.objective, problem.variables, problem.features.terms
    rows, reached, ridged = [], True, bool(whole.ridge.any())
    for model, part in independent_parts(whole):
        best, contested = theta[part], contested_points(model, theta[part])
        if tell_terms_apart(points[contested], terms):
            best, settled = descend(model, best)
            reached &= settled and (ridged or _are_sharp(model.features[:, contested]))
        rows.append(best)
    found = np.concatenate(rows)
    cost = whole(found)[0]
    # The search leaves out the lasso. Where that matters, a lower J only proves that θ was wrong.
    if np.vdot(whole.corners, abs(found) - abs(theta)) > _SLIGHT_COST:
        reached = cost >= whole(theta)[0]
    return Optimum(found, cost, reached)


def independent_parts(whole: Objective) -> list[tuple[Objective, slice]]:
    """Each model that could be trained alone, with its rows of θ: one-vs-rest has several."""
    if whole.loss.coupled or whole.shape[0] == 1:
        return [(whole, slice(None))]
    loss, x, penalties, weights = whole.loss, whole.features, whole.penalties, whole.weights
    return [
        (tuned(Objective(loss, x, y[None], penalties, weights)), slice(k, k + 1))
        for k, y in enumerate(whole.targets)
    ]


def tell_terms_apart(points: Floats, terms: tuple[Term, ...]) -> bool:
    """Whether no term follows from the others on these points, however far out some of them lie."""
    return Whitened(points, terms).thinnest > _THIN


def curvature_axes(objective: Objective, theta: Floats) -> tuple[Floats, Floats]:
    """Sizes s (n,), largest first, and mixes M (n, n) of the features, with M XWXᵀ Mᵀ = diag(s²).

    They come from the QR factors of √W Xᵀ, which lose half as many digits as XWXᵀ does.
    A ridge adds its λ to the diagonal of XWXᵀ.
    """
    triangle = np.diag(np.sqrt(objective.m * objective.ridge[0]))
    for start in range(0, objective.columns, _BLOCK):
        pause()
        block = objective.batch(slice(start, start + _BLOCK))
        z = theta @ block.features
        # h (1 − h) is the same at z and −z, and 1 − h keeps its digits where h is small.
        h = block.loss.probabilities(z if block.loss.coupled else -abs(z))
        weighted = block.features * np.sqrt(block.weighted(block.loss.curvatures(h).sum(axis=0)))
        triangle[:] = np.linalg.qr(np.vstack([triangle, weighted.T]), mode="r")
    lengths = np.linalg.norm(triangle, axis=0)
    lengths[lengths == 0] = 1.0
    _, sizes, directions = np.linalg.svd(triangle / lengths)
    return sizes, directions / lengths


def descend(model: Objective, theta: Floats, rounds: int = _ROUNDS) -> tuple[Floats, bool]:
    """Newton's method, with the features mixed afresh as the outliers' curvature fades.

    It also says whether it settled with a regular Hessian, which proves the optimum finite.
    """
    for _ in range(rounds):
        sizes, mixes = curvature_axes(model, theta)
        clear = sizes > _NOISE * sizes[0]
        basis = mixes * (model.m**0.5 / np.where(clear, sizes, sizes[0] or 1.0))[:, None]
        start, ridge = np.linalg.solve(basis.T, theta.T).T, []
        if model.ridge.any():  # turn the mixes so that each has a price of its own
            turn, lengths, _ = np.linalg.svd(basis[:, 1:])
            basis, start = turn.T[::-1] @ basis, start @ turn[:, ::-1]
            ridge = [_MixedRidge(model.ridge[0, 1:] * lengths[::-1] ** 2)]
        even = tuned(
            Objective(model.loss, basis @ model.features, model.targets, ridge, model.weights)
        )
        first = here = even.at(start)
        for _ in range(_STEPS):
            pause()
            if _is_settled(even, here) or (there := newton(even, here)) is None:
                break
            here = there
        if here is first:
            return theta, newton_step(even, here).regular and _is_settled(even, here)
        theta = theta + (here.theta - start) @ basis
    return theta, False


def _is_settled(objective: Objective, here: State) -> bool:
    """Whether the next step gains nothing, and is not still pushing an outlier out of the way."""
    step = newton_step(objective, here).step
    change = objective.margins(step)[objective.margins(here.theta) < _SAFE_MARGIN]
    gain = -np.vdot(here.gradient, step)
    return bool(gain < 1e-10 and abs(change).max(initial=0) < SMALL_CHANGE)


def _are_sharp(features: Floats) -> bool:
    """Whether rounding has left every mix of these features enough digits."""
    lengths = np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-300)
    sizes = np.linalg.svd(features / lengths, compute_uv=False)
    return bool(sizes[-1] > _BLURRED * sizes[0])
