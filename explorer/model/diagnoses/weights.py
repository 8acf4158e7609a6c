"""Checks that there is one best θ: there may be none, or many."""

from dataclasses import replace

import numpy as np

from explorer.model.diagnoses.diagnosis import Diagnosis, set_l2
from explorer.model.diagnoses.flexibility import suitable_l2
from explorer.model.diagnoses.snapshot import RunSnapshot
from explorer.model.diagnoses.trials import TrialFits, remembered
from explorer.model.numerals import counted
from explorer.model.outliers import tell_terms_apart
from explorer.model.pausing import pause

_SINGULAR = 1e-11
# Columns that differ only by the rounding in a file: 1 − r² is below this.
_COLLINEAR = 1e-5
_BLOCK = 65_536


def separable(snapshot: RunSnapshot) -> Diagnosis | None:
    if not snapshot.separable:
        return None
    trials = snapshot.trials
    cleanly = trials.optimum(replace(trials.settings, scaling=True, cost="log"))[1] < 0.01
    subject = "The classes can be split" if cleanly else "Some points can be split off"
    return Diagnosis(
        f"{subject} perfectly, so the weights grow for ever.",
        "Wherever a boundary can cut off points of one class with no mistake, be it a whole class "
        "or a few at the edge, larger weights make it surer there and lower the cost "
        "again, so no θ is best. The boundary is fine to use, but θ depends on when training "
        "stops. A little λ gives the cost a lowest point.",
        set_l2(suitable_l2(trials, trials.settings)),
    )


def undetermined(snapshot: RunSnapshot) -> Diagnosis | None:
    trials, terms = snapshot.trials, snapshot.problem.features.terms
    m, n = snapshot.problem.objective.m, len(terms)
    # Everyone's first two clicks are too few for a line, and being separable says all there is.
    if snapshot.settings.lambdas or (
        m == 2 and snapshot.settings.degree == 1 and snapshot.separable
    ):
        return None
    why = (
        "Some changes to the weights make no difference at any of the points, so the points "
        "cannot choose between them. Single weights then mean little, and so does the boundary "
        "away from the points. λ chooses the smallest weights that fit."
    )
    if m < n:
        message = f"{counted(m, 'point')} cannot fix {n} weights: many θ fit equally well."
    elif _terms_repeat(trials) and tell_terms_apart(
        trials.problem(trials.settings).variables, terms
    ):
        message = "Far outliers squeeze the other points together, so rounding blurs the best θ."
        why = (
            "Beside the powers of a far point, those of all the other points look alike, and only "
            "huge weights can tell them apart. If such a point is a mistake or a code for a "
            "missing value, remove it. Otherwise lower the degree, or set a little λ."
        )
    elif _on_a_line(trials):
        message = "The points lie on one line, so many θ fit equally well."
    elif _terms_repeat(trials):
        message = "On these points some terms repeat others, so many θ fit equally well."
    else:
        return None
    return Diagnosis(message, why, set_l2(suitable_l2(trials, trials.settings)))


@remembered
def _on_a_line(trials: TrialFits) -> bool:
    problem = trials.original
    if len(problem.features.centre) != 2 or not {(1, 0), (0, 1)} <= set(problem.features.terms):
        return False
    for points in (trials.problem(trials.settings).variables, problem.variables):
        offsets = points - points[0]
        reach = abs(offsets).max(axis=0)
        if reach.all() and 1 - np.corrcoef((offsets / reach).T)[0, 1] ** 2 > _COLLINEAR:
            return False
    return True


@remembered
def _terms_repeat(trials: TrialFits) -> bool:
    """Whether some weighted sum of the terms is 0 at every training point."""
    small = trials.problem(replace(trials.settings, scaling=True))
    triangle = np.linalg.qr(small.objective.features.T, mode="r")
    _, sizes, directions = np.linalg.svd(triangle)
    idle = directions[sizes < _SINGULAR * sizes[0]]
    if trials.whole or not len(idle):
        return bool(len(idle))
    # A few points outside the sample may be all that tells two terms apart.
    points = trials.original.design.trained.points
    gram = np.zeros((len(idle), len(idle)))
    for start in range(0, len(points), _BLOCK):
        pause()
        sums = idle @ small.features.matrix(points[start : start + _BLOCK])
        gram += sums @ sums.T
    return bool(np.linalg.eigvalsh(gram)[0] < (100 * _SINGULAR) ** 2 * len(points))
