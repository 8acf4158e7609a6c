"""Checks of the way down: a cost that rises, and three reasons for one that crawls."""

from dataclasses import replace

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.diagnoses.diagnosis import Diagnosis, Fix
from explorer.model.diagnoses.forecast import forecast
from explorer.model.diagnoses.snapshot import RunSnapshot, best_known
from explorer.model.diagnoses.trials import TrialFits, remembered
from explorer.model.numerals import counted, number

PATIENCE = 2048
"""Descent crawls if it is still far from the optimum at this step."""
# L-BFGS needs about the square root of the Hessian's condition number in steps.
_LBFGS_CONDITION = 1e7
# A noisy run may stay this far above the least J, even where the predictors tell nothing.
_HOVERING = 0.1

_AUTOMATIC = Fix("Use automatic α", {"alpha": None})


def alpha_too_large(snapshot: RunSnapshot) -> Diagnosis | None:
    run, diverged = snapshot.run, snapshot.outcome == "diverged"
    if not (_can_overshoot(snapshot) and (diverged or _keeps_overshooting(snapshot))):
        return None
    monotone = run.optimiser.monotone and not run.batches
    effect = "the weights left the range of numbers" if diverged else "some steps raise the cost"
    return Diagnosis(
        f"α = {number(run.alpha, 3)} is too large: {effect}.",
        "Each step goes downhill by α times the slope. A step that is too long crosses the "
        "valley and lands higher on the other side. With the automatic α, here "
        f"{number(snapshot.automatic_alpha, 2)}, "
        + ("the cost cannot rise." if monotone else "the steps are short enough."),
        _AUTOMATIC,
    )


def alpha_too_small(snapshot: RunSnapshot) -> Diagnosis | None:
    run = snapshot.run
    if not (run.optimiser.uses_alpha and snapshot.settings.alpha and run.step_limit):
        return None
    safe, limit = snapshot.automatic_alpha, run.step_limit
    # On batches the automatic α only starts that high, and a hundredth of it is a usual choice.
    small = run.alpha < safe / (100 if run.batches else 10)
    if not (small and snapshot.far_at(min(PATIENCE, limit))) and not (
        run.plain_descent
        and run.alpha < safe / 2
        and not snapshot.trials.huge
        and snapshot.far_at(limit)
        and _fresh_gap(snapshot.trials, snapshot.settings.scaling, limit) < snapshot.tolerance
    ):
        return None
    return Diagnosis(
        f"α = {number(run.alpha, 3)} makes descent crawl: {number(safe, 2)} would be safe.",
        "Each step goes downhill by α times the slope, so a tenth of the α needs ten times the "
        "steps. The automatic α is worked out from the points.",
        _AUTOMATIC,
    )


def unscaled(snapshot: RunSnapshot) -> Diagnosis | None:
    if snapshot.settings.scaling or not _can_crawl(snapshot):
        return None
    trials, run = snapshot.trials, snapshot.run
    descends = run.plain_descent
    step = min(PATIENCE, run.step_limit) if descends else run.step_limit
    if not snapshot.far_at(step):
        return None
    if snapshot.separable and snapshot.gap(step) < snapshot.problem.intercept_cost / 4:
        return None  # the boundary has arrived, and J creeps because there is no optimum
    # A huge model has terms of degree 4 or more, whose raw sizes differ in any units.
    if descends and not trials.huge:
        gap = _fresh_gap(trials, False, PATIENCE)
        if gap < snapshot.tolerance or gap < 2 * _fresh_gap(trials, True, PATIENCE):
            return None
    # An α that was chosen for the raw terms would not suit the scaled ones.
    automatic = _AUTOMATIC.changes if snapshot.settings.alpha else {}
    return Diagnosis(
        "Descent crawls because scaling is off.",
        "Terms of very different sizes, or far from 0, make the cost a long, narrow valley. A "
        "step that is safe across the valley barely moves along it. Scaling makes the valley "
        "rounder, and θ is still shown in the data's own units.",
        Fix("Turn scaling on", {"scaling": True, **automatic}),
    )


