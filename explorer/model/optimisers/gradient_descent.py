"""Gradient descent."""

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.optimisers.protocol import Visit


def gradient_descent(objective: Objective, theta: Floats, visit: Visit, alpha: float) -> int:
    """θ ← θ − α∇J, all weights at once."""
    evaluations = 0
    while True:
        cost, gradient = objective(theta)
        evaluations += 1
        if visit(theta, cost, gradient):
            return evaluations
        theta = theta - alpha * gradient
