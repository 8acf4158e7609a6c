"""Gradient descent's steps a second, recording included, against the textbook's NumPy loop.

Both take the same steps on the same features, on one thread. Times are the best of several, in
processor time.

    python -m benchmarks.descent
"""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.model.arrays import Floats
from explorer.model.modes import ModeName
from explorer.model.problem import Problem, Sample
from explorer.model.run import Run
from explorer.model.settings import Settings

# points, classes, mode, degree, λ
CASES: list[tuple[int, int, ModeName, int, float]] = [
    (100, 2, "binary", 1, 0),
    (100, 2, "binary", 6, 1),
    (100, 3, "softmax", 2, 1),
    (1_000, 2, "binary", 2, 0),
    (10_000, 2, "binary", 1, 0),
    (10_000, 2, "binary", 3, 1),
    (10_000, 2, "binary", 10, 1),
    (10_000, 3, "ovr", 2, 0),
    (10_000, 10, "softmax", 2, 1),
    (100_000, 2, "binary", 1, 0),
    (100_000, 2, "binary", 6, 1),
    (100_000, 3, "softmax", 3, 0),
    (1_000_000, 2, "binary", 2, 0),
]


def textbook(x: Floats, y: Floats, softmax: bool, alpha: float, l2: float, steps: int) -> float:
    """The last cost, for x (m, n) and y (m,) or (m, K)."""
    m, costs = len(x), []
    theta = np.zeros((x.shape[1], *y.shape[1:]))
    for _ in range(steps + 1):
        z = x @ theta
        if softmax:
            h = np.exp(z - z.max(axis=1, keepdims=True))
            h /= h.sum(axis=1, keepdims=True)
            cost = -np.sum(y * np.log(h)) / m
        else:
            h = 1 / (1 + np.exp(-z))
            cost = -np.sum(y * np.log(h) + (1 - y) * np.log(1 - h)) / m
        gradient = x.T @ (h - y) / m
        if l2:
            cost += l2 / (2 * m) * np.sum(theta[1:] ** 2)
            gradient[1:] += l2 / m * theta[1:]
        costs.append(cost)
        theta = theta - alpha * gradient
    return float(costs[-1])


def recorded(problem: Problem) -> float:
    run = Run(problem).train()
    assert run.steps == problem.settings.steps
    return run.at(run.steps)[1]


def race(count: int, classes: int, mode: ModeName, degree: int, l2: float) -> tuple[float, float]:
    """Our steps a second, and the textbook's."""
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=count)
    angles = 2 * np.pi * labels / classes
    points = 1.2 * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(size=(count, 2))
    steps = max(20, min(2_000, 6_000_000 // (count * classes)))
    alpha = 0.005  # so small that no run ends early
    settings = Settings(mode, degree=degree, l2=l2, alpha=alpha, steps=steps)
    problem = Problem(Sample(points, labels, np.arange(count)), settings)
    x = np.ascontiguousarray(problem.objective.features.T)
    y = np.ascontiguousarray(problem.targets.T, dtype=float).squeeze()
    loops: list[Callable[[], float]] = [
        partial(recorded, problem),
        partial(textbook, x, y, mode == "softmax", alpha, l2, steps),
    ]
    best, costs = [math.inf, math.inf], [0.0, 0.0]
    for _ in range(5):
        for i, loop in enumerate(loops):
            began = time.process_time()
            costs[i] = loop()
            best[i] = min(best[i], time.process_time() - began)
    assert math.isclose(*costs, rel_tol=1e-9)
    return steps / best[0], steps / best[1]


def main() -> None:
    print(f"{'Gradient descent, steps a second':42} {'ours':>9} {'textbook':>9}")
    with threadpool_limits(1):
        for count, classes, mode, degree, l2 in CASES:
            ours, theirs = race(count, classes, mode, degree, l2)
            name = f"m={count:,} K={classes} {mode} d={degree} λ={l2:g}"
            print(f"{name:42} {ours:9,.0f} {theirs:9,.0f} {ours / theirs:6.1f}× (target 1×)")


if __name__ == "__main__":
    main()
