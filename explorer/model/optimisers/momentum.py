"""Gradient descent with momentum."""

from explorer.model.objective import Objective, State
from explorer.model.optimisers.optimiser import Optimiser


def momentum(objective: Objective, here: State, alpha: float) -> State:
    """v ← 0.9 v + ∇J, then θ ← θ − αv."""
    velocity = 0.9 * here.memory + here.gradient
    return objective.at(here.theta - alpha * velocity, memory=velocity)


MOMENTUM = Optimiser(
    "Momentum",
    step_limit=20_000,
    step=momentum,
    memory=0.0,
    rule=["v ← 0.9 v + ∇J", "next θ = θ − α v"],
    remembered=lambda velocity: {"v": velocity},
    uses_alpha=True,
    # v adds up about ten gradients, and with them their noise.
    automatic_alpha=lambda objective, noise: 1 / (1 / objective.safe_alpha + 10 * noise),
    stable_alpha=3.8,
    monotone=False,
    takes_batches=True,
)
