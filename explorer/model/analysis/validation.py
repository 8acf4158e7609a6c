"""Training and cross-validated cost against the degree or a penalty's λ."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from explorer.model.arrays import Floats
from explorer.model.diagnoses.cross_validation import seen, unseen
from explorer.model.diagnoses.trials import TrialFits
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import MAX_DEGREE, MAX_FEATURES, MAX_TERMS, Refusal
from explorer.model.problem import Problem
from explorer.model.sample import Sample
from explorer.model.settings import PENALTIES, SETTINGS, Settings

DEGREE = "degree"
SWEPT = (DEGREE, *PENALTIES)
"""The settings that a curve can run along."""

LEAST_PROBABILITY = 1e-4
"""Where a fold can be separated, an unseen point's cost has no bound but the one this sets."""

FEWEST_POINTS, _MOST_POINTS = 10, 4000
# Weights in one Hessian, which a penalty with corners cannot do without.
_MOST_WITH_CORNERS = 1000
_DECADES = 6
SAMPLE_SEED = 101


class Trial(NamedTuple):
    """One model's log loss without its penalty, on the points that it has seen and on others.

    error  the standard error of `validation`
    """

    training: float
    validation: float
    error: float
    hypothesis: Hypothesis


def try_model(sample: Sample, settings: Settings, m: float) -> Trial:
    """The sample stands for m points."""
    trials = TrialFits(Problem(sample, settings.for_share(sample.count() / m)))
    own = trials.settings
    smooth = all(penalty.smooth for penalty in own.penalties(1))
    if not smooth and trials.unknowns(own) > _MOST_WITH_CORNERS:
        raise Refusal("The model has too many weights to cross-validate.")
    weighted = trials.problem(own).objective.weighted  # balanced classes count as they do in J
    costs = weighted(unseen(trials, own).costs_down_to(LEAST_PROBABILITY))
    return Trial(
        float(weighted(seen(trials, own).costs_down_to(1e-300)).mean()),
        float(costs.mean()),
        float(costs.std() / len(costs) ** 0.5),
        trials.problem(own).hypothesis(trials.optimum(own)[0]),
    )


def model_of(settings: Settings, **changes: Any) -> Settings:
    """The choices that decide the optimum, and none of those that only decide the way there."""
    kept = {
        name: getattr(settings, name)
        for name, each in SETTINGS.items()
        if (each.shapes or each.penalty or name == "balanced") and name not in ("held_out", "seed")
    }
    return Settings(**kept | changes)


@dataclass(frozen=True, eq=False)
class Curve:
    """
    name     one of SWEPT, and `values` all that it is to take
    trials   for the values that have been tried so far
    refused  how many values give a model that cannot be tried
    size     how many of the `m` training points are used
    """

    name: str
    values: tuple[float, ...]
    trials: dict[float, Trial]
    size: int
    m: int
    refused: int = 0

    @property
    def finished(self) -> bool:
        return len(self.trials) + self.refused == len(self.values)

    @property
    def best(self) -> float:
        """The value with the lowest cross-validated cost. Of equals, the simplest model's."""
        values = sorted(self.trials, reverse=self.name != DEGREE)
        return min(values, key=lambda value: round(self.trials[value].validation, 4))

    @property
    def simplest(self) -> float:
        """That of the simplest model whose cost is within one standard error of the best's."""
        best = self.trials[self.best]
        good = [x for x, t in self.trials.items() if t.validation <= best.validation + best.error]
        return min(good) if self.name == DEGREE else max(good)

    def weights(self) -> list[Floats]:
        """θ without its intercepts, at each value that has been tried, from the lowest."""
        return [self.trials[value].hypothesis.theta[:, 1:] for value in sorted(self.trials)]


def values_of(name: str, problem: Problem) -> tuple[float, ...]:
    """Each degree within the limits, or 0 and λs that end where the penalty outweighs the data."""
    if name == DEGREE:
        most = min(MAX_TERMS, MAX_FEATURES // len(problem.truth))
        coding = problem.features.coding
        counts = {d: coding.count_terms(d) for d in range(1, MAX_DEGREE + 1)}
        return tuple(d for d, n in counts.items() if d == 1 or counts[d - 1] < n <= most)
    top = math.ceil(math.log10(problem.objective.m))
    steps = (float(f"{k}e{power}") for power in range(top - _DECADES, top) for k in (1, 2, 5))
    return (0.0, *steps, 10.0**top)


def validation_curve(problem: Problem, name: str) -> Iterator[Curve]:
    """The curve as it grows, from the simplest model on. Held-out points take no part."""
    values, m = values_of(name, problem), problem.objective.m
    models = {value: model_of(problem.settings, **{name: value}) for value in values}
    sample = problem.design.trained.at_most(_MOST_POINTS, SAMPLE_SEED)
    # Every model gets the same points: as many as the largest can be tried on.
    for value in reversed(values):
        with suppress(Refusal):  # a high power of huge values is past the range of numbers
            sample = TrialFits(Problem(sample, models[value])).sample
            break
    curve = Curve(name, values, {}, sample.count(), m)
    for value in values if name == DEGREE else reversed(values):
        try:
            trial = try_model(sample, models[value], m)
        except Refusal:
            curve = replace(curve, refused=curve.refused + 1)
        else:
            curve = replace(curve, trials=curve.trials | {value: trial})
        yield curve
