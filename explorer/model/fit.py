"""`explorer.fit`: from arrays to a result, through the same run that the window plays."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.model.analysis.inference import term_meanings
from explorer.model.analysis.steps import every_step
from explorer.model.analysis.summary import Summary, summarise
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.idle import idle_settings
from explorer.model.inputs import as_points, as_sample
from explorer.model.keywords import settings_of
from explorer.model.limits import MAX_MAGNITUDE, Refusal
from explorer.model.modes import REST, ModeName
from explorer.model.outcome import Outcome
from explorer.model.problem import Problem
from explorer.model.returned import logarithms, logged_in, returned_labels, returned_points
from explorer.model.run import Run
from explorer.model.terms import term_name

_BLOCK = 65_536


class Steps(NamedTuple):
    """Step numbers (k,), θ at each (k, rows, terms) in the data's units, and J (k,)."""

    steps: Integers
    theta: Floats
    cost: Floats


class Result:
    """A finished run. `names` holds the label of each class index.

    `logged` names the column behind each predictor that is a logarithm, by the predictor's index.
    Points are given and taken in those columns' own units.
    """

    def __init__(
        self,
        run: Run,
        names: Sequence[Any],
        skipped_rows: int = 0,
        logged: Mapping[int, str] | None = None,
    ) -> None:
        assert run.outcome is not None
        self.run, self._names, self.skipped_rows = run, names, skipped_rows
        self._logged = logged or {}
        self.outcome: Outcome = run.outcome
        self.steps = run.steps
        theta, self.cost = run.at(run.steps)
        self.hypothesis = run.problem.hypothesis(theta)

    @property
    def theta(self) -> Floats:
        """The weights in the data's own units: (1, terms) if binary, else (classes, terms)."""
        return self.hypothesis.weights

    @property
    def terms(self) -> list[str]:
        return [term_name(term) for term in self.hypothesis.features.terms]

    @property
    def term_names(self) -> list[str]:
        """The same terms, by their columns and levels."""
        return term_meanings(self.hypothesis.features.terms, self.hypothesis.features.coding)

    @cached_property
    def points(self) -> NDArray[Any]:
        """The rows that were used, (m, p). Levels and dates are text, in an array of objects."""
        sample = self.run.problem.sample
        return returned_points(sample.points, sample.predictors, self._logged)

    @cached_property
    def labels(self) -> NDArray[Any]:
        return returned_labels(self._names, self.run.problem.sample.labels)

    @property
    def counts(self) -> Integers | None:
        return self.run.problem.sample.counts

    @property
    def classes(self) -> list[Any]:
        return [self._names[k] for k in self.run.problem.classes]

    @property
    def positive(self) -> Any:
        """The positive class in binary mode, else None."""
        hypothesis = self.hypothesis
        return self._names[hypothesis.outputs[1]] if hypothesis.mode.two_sided else None

    @property
    def outputs(self) -> list[Any]:
        """What the columns of `predict_proba` stand for.

        These are the classes, except that a binary model of several has "not X" and X.
        """
        rest = REST in self.hypothesis.outputs
        return [f"not {self.positive}", self.positive] if rest else self.classes

    @cached_property
    def right(self) -> Mask:
        """Which points are classified correctly."""
        problem = self.run.problem
        right: Mask = self.hypothesis.decide(problem.scores(self.hypothesis.theta)) == problem.truth
        return right

    @property
    def accuracy(self) -> float:
        """The share of the training points that are classified correctly."""
        return self.run.problem.count(self.right)[0] / self.run.problem.objective.m

    @property
    def summary(self) -> Summary | None:
        """Standard errors, deviance and tests at the optimum, worked out when first asked for."""
        return None if isinstance(self._summary, str) else self._summary

    @property
    def why_no_summary(self) -> str | None:
        return self._summary if isinstance(self._summary, str) else None

    @cached_property
    def _summary(self) -> Summary | str:
        return summarise(self.run)

    @np.errstate(all="ignore")
    def history(self) -> Steps:
        """Every step from 0, or of a very long descent those that were kept."""
        steps, costs, _, thetas = map(np.array, zip(*every_step(self.run), strict=True))
        weights = self.hypothesis.features.to_data_units(thetas.reshape(-1, thetas.shape[2]))
        return Steps(steps, weights.reshape(thetas.shape), costs)

    def predict_proba(self, points: ArrayLike) -> Floats:
        """Probabilities (m, outputs)."""
        probabilities = self.hypothesis.probabilities(self._scores(points))
        return probabilities[np.argsort(self.hypothesis.outputs)].T

    def predict(self, points: ArrayLike) -> list[Any]:
        """The predicted class of each point."""
        names = dict(zip(sorted(self.hypothesis.outputs), self.outputs, strict=True))
        decided = self.hypothesis.decide(self._scores(points))
        return [names[self.hypothesis.outputs[index]] for index in decided]

    def _scores(self, points: ArrayLike) -> Floats:
        sample = self.run.problem.sample
        predictors = list(sample.predictors)
        for index, name in self._logged.items():
            predictors[index] = replace(predictors[index], name=name)
        new = as_points(points, predictors, sample.points.shape[1])
        for index, name in self._logged.items():
            new = new.copy()  # it may be the caller's own array
            new[:, index] = logarithms(name, new[:, index])
        blocks = np.array_split(new, len(new) // _BLOCK + 1)
        scores = np.hstack([self.hypothesis.scores(block) for block in blocks])
        if not np.isfinite(scores).all():
            raise Refusal("A point to predict lies so far out that its score is not a number.")
        return scores

    def _repr_html_(self) -> str:
        """For a notebook. It is found by name, since the model knows nothing of pictures."""
        return str(import_module("explorer.notebook.display").result_html(self, self._names))

    def __repr__(self) -> str:
        return f"Result({self.outcome} after {self.steps} steps, cost={self.cost:.6g})"


def fit(
    points: ArrayLike,
    labels: ArrayLike,
    *,
    counts: ArrayLike | None = None,
    mode: ModeName | None = None,
    optimizer: str = "newton",
    positive: Any = None,
    start: str | ArrayLike = "zero",
    **others: Any,
) -> Result:
    """Fit logistic regression to points (m, p), or a data frame, and their m labels.

    A row with a count of c is c equal rows. `mode` is binary for two classes and softmax for
    more, unless it is given. `start` is "zero", "guess" or a θ in the data's units. The `others`
    are those of `Settings` that are options, such as `degree`, `l2`, `alpha` and `steps`. One
    that would be ignored warns. Input that cannot be used raises a ValueError that names the cause.
    """
    sample, names, skipped_rows = as_sample(points, labels, counts)
    others |= {"mode": mode, "optimizer": optimizer, "positive": positive}
    others["start"] = start if isinstance(start, str) else "zero"
    settings = settings_of("fit", names, others)
    for name, reason in idle_settings(settings).items():
        warnings.warn(f"{name} has no effect: {reason}", stacklevel=2)
    problem = Problem(sample, settings)
    theta = None if isinstance(start, str) else as_theta(start, problem)
    return Result(Run(problem, theta).train(), names, skipped_rows, logged_in(points))


def as_theta(start: ArrayLike, problem: Problem) -> Floats:
    """The θ that the optimiser works with, from one in the data's units."""
    try:
        theta = np.atleast_2d(np.asarray(start, dtype=np.float64))
    except (TypeError, ValueError, OverflowError) as error:
        raise Refusal(f'The start must be "zero", "guess" or numbers: {error}') from error
    if theta.shape != problem.objective.shape or not abs(theta).max() <= MAX_MAGNITUDE:
        terms = ", ".join(map(term_name, problem.features.terms))
        raise Refusal(
            f"A starting θ must be finite and have the shape {problem.objective.shape}, "
            f"for the terms {terms}."
        )
    return problem.features.from_data_units(theta)
