"""θ and J by step, whoever made them."""

import math
from collections.abc import Iterator

from explorer.model.arrays import Floats
from explorer.model.batches import DECAY_STEPS, Batches
from explorer.model.history import History
from explorer.model.objective import State
from explorer.model.optimisers.optimiser import Optimiser
from explorer.model.outcome import Outcome
from explorer.model.problem import Problem


class Recording:
    """One thread may add to it while others read.

    outcome        None while more steps may come
    rises          how many steps raised the cost, and `last_rise` is the latest that did
    batches        the points that each step sees, unless it sees them all
    decays         α shrinks as the run goes on
    continued      it carries on from the boundary of an earlier run
    plain_descent  each step is θ − α∇J of all the points and no more, with these penalties
    evaluations    of the cost, and `seconds` of processor time, both final when it ends
    """

    # These are known only of a `Run`.
    optimiser = Optimiser("Recorded steps", step_limit=0)
    continued = plain_descent = decays = False
    alpha, evaluations, seconds = math.nan, 0, 0.0
    batches: Batches | None = None
    start: Floats
    title = ""  # its name in a race, unless its settings tell it apart

    def __init__(self, problem: Problem, thinned: bool = False) -> None:
        self.problem = problem
        self.history = History(thinned)
        self.outcome: Outcome | None = None
        self.rises = self.last_rise = 0
        self._last_cost = math.inf

    @property
    def steps(self) -> int:
        """How many steps are recorded so far."""
        return self.history.last

    def alpha_at(self, step: int) -> float:
        """The α that leads from this step to the next."""
        return self.alpha / (1 + step / DECAY_STEPS) if self.decays else self.alpha

    def at(self, step: int) -> tuple[Floats, float]:
        """θ and J at a step up to `steps`."""
        index = self.history.index(step)
        return self.history.thetas[index], self.history.cost(index)

    def replay(self, first: int) -> Iterator[tuple[Floats, float]]:
        """θ and J from that step onwards."""
        return map(self.at, range(first, self.steps + 1))

    def add(self, step: int, state: State) -> None:
        """Take note of a step, and keep it unless the history is thinned there."""
        if state.cost > self._last_cost * (1 + 1e-12):
            self.rises, self.last_rise = self.rises + 1, step
        self._last_cost = state.cost
        self.history.note(state.cost)
        if self.history.keeps(step):
            self.keep(step, state)

    def keep(self, step: int, state: State) -> None:
        test = self.problem.test
        held_out = test(state.theta)[0] if test else math.nan
        batch = self.batches.objective(step)(state.theta)[0] if self.batches else math.nan
        self.history.keep(step, state.theta, state.cost, held_out, batch)
