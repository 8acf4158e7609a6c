"""Newton's method for the lasso, whose corner has no curvature to go by."""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State
from explorer.model.optimisers.line_search import line_search


def proximal_newton(objective: Objective, here: State, alpha: float = 1.0) -> State | None:
    """Head for the lowest point of Newton's parabola plus (λ₁/m) Σⱼ |θⱼ|."""
    hessian, prices = objective.hessian(here.h), objective.corners
    blocks = [each.reshape(len(hessian), -1) for each in (here.gradient, here.theta, prices)]
    lowest = np.reshape(list(map(lasso_minimum, hessian, *blocks)), objective.shape)
    if objective.loss.coupled and len(lowest) == 2:  # any split of a weight between two classes
        lowest[:, 1:] -= lowest[:, 1:].mean(axis=0)  # costs the same, so take the even one
    step = lowest - here.theta
    if objective.loss.coupled:  # adding one number to every intercept changes nothing
        step[:, 0] -= step[:, 0].mean()
    promised = np.vdot(here.gradient, step) + np.vdot(prices, abs(lowest) - abs(here.theta))
    return line_search(objective, here, step, promised=float(promised))


def lasso_minimum(hessian: Floats, gradient: Floats, theta: Floats, prices: Floats) -> Floats:
    """The x that minimises ∇J·d + ½ dᵀHd + Σⱼ priceⱼ |xⱼ|, where d = x − θ.

    While no weight changes sign, that is a plain parabola. So solve it for the weights in use,
    drop any that reaches 0 on the way, and then take in those whose slope is above their price.
    With hundreds of weights it stops early, since the next parabola will undo much of the rest.
    """
    sizes = np.sqrt(np.where(hessian.diagonal() > 0, hessian.diagonal(), 1.0))
    curvature = hessian / np.outer(sizes, sizes) + 1e-12 * np.eye(len(theta))  # never singular
    x, signs, slopes = theta.copy(), np.sign(theta), gradient
    for _ in range(10 * len(theta) if len(theta) <= 100 else max(20, len(theta) // 20)):
        used, step = (signs != 0) | (prices == 0), np.zeros(len(theta))
        downhill = -(slopes + prices * signs) / sizes
        step[used] = np.linalg.solve(curvature[np.ix_(used, used)], downhill[used]) / sizes[used]
        to_zero = np.full(len(theta), np.inf)  # the share of the step that takes each weight there
        shrinking = (prices > 0) & (step * signs < 0)
        to_zero[shrinking] = -x[shrinking] / step[shrinking]
        share = min(to_zero.min(), 1.0)
        x += share * step
        x[to_zero == share] = signs[to_zero == share] = 0.0
        slopes = gradient + hessian @ (x - theta)
        if share == 1:
            wanted = ~used & (abs(slopes) > prices * (1 + 1e-9))
            if not wanted.any():
                break
            signs[wanted] = -np.sign(slopes[wanted])
    return x
