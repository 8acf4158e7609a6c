"""What an optimiser is: a step from one `State` to the next, and its traits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.model.limits import Refusal
from explorer.model.objective import Objective, State

Step = Callable[[Objective, State, float], State | None]
"""The next state, given α, or None if there is no way on. It changes none of the old arrays."""

Visit = Callable[[State], bool]
"""It is shown each new state, and returns True to end the loop."""

Loop = Callable[[Objective, State, Visit], None]


def _safe_alpha(objective: Objective, noise: float) -> float:
    return objective.safe_alpha / (1 + noise * objective.safe_alpha)


@dataclass(frozen=True)
class Optimiser:
    """
    step           how it moves
    proximal_step  the same, where a penalty has a corner. Without one, such a penalty is refused
    loop           in place of a step, for a library that keeps the loop to itself
    library        the module that it needs, which is imported before the run's clock starts
    memory         what it remembers at the start
    rule           its step in symbols, for the arithmetic, which shows the parts of its memory
                   under the names that `remembered` gives

    uses_alpha     the user may set its α. It then takes many cheap steps, so its history is
                   thinned, and the steps between are taken again from θ and the memory
    automatic_alpha  from the objective, and the `noise` of its batches if it has any
    stable_alpha   up to this many times the automatic α, α is never too large
    monotone       with a suitable α every step lowers J, so a rise is a fault
    takes_batches  its step may be handed a batch's objective. `batch` is their usual size, or
                   None for all the points
    plain_descent  each step is θ − α∇J, so it can be written out, and forecast
    second_order   it takes Newton's steps, which also show whether the optimum is finite
    """

    title: str
    step_limit: int
    step: Step | None = None
    proximal_step: Step | None = None
    loop: Loop | None = None
    library: str = "numpy"
    memory: Any = None
    rule: Sequence[str] = ()
    remembered: Callable[[Any], dict[str, Any]] = lambda memory: {}
    uses_alpha: bool = False
    automatic_alpha: Callable[[Objective, float], float] = _safe_alpha
    stable_alpha: float = 2.0
    monotone: bool = True
    takes_batches: bool = False
    batch: int | None = None
    plain_descent: bool = False
    second_order: bool = False

    def step_for(self, objective: Objective) -> Step | None:
        """The step that suits the objective's penalties. None if it has a loop instead."""
        if all(penalty.smooth for penalty in objective.penalties):
            return self.step
        if self.proximal_step is None:
            raise Refusal(
                f"{self.title} cannot train with the lasso penalty. Use gradient descent or "
                "Newton's method, or set λ₁ to 0."
            )
        return self.proximal_step
