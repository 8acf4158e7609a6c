"""A run's points, or a bounded sample of them, on which other models can be tried."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.free_direction import SMALL_CHANGE
from explorer.model.limits import MAX_TERMS
from explorer.model.objective import Objective, State
from explorer.model.optimisers import OPTIMISERS
from explorer.model.optimisers.proximal_newton import proximal_newton
from explorer.model.outcome import NEAR
from explorer.model.pausing import pause
from explorer.model.problem import Problem
from explorer.model.sample import Sample
from explorer.model.settings import Settings
from explorer.model.speed import tuned_newton

_MOST_UNKNOWNS = 240
_MOST_WORK = 50_000
_MOST_POINTS = 4000
_FEWEST_POINTS = 1000
# Multiplications for one Hessian, which sets the size of the sample for a large model.
_HESSIAN_WORK = 3e7
_NEWTON_STEPS, _LBFGS_STEPS = 40, 100
_SAMPLE_SEED = 101

# The window asks again and again while a run grows. What does not depend on the newest step is
# kept for as long as the problem lives, so no value here may refer to that problem.
_MEMOS: WeakKeyDictionary[Problem, dict[Hashable, Any]] = WeakKeyDictionary()

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(compute: Function) -> Function:
    """Keep a function's results in the `memo` of the `TrialFits` that is its first argument."""

    @wraps(compute)
    def recall(trials: "TrialFits", *arguments: Hashable) -> Any:
        key = (compute, *arguments)
        if key not in trials.memo:
            trials.memo[key] = compute(trials, *arguments)
        return trials.memo[key]

    return cast(Function, recall)


class TrialFits:
    """
    settings  the run's model, without the choices that only decide how it is trained or cut
    compared  the same with no class weights, since models are compared point by point
    sample    training points: all of them if `whole`, else the same share of each class
    held_out  points that the user holds out, bounded in the same way
    huge      the run's model is too large for trials and forecasts
    """

    def __init__(self, problem: Problem) -> None:
        self.original = problem
        self.memo = _MEMOS.setdefault(problem, {})
        self.settings = replace(problem.settings, held_out=0.0, threshold=0.5)
        self.compared = replace(self.settings, balanced=False)
        self.sample, self.held_out = self._draw()
        self.size = len(self.sample.labels)
        self.whole = self.size == problem.objective.m
        self.huge = self.is_huge(self.settings)

    @remembered
    def problem(self, settings: Settings) -> Problem:
        pause()
        return Problem(self.sample, settings.for_share(self.size / self.original.objective.m))

    @remembered
    def optimum(self, settings: Settings) -> tuple[Floats, float]:
        """θ and J at the optimum or, where there is none, far along the way to it."""
        objective = self.problem(settings).objective
        return self.solve(objective, np.zeros(objective.shape))

    def solve(self, objective: Objective, start: Floats) -> tuple[Floats, float]:
        """Minimise J until it is good enough to compare."""
        here, steps = objective.at(start), 0
        limit = _LBFGS_STEPS if self.huge else _NEWTON_STEPS

        def pushes_an_outlier(step: Floats) -> bool:
            """Newton's method then gains little for a few steps, and afterwards much."""
            unpenalised = not (self.huge or objective.penalties)
            return unpenalised and bool(objective.margins(step).max() > SMALL_CHANGE)

        def visit(there: State) -> bool:
            nonlocal here, steps
            pause()
            before, here, steps = here, there, steps + 1
            settled = before.cost - here.cost < 1e-4 * here.cost
            done = settled and not pushes_an_outlier(here.theta - before.theta)
            return done or here.cost < NEAR or steps >= limit

        if objective.corners.any():
            while (there := proximal_newton(objective, here)) and not visit(there):
                pass
        elif here.cost < NEAR:
            pass
        elif self.huge and (lbfgs := OPTIMISERS["lbfgs"].loop):
            lbfgs(objective, here, visit)
        else:
            step = tuned_newton(objective)
            while (there := step(objective, here, 1.0)) and not visit(there):
                pass
        return here.theta, here.cost

    def is_huge(self, settings: Settings) -> bool:
        """Whether a Hessian takes so long that nothing should ask for many."""
        return self.unknowns(settings) > _MOST_UNKNOWNS or self.work(settings) > _MOST_WORK

    def unknowns(self, settings: Settings) -> int:
        """How many weights one of Newton's linear systems has."""
        rows = len(self.original.outputs) if settings.classifier.loss.coupled else 1
        return rows * self._terms(settings)

    def work(self, settings: Settings) -> float:
        """Roughly the multiplications that one point adds to a Hessian."""
        rows = self.original.objective.shape[0]
        grams = rows * (rows - 1) / 2 if settings.classifier.loss.coupled else rows
        return grams * (self._terms(settings) ** 2 + 100)

    def _terms(self, settings: Settings) -> int:
        """How many, even where that is past the limit."""
        coding = self.original.features.coding
        count = coding.count_terms(settings.degree)
        return count if count > MAX_TERMS else len(settings.terms(coding))

    @remembered
    def _draw(self) -> tuple[Sample, Sample]:
        size = int(np.clip(_HESSIAN_WORK / self.work(self.settings), _FEWEST_POINTS, _MOST_POINTS))
        design = self.original.design
        tested = design.tested or design.sample.take(design.held_out)
        return design.trained.at_most(size, _SAMPLE_SEED), tested.at_most(size // 2, _SAMPLE_SEED)
