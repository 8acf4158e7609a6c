"""What the script needs besides the model: terms, printing, and scikit-learn.

These functions run only in the script, where the names in capitals have the run's values.
"""

import math
import warnings
from typing import Any

import numpy as np

from explorer.model.arrays import Floats, Mask

AXES, CLASSES, TERMS, ROWS = ["x1"], ["A", "B"], ["1", "x1"], [1]
POWERS = np.array([[0], [1]])
CENTRE = SPREAD = TERM_MEAN = TERM_SPREAD = np.ones(1)
THRESHOLD = C = 0.5


def linear_terms(points: Floats) -> Floats:
    """X: a row for each of TERMS, and a column for each point."""
    return np.vstack([np.ones(len(points)), points.T])


def polynomial_terms(points: Floats) -> Floats:
    """X: a row for each of TERMS, and a column for each point."""
    return np.array([np.prod(points**powers, axis=1) for powers in POWERS])


def linear_units(theta: Floats) -> Floats:
    """The weights that give the same scores from the unscaled points."""
    slopes = theta[:, 1:] / SPREAD
    return np.column_stack([theta[:, 0] - slopes @ CENTRE, slopes])


def polynomial_units(theta: Floats) -> Floats:
    """Undo the terms' scaling, then multiply out each ((x − centre) / spread)ᵃ."""
    weights, result = theta / TERM_SPREAD, np.zeros(theta.shape)
    weights[:, 0] -= weights @ TERM_MEAN
    for i, powers in enumerate(POWERS):
        for j, lower in enumerate(POWERS):
            if all(lower <= powers):
                factor = np.prod((-CENTRE) ** (powers - lower) / SPREAD**powers)
                result[:, j] += weights[:, i] * math.prod(map(math.comb, powers, lower)) * factor
    return result


def right_by_threshold(z: Floats, y: Mask) -> int:
    """The prediction is positive where h ≥ THRESHOLD."""
    return int(np.sum((z >= np.log(THRESHOLD / (1 - THRESHOLD))) == y))


def right_by_best_score(z: Floats, y: Mask) -> int:
    """The prediction is the class with the highest score."""
    return int(np.sum(z.argmax(axis=0) == y.argmax(axis=0)))


count_right = right_by_threshold


def print_weights(title: str, weights: Floats) -> None:
    axes = ", ".join(f"x{i} = {name!r}" for i, name in enumerate(AXES, 1))
    print(f"\n{title}: theta in the data's units ({axes})")
    print(f"{'term':<12}" + "".join(f" {CLASSES[k]!r:>16}" for k in ROWS))
    for term, column in zip(TERMS, weights.T, strict=True):
        print(f"{term:<12}" + "".join(f"{weight:17.8g}" for weight in column))


def print_score(name: str, objective: Any, theta: Floats) -> None:
    right = count_right(theta @ objective.features, objective.targets)
    print(f"{name} = {objective.at(theta).cost:.10g}, with {right} of {objective.m} points right")


def agree(theta: Floats, other: Floats, x: Floats) -> bool:
    """Whether two θ differ by under 1 part in 100,000, weighing each term by its size."""
    size = abs(x).mean(axis=1)
    return bool(abs((theta - other) * size).max() <= 1e-5 * max(1, abs(other * size).max()))


def scikit_learn(x: Floats, labels: Floats) -> Floats:
    """The same cost, minimised by scikit-learn. It adds the intercept itself."""
    from sklearn.linear_model import LogisticRegression

    used = x.any(axis=1)
    model = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the output says if it ends somewhere else
        model.fit(x[used][1:].T, labels)
    theta = np.zeros((len(model.coef_), len(x)))
    theta[:, used] = np.column_stack([model.intercept_, model.coef_])
    return theta
