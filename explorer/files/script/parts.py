"""What the script needs besides the model: terms, batches, printing, and scikit-learn.

These functions run only in the script, where the names in capitals have the run's values.
"""

import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.model.arrays import Floats, Mask
from explorer.model.objective import Objective

AXES, CLASSES, TERMS, ROWS = ["x1"], ["A", "B"], ["1", "x1"], [1]
POWERS = np.array([[0], [1]])
CENTRE = SPREAD = TERM_MEAN = TERM_SPREAD = np.ones(1)
THRESHOLD, BATCH, SEED = 0.5, 8, 0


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


def shuffled_batches(whole: Objective, counts: Any = 1) -> Iterator[Objective]:
    """Each epoch shuffles the points, and cuts them into batches. The last may be short."""
    random, rows = np.random.default_rng(SEED), np.repeat(np.arange(whole.columns), counts)
    weights = whole.weighted(np.ones(whole.columns)) / counts
    while True:
        for some in np.split(random.permutation(rows), range(BATCH, len(rows), BATCH)):
            x, y = whole.features[:, some], whole.targets[:, some]
            yield Objective(whole.loss, x, y, whole.penalties, weights[some], m=len(some))


def right_by_threshold(z: Floats, y: Mask) -> Any:
    """The prediction is positive where h ≥ THRESHOLD."""
    return (z[0] >= np.log(THRESHOLD / (1 - THRESHOLD))) == y[0]


def right_by_best_score(z: Floats, y: Mask) -> Any:
    """The prediction is the class with the highest score."""
    return z.argmax(axis=0) == y.argmax(axis=0)


is_right = right_by_threshold


def print_weights(title: str, weights: Floats) -> None:
    axes = ", ".join(f"x{i} = {name!r}" for i, name in enumerate(AXES, 1))
    print(f"\n{title}: theta in the data's units ({axes})")
    print(f"{'term':<12}" + "".join(f" {CLASSES[k]!r:>16}" for k in ROWS))
    for term, column in zip(TERMS, weights.T, strict=True):
        print(f"{term:<12}" + "".join(f"{weight:17.8g}" for weight in column))


def print_score(name: str, objective: Any, theta: Floats, counts: Any = 1) -> None:
    right = int(np.sum(counts * is_right(theta @ objective.features, objective.targets)))
    print(f"{name} = {objective.at(theta).cost:.10g}, with {right} of {objective.m} points right")


def agree(theta: Floats, other: Floats, x: Floats) -> bool:
    """Whether two θ differ by under 1 part in 100,000, weighing each term by its size."""
    size = abs(x).mean(axis=1)
    return bool(abs((theta - other) * size).max() <= 1e-5 * max(1, abs(other * size).max()))


def scikit_learn(x: Floats, labels: Floats, weights: Any = 1, l2: float = 0, l1: float = 0) -> Any:
    """The same cost, minimised by scikit-learn. It adds the intercept itself."""
    from sklearn import __version__
    from sklearn.linear_model import LogisticRegression

    version = tuple(map(int, __version__.split(".")[:2]))
    model = LogisticRegression(tol=1e-12, **solver_options(version, l2, l1))
    heaviest = np.max(weights)  # some of its solvers need weights of at most 1
    strength, used = (l2 + l1) / heaviest, x.any(axis=1)
    if version >= (1, 10):
        model.set_params(alpha=strength)
    else:
        model.set_params(C=1 / strength if strength else np.inf)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(x[used][1:].T, labels, np.ones(len(labels)) * weights / heaviest)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print(f"\nscikit-learn {__version__} warns: {message}")
    theta = np.zeros((len(model.coef_), len(x)))
    theta[:, used] = np.column_stack([model.intercept_, model.coef_])
    return theta


def smooth_solver(version: tuple[int, ...], l2: float, l1: float) -> dict[str, Any]:
    """Before 1.6, newton-cholesky fitted a model for each class in place of one for all."""
    return {"solver": "newton-cholesky" if version >= (1, 6) else "newton-cg"}


def lasso_solver(version: tuple[int, ...], l2: float, l1: float) -> dict[str, Any]:
    """Before 1.8, the lasso's share of the penalty was ignored unless the penalty was named."""
    options = {"solver": "saga", "l1_ratio": l1 / (l2 + l1), "max_iter": 20_000, "random_state": 0}
    return options if version >= (1, 8) else options | {"penalty": "elasticnet"}


solver_options = smooth_solver
