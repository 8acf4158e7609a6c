"""A run as it stands at one moment, and how far that is from the optimum."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.diagnoses.forecast import forecast
from explorer.model.diagnoses.study import Study, remembered
from explorer.model.run import Run
from explorer.model.separation import Separation, find_separation

# A run is far from the optimum while J exceeds its least value by both of these.
_FAR = 0.005
_FAR_SHARE = 0.01
# With no optimum J only creeps towards its bound, long after the boundary has settled.
_FAR_IF_SEPARABLE = 0.02
# A forecast must be this many times as far, so that the real steps do not take it back.
_FORECAST_MARGIN = 2.0
_STEPS_BEFORE_FORECAST = 20
# The sample's optimum is wild where it has no points, unless it is held in a little.
_SAMPLE_L2 = 1e-3
_FULL_SEPARATION_WORK = 3e8

_MEMOS: WeakKeyDictionary[Run, dict[Hashable, Any]] = WeakKeyDictionary()


class Evidence:
    """Another thread may be adding steps, so everything is read up to `steps` and no further."""

    def __init__(self, run: Run, threshold: float | None) -> None:
        self.outcome = run.outcome  # first: once it is set, the rest no longer changes
        self.steps, self.rises = run.steps, run.rises
        self.run = run
        self.problem, self.settings = run.problem, run.problem.settings
        self.threshold = threshold or self.settings.threshold
        self.study = Study(run.problem)
        self.memo = _MEMOS.setdefault(run, {})

    @cached_property
    def theta(self) -> Floats:
        return self.run.at(self.steps)[0]

    @cached_property
    def lowest(self) -> float:
        """The lowest J so far."""
        return float(self.run.history.curve(self.steps).low.min())

    @property
    def separable(self) -> bool:
        """Whether it is proved by now that there is no finite optimum."""
        if self.outcome not in (None, "diverged"):
            return self.outcome == "separable"
        if self.study.huge or not self._study_splits():
            return False
        return self.study.whole or self._all_points_split()

    @property
    def arrived(self) -> bool:
        """Whether the run has come near the optimum."""
        return self.outcome == "converged" or self.lowest - self.optimum()[1] <= self.tolerance

    @property
    def tolerance(self) -> float:
        """How far J may lie above its least value and still count as near."""
        if self.study.huge:
            splits = not self.settings.lambdas
        else:
            splits = self.separable if self.study.whole else self._study_splits()
        return max(_FAR_IF_SEPARABLE if splits else _FAR, _FAR_SHARE * self.optimum()[1])

    def gap(self, step: int) -> float:
        """How far J is above its least value at that step. A step still to come is forecast."""
        if self.outcome or step <= self.steps:
            cost = float(self.run.history.curve(min(step, self.steps)).costs[-1])
        else:
            cost = self._forecast(step)
        return cost - min(self.optimum()[1], self.lowest)

    def far_at(self, step: int) -> bool:
        if self.outcome == "converged" and step >= self.steps:
            return False
        if self.outcome or step <= self.steps:
            return self.gap(step) > self.tolerance
        return (
            self.steps >= _STEPS_BEFORE_FORECAST
            and not self.study.huge
            and self.gap(step) > _FORECAST_MARGIN * self.tolerance
        )

    @remembered
    def optimum(self) -> tuple[Floats, float]:
        """The best θ known, and its J on all the training points: never less than the least."""
        study, settings = self.study, self.study.settings
        if not settings.lambdas:
            # Scaling then leaves the optimum as it is, and makes it easier to find.
            l2 = 0.0 if study.whole else _SAMPLE_L2 * self.problem.objective.m / study.size
            settings = replace(settings, scaling=True, l2=l2)
        theta, cost = study.optimum(settings)
        theta = study.problem(settings).features.convert(theta, self.problem.features)
        return theta, cost if study.whole else self.problem.objective(theta)[0]

    @remembered
    def _forecast(self, step: int) -> float:
        small, full = self.study.problem(self.study.settings), self.problem
        start = full.features.convert(self.run.start, small.features)
        theta = forecast(small.objective, start, self.run.alpha, step).theta
        return full.objective(small.features.convert(theta, full.features))[0]

    @remembered
    def _study_splits(self) -> bool:
        if self.settings.lambdas:
            return False
        small = self.study.problem(self.study.settings)
        found = find_separation(small, np.zeros(small.objective.shape))
        return isinstance(found, Separation)

    @remembered
    def _all_points_split(self) -> bool:
        """False also where the proof would take too long. The run's outcome settles it then."""
        work = self.study.work(self.settings) * self.problem.objective.m
        return work < _FULL_SEPARATION_WORK and isinstance(
            find_separation(self.problem, self.optimum()[0]), Separation
        )
