"""Every intermediate number of a prediction and of a step, for checking with a calculator."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import Loss
from explorer.model.recording import Recording
from explorer.model.run import Run

# Products larger than this cancel to noise, so such a score is worked in scaled coordinates.
_LARGEST_PRODUCT = 1e7


@dataclass(frozen=True, eq=False)
class PointWorking:
    """
    terms, weights  (n,) and (rows, n), in the data's units unless `scaled`
    digits          to show of those, so that their products sum to z to five decimals
    scores          z (rows,); `probabilities` (outputs,)
    costs           (outputs,): what the point would cost if it belonged to each output
    """

    terms: Floats
    weights: Floats
    scaled: bool
    digits: int
    scores: Floats
    probabilities: Floats
    costs: Floats


@dataclass(frozen=True, eq=False)
class StepWorking:
    """In the optimised coordinates. `following` is None where the optimiser has no next step.

    gradient  of the `batch`, whose rows of the data set those are, or else of all the points
    memory    the optimiser's, after the step
    """

    step: int
    now: Hypothesis
    gradient: Floats
    following: Hypothesis | None
    batch: Integers | None = None
    memory: Any = None

    @property
    def gradient_in_data_units(self) -> Floats:
        """∂J/∂θ for the θ of the unscaled terms, by the chain rule."""
        features = self.now.features
        return self.gradient @ features.from_data_units(np.eye(len(features.terms))).T


def work_point(hypothesis: Hypothesis, loss: Loss, place: Floats) -> PointWorking:
    with np.errstate(all="ignore"):
        terms, weights = hypothesis.features.unscaled.matrix(place[None])[:, 0], hypothesis.weights
        scaled = not abs(terms * weights).max() < _LARGEST_PRODUCT
        if scaled:
            terms, weights = hypothesis.features.matrix(place[None])[:, 0], hypothesis.theta
        largest = float(np.nan_to_num(abs(terms * weights)).max())
        scores, outputs = hypothesis.scores(place[None]), len(hypothesis.outputs)
        targets = np.eye(outputs, dtype=bool)[-len(scores) :]
        return PointWorking(
            terms,
            weights,
            scaled,
            min(15, 9 + max(0, math.floor(math.log10(largest + 1)) - 1)),
            scores[:, 0],
            hypothesis.probabilities(scores)[:, 0],
            loss.costs(np.repeat(scores, outputs, axis=1), targets),
        )


def work_step(run: Recording, step: int, theta: Floats) -> StepWorking:
    problem, following, batch, memory = run.problem, None, None, None
    with np.errstate(all="ignore"):
        seen = run.batches.objective(step) if run.batches else problem.objective
        gradient = seen(theta)[1]
        if run.batches:
            batch = np.arange(len(problem.truth))[problem.training][run.batches.rows(step)]
        if run.plain_descent and run.outcome != "diverged":
            following = problem.hypothesis(theta - run.alpha * gradient)
        elif (
            isinstance(run, Run)
            and run.optimiser.uses_alpha
            and step <= run.steps - (run.outcome == "diverged")
        ):
            there = run.state_after(step)
            following, memory = problem.hypothesis(there.theta), there.memory
        elif step < run.steps:
            following = problem.hypothesis(run.at(step + 1)[0])
    return StepWorking(step, problem.hypothesis(theta), gradient, following, batch, memory)
