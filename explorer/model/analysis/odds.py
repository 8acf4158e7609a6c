"""A probability as odds and log-odds, and the likelihood of all the points."""

import math
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.hypothesis import Hypothesis
from explorer.model.numerals import number
from explorer.model.problem import Problem
from explorer.model.terms import superscript


def log_odds_along(
    hypothesis: Hypothesis, row: int, point: Floats, predictor: int, values: Floats
) -> Floats:
    """log(h / (1 − h)) of that row's class, as one predictor of the point takes these values."""
    points = np.tile(point, (len(values), 1))
    points[:, predictor] = values
    with np.errstate(all="ignore"):
        return hypothesis.mode.log_odds(hypothesis.scores(points), row)


def visible_step(values: Floats) -> float:
    """One unit, or a power of ten near the values' spread if one unit is far from that."""
    spread = float(values.std())
    return 1.0 if 0.4 < spread < 30 or spread < 1e-100 else 10.0 ** round(math.log10(spread) - 0.2)


class Likelihood(NamedTuple):
    """L is the product of the probabilities of m points' own labels, and J = −log L / m + penalty.

    L itself is too small for a float, from about a thousand points on.
    """

    log: float
    m: int
    penalty: float

    @property
    def mean_cost(self) -> float:
        return -self.log / self.m + 0.0


def log_chances(problem: Problem, scores: Floats, rows: Integers | Mask | slice) -> Floats:
    """The log of the probability of each of those rows' labels, given their scores.

    In one-vs-rest a point has a label, yes or no, for each class.
    """
    targets = problem.targets[:, rows]
    with np.errstate(all="ignore"):
        return -problem.settings.classifier.loss.costs(scores, targets)


def likelihood(problem: Problem, theta: Floats) -> Likelihood:
    """Of the training points. A point's weight is the power of its factor."""
    objective = problem.objective
    logs = log_chances(problem, theta @ objective.features, problem.training)
    penalty = sum(each.at(theta)[0] for each in objective.penalties)
    return Likelihood(float(objective.weighted(logs).sum()), objective.m, penalty)


def exp_text(log: float, digits: int = 4) -> str:
    """The number with this logarithm, even where that is beyond a float."""
    if abs(log) < 700:
        return number(math.exp(log), digits)
    if not abs(log) < 1e10:  # no digit of it would be right
        return f"exp({number(log, digits)})"
    power = math.floor(log / math.log(10))
    return f"{number(math.exp(log - power * math.log(10)), digits)}×10{superscript(power)}"
