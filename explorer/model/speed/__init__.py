"""What makes large fits quick. None of it changes an optimum, so a first reading can skip it.

It wraps the textbook's objective and Newton's step, and this file alone decides when.
"""

from explorer.model.features import FeatureMap
from explorer.model.objective import Objective
from explorer.model.optimisers.newton import newton
from explorer.model.optimisers.optimiser import Step
from explorer.model.speed.blocks import BlockedObjective
from explorer.model.speed.many_points import ManyPoints
from explorer.model.speed.many_weights import ManyWeights

EXACT_POINTS = 4_000
"""Up to this many points, and 100 weights, Newton's steps are the textbook's."""
EXACT_POINTS_OF_MANY_PREDICTORS = 1_000
"""The same, with more than two predictors."""

# With fewer scores than this, and fewer multiplications in a Hessian, nothing beats the textbook.
_FEW_SCORES, _LITTLE_WORK = 800, 200_000
# Conjugate gradients pay with more unknowns than this.
_MOST_UNKNOWNS = 100


def tuned(objective: Objective, feature_map: FeatureMap | None = None) -> Objective:
    """The same objective, in the form that is quickest. `feature_map` is what made its X."""
    scores, n = objective.targets.size, objective.shape[1]
    if scores <= _FEW_SCORES and scores * objective.shape[0] * n * n <= _LITTLE_WORK:
        return objective
    return BlockedObjective(objective, feature_map)


def tuned_newton(objective: Objective) -> Step:
    """Newton's step for one run, with the short cuts that its size calls for."""
    if _many_points(objective):
        return ManyPoints()
    return ManyWeights() if takes_short_cuts(objective) else newton


def takes_short_cuts(objective: Objective) -> bool:
    """Whether Newton's steps may differ from the textbook's."""
    rows, n = objective.shape
    many = (rows - 1) * n > _MOST_UNKNOWNS
    # Without a penalty H may be singular, and the search for separation needs its rank.
    penalised = bool(objective.penalties)
    return _many_points(objective) or (many and objective.loss.coupled and penalised)


def _many_points(objective: Objective) -> bool:
    features = objective.feature_map if isinstance(objective, BlockedObjective) else None
    wide = features is not None and len(features.coding.predictors) > 2
    return objective.columns > (EXACT_POINTS_OF_MANY_PREDICTORS if wide else EXACT_POINTS)
