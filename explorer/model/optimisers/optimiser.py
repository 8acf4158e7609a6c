"""What an optimiser is: a step from one `State` to the next, and its traits."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.limits import Refusal
from explorer.model.objective import Objective, State

Step = Callable[[Objective, State, float], State | None]
"""The next state, given α, or None if there is no way on. It changes none of the old arrays."""

Visit = Callable[[State], bool]
"""It is shown each new state, and returns True to end the loop."""

Loop = Callable[[Objective, State, Visit], None]


@dataclass(frozen=True)
class Optimiser:
    """
    step           how it moves
    proximal_step  the same, where a penalty has a corner. Without one, such a penalty is refused
    loop           in place of a step, for a library that keeps the loop to itself
    library        the module that it needs, which is imported before the run's clock starts
    memory         what it remembers at the start, given the seed

    uses_alpha     the user may set its α. It then takes many cheap steps, so its history is
                   thinned, and the steps between are taken again from θ and the memory
    stable_alpha   up to this many times 1/L, α is never too large
    monotone       with a suitable α every step lowers J, so a rise is a fault
    stochastic     it sees batches and always returns an `unmeasured` state. J and ∇J of all the
                   points are then worked out at the kept steps alone
    plain_descent  each step is θ − α∇J, so it can be written out, and forecast
    second_order   it takes Newton's steps, which also show whether the optimum is finite
    """

    title: str
    step_limit: int
    step: Step | None = None
    proximal_step: Step | None = None
    loop: Loop | None = None
    library: str = "numpy"
    memory: Callable[[int], Any] = lambda seed: None
    uses_alpha: bool = False
    stable_alpha: float = 2.0
    monotone: bool = True
    stochastic: bool = False
    plain_descent: bool = False
    second_order: bool = False

    def step_for(self, objective: Objective) -> Step | None:
        """The step that suits the objective's penalties. None if it has a loop instead."""
        if all(penalty.smooth for penalty in objective.penalties):
            return self.step
        if self.proximal_step is None:
            raise Refusal(f"{self.title} cannot train with this penalty. Use gradient descent.")
        return self.proximal_step


def unmeasured(theta: Floats, memory: Any) -> State:
    """A state whose J, ∇J and h have not been worked out."""
    return State(theta, math.nan, np.empty(0), np.empty(0), memory)