def slow(snapshot: RunSnapshot) -> Diagnosis | None:
    limit = snapshot.run.step_limit
    if not (_can_crawl(snapshot) and snapshot.far_at(limit)):
        return None
    if alpha_too_small(snapshot) or unscaled(snapshot) or snapshot.run.optimiser.second_order:
        return None
    gap = number(snapshot.gap(limit), 2)
    if snapshot.outcome:
        message = f"After {counted(snapshot.steps, 'step')} J is still {gap} above its least value."
    else:
        message = f"Descent is slow: {counted(limit, 'step')} will leave J about {gap} too high."
    smooth_descent = snapshot.run.optimiser.uses_alpha and not snapshot.settings.l1
    if smooth_descent and (snapshot.trials.huge or _suits_lbfgs(snapshot.trials)):
        title, optimizer = "L-BFGS", "lbfgs"
    else:
        title, optimizer = "Newton", "newton"
    lifted = {} if snapshot.settings.steps is None else {"steps": None}
    return Diagnosis(
        message,
        "The cost is steep in some directions and nearly flat in others. Steps must be short "
        "enough for the steep ones, so they make little headway along the flat ones. "
        f"{title} allows for the curvature, and needs far fewer steps."
        + (" Or raise the step limit that you set." if lifted else ""),
        Fix(f"Finish with {title}", {"optimizer": optimizer, **lifted}, carry_on=True),
    )


def _can_overshoot(snapshot: RunSnapshot) -> bool:
    """Up to α = 2/L every step of descent lowers J, so a rise there is only rounding."""
    run = snapshot.run
    return (
        run.optimiser.uses_alpha
        and run.alpha > run.optimiser.stable_alpha * snapshot.automatic_alpha
    )


def _keeps_overshooting(snapshot: RunSnapshot) -> bool:
    """A few rises at the start, where J curves most, do no harm if the run then settles."""
    run, outcome = snapshot.run, snapshot.outcome
    if not snapshot.rises or (outcome and snapshot.steps < run.step_limit):
        return False
    still_rises = snapshot.last_rise > snapshot.steps / 2
    long_enough = bool(outcome) or snapshot.steps >= PATIENCE
    if run.batches or not run.optimiser.monotone:
        # These swing or hover in good health, unless that is worse than ignoring the predictors.
        usual = float(np.median(snapshot.late_costs(snapshot.steps)))
        useless = max(snapshot.problem.intercept_cost, best_known(snapshot.trials)[1] + _HOVERING)
        if usual > useless:
            return still_rises and long_enough
        return bool(outcome) and not run.batches and still_rises and snapshot.far_at(snapshot.steps)
    if still_rises and long_enough:
        return True
    if snapshot.trials.huge or snapshot.separable or snapshot.settings.l1:
        return False
    # Steps longer than 2 / curvature cannot settle at the optimum. A sample needs a margin.
    return bool(
        run.alpha * _curvatures(snapshot.trials).max() > (2.1 if snapshot.trials.whole else 3)
    )


def _can_crawl(snapshot: RunSnapshot) -> bool:
    """Whether being far from the optimum would be news, and not the work of too large an α."""
    run = snapshot.run
    if _can_overshoot(snapshot):
        return snapshot.outcome is not None and not alpha_too_large(snapshot)
    if not run.plain_descent:
        # These cannot be forecast, and one that the user cut short did as it was told.
        return snapshot.outcome is not None and snapshot.steps != snapshot.settings.steps
    return run.step_limit > 0


@remembered
def _fresh_gap(trials: TrialFits, scaling: bool, steps: int) -> float:
    """How far above its least value J would be, from θ = 0 with the automatic α."""
    settings = replace(trials.settings, scaling=scaling)
    objective = trials.problem(settings).objective
    zero = np.zeros(objective.shape)
    cost = forecast(objective, zero, objective.safe_alpha, steps).cost
    return cost - trials.optimum(replace(settings, scaling=scaling or not settings.lambdas))[1]


@remembered
def _curvatures(trials: TrialFits) -> Floats:
    """The eigenvalues of ∇²J at the optimum."""
    small = trials.problem(trials.settings)
    theta = trials.original.features.convert(best_known(trials)[0], small.features)
    return np.linalg.eigvalsh(small.objective.hessian(small.objective.at(theta).h)).astype(float)


def _suits_lbfgs(trials: TrialFits) -> bool:
    values = _curvatures(trials)
    # Exact zeros are directions that change nothing, and no optimiser needs to follow them.
    values = values[values > 1e-14 * values.max()]
    return bool(len(values) and values.max() < _LBFGS_CONDITION * values.min())
