"""A run as it stands at one moment, and how far that is from the optimum."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.diagnoses.forecast import forecast
from explorer.model.diagnoses.trials import TrialFits, remembered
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


class RunSnapshot:
    """Another thread may be adding steps, so everything is read up to `steps` and no further."""

    def __init__(self, run: Run, threshold: float | None) -> None:
        self.outcome = run.outcome  # first: once it is set, the rest no longer changes
        self.steps, self.rises, self.last_rise = run.steps, run.rises, run.last_rise
        self.run = run
        self.problem, self.settings = run.problem, run.problem.settings
        self.threshold = threshold or self.settings.threshold
        self.trials = TrialFits(run.problem)

    @cached_property
    def lowest(self) -> float:
        """The lowest J so far."""
        return float(self.run.history.curve(self.steps).low.min())

    @cached_property
    def automatic_alpha(self) -> float:
        return self.run.automatic_alpha

    def late_costs(self, step: int) -> Floats:
        """J in the second half of the run up to that step."""
        curve = self.run.history.curve(min(step, self.steps))
        return curve.costs[int(curve.steps.searchsorted(curve.steps[-1] // 2)) :]

    @property
    def separable(self) -> bool:
        """Whether it is proved by now that there is no finite optimum."""
        if self.outcome not in (None, "diverged"):
            return self.outcome == "separable"
        if self.trials.huge or not _sample_splits(self.trials):
            return False
        return self.trials.whole or _all_points_split(self.trials)

    @property
    def arrived(self) -> bool:
        """Whether the run has come near the optimum."""
        if self.outcome == "converged":
            return True
        return self.lowest - best_known(self.trials)[1] <= self.tolerance

    @property
    def tolerance(self) -> float:
        """How far J may lie above its least value and still count as near."""
        if self.trials.huge:
            splits = not self.settings.lambdas
        else:
            splits = self.separable if self.trials.whole else _sample_splits(self.trials)
        return max(_FAR_IF_SEPARABLE if splits else _FAR, _FAR_SHARE * best_known(self.trials)[1])

    def gap(self, step: int) -> float:
        """How far J is above its least value at that step. A step still to come is forecast."""
        if self.outcome or step <= self.steps:
            cost = float(self.run.history.curve(min(step, self.steps)).costs[-1])
        else:
            cost = _forecast_cost(self.trials, tuple(self.run.start.flat), self.run.alpha, step)
        return cost - min(best_known(self.trials)[1], self.lowest)

    def far_at(self, step: int) -> bool:
        if self.outcome == "converged" and step >= self.steps:
            return False
        if self.outcome or step <= self.steps:
            # A run on batches hovers above the optimum, by a few times its own noise.
            late = self.late_costs(step) if self.run.batches else np.zeros(1)
            noise = float(late[-1] - late.min() + 3 * late.std())
            return self.gap(step) > self.tolerance + noise
        return (
            self.run.plain_descent
            and self.steps >= _STEPS_BEFORE_FORECAST
            and not self.trials.huge
            and self.gap(step) > _FORECAST_MARGIN * self.tolerance
        )


@remembered
def best_known(trials: TrialFits) -> tuple[Floats, float]:
    """The best θ known, and its J on all the training points: never less than the least."""
    settings, full = trials.settings, trials.original
    if not settings.lambdas:
        # Scaling then leaves the optimum as it is, and makes it easier to find.
        l2 = 0.0 if trials.whole else _SAMPLE_L2 * full.objective.m / trials.size
        settings = replace(settings, scaling=True, l2=l2)
    theta, cost = trials.optimum(settings)
    theta = trials.problem(settings).features.convert(theta, full.features)
    return theta, cost if trials.whole else full.objective(theta)[0]


@remembered
def _forecast_cost(trials: TrialFits, start: tuple[float, ...], alpha: float, step: int) -> float:
    """The start comes as a tuple, because an array cannot be remembered by its value."""
    small, full = trials.problem(trials.settings), trials.original
    theta = full.features.convert(np.reshape(start, full.objective.shape), small.features)
    theta = forecast(small.objective, theta, alpha, step).theta
    return full.objective(small.features.convert(theta, full.features))[0]


@remembered
def _sample_splits(trials: TrialFits) -> bool:
    if trials.settings.lambdas:
        return False
    small = trials.problem(trials.settings)
    return isinstance(find_separation(small, np.zeros(small.objective.shape)), Separation)


@remembered
def _all_points_split(trials: TrialFits) -> bool:
    """False also where the proof would take too long. The run's outcome settles it then."""
    if trials.work(trials.settings) * trials.original.objective.m >= _FULL_SEPARATION_WORK:
        return False
    return isinstance(find_separation(trials.original, best_known(trials)[0]), Separation)
