"""Adam, as Kingma and Ba give it."""

import numpy as np

from explorer.model.objective import Objective, State
from explorer.model.optimisers.optimiser import Optimiser


def adam(objective: Objective, here: State, alpha: float) -> State:
    """Each weight moves by α times its mean slope, over the root of its mean squared slope."""
    mean, square, count = here.memory
    mean = 0.9 * mean + 0.1 * here.gradient
    square = 0.999 * square + 0.001 * here.gradient**2
    count += 1
    # Both means start at 0, so at first they are too small by these factors.
    step = mean / (1 - 0.9**count) / (np.sqrt(square / (1 - 0.999**count)) + 1e-8)
    return objective.at(here.theta - alpha * step, memory=(mean, square, count))


ADAM = Optimiser(
    "Adam",
    step_limit=20_000,
    step=adam,
    memory=(0.0, 0.0, 0),
    rule=[
        "v ← 0.9 v + 0.1 ∇J,   s ← 0.999 s + 0.001 (∇J)²",
        "V = v / (1 − 0.9ᵗ),   S = s / (1 − 0.999ᵗ)",
        "t = step + 1",
        "next θ = θ − α V / (√S + 10⁻⁸)",
    ],
    remembered=lambda memory: {"v": memory[0], "s": memory[1]},
    uses_alpha=True,
    # A weight moves by about α whatever its slope, so α follows the size of the terms alone.
    automatic_alpha=lambda objective, noise: 0.1 / float(np.max(objective.magnitudes)),
    stable_alpha=1.0,
    monotone=False,
    takes_batches=True,
)
