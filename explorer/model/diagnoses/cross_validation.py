"""How a model does on points that it was not trained on: cross-validation within a sample."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.diagnoses.trials import TrialFits, remembered
from explorer.model.hypothesis import own_probability
from explorer.model.limits import Refusal
from explorer.model.objective import Objective
from explorer.model.problem import Problem
from explorer.model.sample import Sample
from explorer.model.settings import Settings
from explorer.model.speed import tuned

FOLDS = 5
# A polynomial can give one stray point a cost of thousands, which would drown all the others.
_LEAST_PROBABILITY = 0.005
_FOLD_SEED = 7


class PointResults(NamedTuple):
    """For each point, the probability given to its class, and 1 if it is called wrongly."""

    chances: Floats
    errors: Floats

    @property
    def costs(self) -> Floats:
        return self.costs_down_to(_LEAST_PROBABILITY)

    def costs_down_to(self, least: float) -> Floats:
        """−log of each probability, or of `least` if that is more."""
        costs: Floats = -np.log(np.fmax(self.chances, least))
        return costs


def surely_above(differences: Floats, least: float) -> bool:
    """Whether their mean is above `least`, and three standard errors above 0."""
    mean, error = differences.mean(), differences.std() / len(differences) ** 0.5
    return bool(mean > least and mean > 3 * error)


def can_try(trials: TrialFits, settings: Settings) -> bool:
    try:
        if trials.huge or trials.is_huge(settings):  # even counting the terms can be refused
            return False
        trials.problem(_with_log_loss(settings))
    except Refusal:
        return False
    return True


@remembered
def seen(trials: TrialFits, settings: Settings) -> PointResults:
    """The results of the training points, under the model that is fitted to all of them."""
    problem = trials.problem(_with_log_loss(settings))
    theta, _ = trials.optimum(_with_log_loss(settings))
    return _results(problem, theta @ problem.objective.features, problem.truth)


@remembered
def unseen(trials: TrialFits, settings: Settings) -> PointResults:
    """Each point's results under a model fitted without it; the user's held-out points last."""
    problem = trials.problem(_with_log_loss(settings))
    whole, (theta, _) = problem.objective, trials.optimum(_with_log_loss(settings))
    scores = theta @ whole.features
    # Without a penalty there may be no optimum to forget the start, which has seen every point.
    start = theta if settings.l2 >= 0.01 and settings.scaling else np.zeros(whole.shape)
    # It makes Hessians cheap. With more variables it would only bring rougher steps.
    feature_map = problem.features if len(problem.features.centre) <= 2 else None
    for fold in folds(trials.sample):
        features, targets = (a.compress(~fold, axis=1) for a in (whole.features, whole.targets))
        penalties = problem.settings.penalties(features.shape[1])
        weights = None if whole.weights is None else whole.weights[~fold]
        rest = Objective(whole.loss, features, targets, penalties, weights, whole.magnitudes)
        fitted, _ = trials.solve(tuned(rest, feature_map), start)
        scores[:, fold] = fitted @ whole.features[:, fold]
    truth = problem.truth
    if len(trials.held_out.labels):
        scores = np.hstack([scores, problem.hypothesis(theta).scores(trials.held_out.points)])
        lookup = np.zeros(problem.classes[-1] + 1, dtype=truth.dtype)
        lookup[trials.sample.labels] = truth
        truth = np.concatenate([truth, lookup[trials.held_out.labels]])
    return _results(problem, scores, truth)


def _with_log_loss(settings: Settings) -> Settings:
    """Models are compared by log loss, which has one optimum, whatever cost the run uses."""
    return replace(settings, cost="log")


def folds(sample: Sample) -> list[Mask]:
    """Each holds a fifth of every class. The only point of a class is never left out."""
    labels = sample.labels
    places = sum(sample.held_out(k / FOLDS, _FOLD_SEED) for k in range(1, FOLDS))
    has_company = np.bincount(labels)[labels] > 1
    return [fold for k in range(FOLDS) if (fold := (places == k) & has_company).any()]


def _results(problem: Problem, scores: Floats, truth: Integers) -> PointResults:
    hypothesis = problem.hypothesis(np.zeros(problem.objective.shape))
    given = own_probability(hypothesis, scores, truth)
    return PointResults(given, 1.0 * (hypothesis.decide(scores) != truth))
