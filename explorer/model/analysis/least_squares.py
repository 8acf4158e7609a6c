"""The straight fit ŷ = θᵀx to labels of 0 and 1, for comparison with logistic regression."""

from dataclasses import dataclass

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.problem import Problem


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """
    hypothesis  its scores are ŷ − 0.5, so its boundary is where ŷ = 0.5
    fitted      ŷ at every point
    right       how many training points a cut at 0.5 gets right
    outside     how many training points have a ŷ outside [0, 1]
    """

    hypothesis: Hypothesis
    fitted: Floats
    right: int
    outside: int


def least_squares(problem: Problem) -> LeastSquares:
    """The unpenalised fit, on the terms and the training points of a binary problem."""
    scaled = problem if problem.settings.scaling else problem.with_settings(scaling=True)
    objective = scaled.objective
    y = objective.weighted(objective.targets[0].astype(float))
    theta = np.linalg.lstsq(objective.gram, objective.features @ y / objective.m, rcond=1e-14)[0]
    fitted = scaled.scores(np.array([theta]))[0]
    theta[0] -= 0.5
    return LeastSquares(
        scaled.hypothesis(np.array([theta]), 0.5),
        fitted,
        scaled.count((fitted >= 0.5) == scaled.targets[0])[0],
        scaled.count(abs(fitted - 0.5) > 0.5 + 1e-12)[0],
    )


def far_points(hypothesis: Hypothesis, points: Floats, count: int, axes: tuple[int, ...]) -> Floats:
    """A cluster far out along one or two axes, where the positive class is likeliest."""
    middle, spread = points.mean(axis=0), points.std(axis=0)
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    compass = np.zeros((len(angles), points.shape[1]))
    compass[:, axes] = np.column_stack([np.cos(angles), np.sin(angles)])[:, : len(axes)]
    candidates = middle + 9 * spread * compass
    centre = candidates[hypothesis.scores(candidates)[0].argmax()]
    scatter = np.random.default_rng(len(points)).normal(size=(count, points.shape[1]))
    cluster: Floats = centre + 0.5 * spread * scatter
    return cluster
