"""Gradient descent, on all the points or on a batch at a time."""

from dataclasses import replace

from explorer.model.objective import Objective, State
from explorer.model.optimisers.optimiser import Optimiser


def gradient_descent(objective: Objective, here: State, alpha: float) -> State:
    """θ ← θ − α∇J, all weights at once."""
    return objective.at(here.theta - alpha * here.gradient)


def proximal_descent(objective: Objective, here: State, alpha: float) -> State:
    """The same step, after which a penalty with a corner shrinks the weights."""
    theta = here.theta - alpha * here.gradient
    for penalty in objective.penalties:
        theta = penalty.shrink(theta, alpha)
    return objective.at(theta)


GRADIENT_DESCENT = Optimiser(
    "Gradient descent",
    step_limit=200_000,
    step=gradient_descent,
    proximal_step=proximal_descent,
    rule=["next θ = θ − α ∇J"],
    uses_alpha=True,
    plain_descent=True,
)
STOCHASTIC_DESCENT = replace(
    GRADIENT_DESCENT, title="Stochastic descent", step_limit=20_000, takes_batches=True, batch=8
)
