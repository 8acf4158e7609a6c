"""The script's terms and scaling, and the way back to the data's units."""

import math

import numpy as np

from explorer.files.script.source import fill, list_literal
from explorer.model.problem import Problem
from explorer.model.terms import can_centre, terms_up_to

_NEXT_LINE = "\n        "

_TERMS = '''
def terms(points):
    """X: a row for each point, and a column for each of TERMS."""
    return np.column_stack([np.ones(len(points)), points])                                #? linear
    return np.column_stack([np.prod(points**powers, axis=1) for powers in POWERS])       #? !linear
'''

_LINEAR_SCALING = '''
class Scaling:
    """Standardises each axis: u = (x − centre) / spread."""

    def __init__(self, points):
        $axes

    def features(self, points):
        return terms((points - self.centre) / self.spread)

    def to_data_units(self, theta):
        """The weights that give the same scores from x as θ does from u."""
        slopes = theta[1:] / self.spread                                        #? binary
        return np.append(theta[0] - self.centre @ slopes, slopes)               #? binary
        slopes = theta[1:] / self.spread[:, None]                               #? !binary
        return np.vstack([theta[0] - self.centre @ slopes, slopes])             #? !binary
'''

_SCALING = '''
class Scaling:
    """Standardises each axis, forms the terms, and standardises those."""

    def __init__(self, points):
        $axes
        X = terms((points - self.centre) / self.spread)
        again = POWERS.sum(axis=1) > 0  # all but the intercept                       #? !one_unit
        again = POWERS.sum(axis=1) > 1  # the axes themselves keep their one unit     #? one_unit
        self.term_mean = np.where(again, X.mean(axis=0), 0)
        self.term_spread = np.where(again, X.std(axis=0), 1)
        self.term_mean[CONSTANT] = $means                                             #? constant
        self.term_spread[CONSTANT] = $spreads                                         #? constant

    def features(self, points):
        return (terms((points - self.centre) / self.spread) - self.term_mean) / self.term_spread

    def to_data_units(self, theta):
        """Undo the terms' scaling, then multiply out each ((x − centre) / spread)ᵃ."""
        weights = theta / self.term_spread                                            #? binary
        weights = theta / self.term_spread[:, None]                                   #? !binary
        weights[0] -= self.term_mean @ weights
        result = np.zeros_like(weights)
        for weight, powers in zip(weights, POWERS):
            for j, lower in enumerate(POWERS):
                if all(lower <= powers):
                    factors = (-self.centre) ** (powers - lower) / self.spread**powers
                    result[j] += weight * math.prod(map(math.comb, powers, lower)) * factors.prod()
        return result
'''

_SHIFT = '''
class Scaling:
    """Scaling is off. The constant terms alone are shifted, to 0."""

    def __init__(self, points):
        self.shift = np.zeros(len(TERMS))
        self.shift[CONSTANT] = $means

    def features(self, points):
        return terms(points) - self.shift

    def to_data_units(self, theta):
        weights = theta.copy()
        weights[0] -= self.shift @ theta
        return weights
'''


def is_linear(problem: Problem) -> bool:
    """Whether the terms are just the axes, and each of them varies."""
    features = problem.features
    dimensions = problem.sample.points.shape[1]
    return features.terms == terms_up_to(1, dimensions) and not features.constant.any()


def multiplies_out(problem: Problem) -> bool:
    return problem.settings.scaling and not is_linear(problem)


def parts(problem: Problem) -> list[str]:
    terms = fill(_TERMS, problem, linear=is_linear(problem))
    features = problem.features
    means, spreads = (
        list_literal(map(repr, values[features.constant].tolist()), 60).replace("\n", _NEXT_LINE)
        for values in (features.term_mean, features.term_spread)
    )
    if problem.settings.scaling:
        template = _SCALING if multiplies_out(problem) else _LINEAR_SCALING
        axes = _NEXT_LINE.join(_axes(problem))
        return [terms, fill(template, problem, axes=axes, means=means, spreads=spreads)]
    return [terms, fill(_SHIFT, problem, means=means)] if features.constant.any() else [terms]


def _axes(problem: Problem) -> list[str]:
    """The statements that set each axis's centre and spread."""
    points, features = problem.sample.points[problem.training], problem.features
    lines = ["self.centre, self.spread = points.mean(axis=0), points.std(axis=0)"]
    spreads = points.std(axis=0)
    if problem.sample.one_unit and len(spreads) == 2:
        lines.append("self.spread[:] = np.sqrt(np.mean(self.spread**2))  # the axes have one unit")
        spreads[:] = np.sqrt(np.mean(spreads**2))
    for i, spread in enumerate(spreads):
        if not can_centre(features.terms, i):
            reason = f"with these terms, centring x{i + 1} would change the possible boundaries"
            lines.append(f"self.centre[{i}] = 0  # {reason}")
        elif np.ptp(points[:, i]) == 0:
            lines.append(f"self.centre[{i}] = points[0, {i}]  # exactly, as a mean would round")
        if not math.isclose(spread, features.spread[i], rel_tol=1e-6):
            used = float(features.spread[i])
            lines.append(f"self.spread[{i}] = {used!r}  # x{i + 1} has no spread to measure")
    return lines
