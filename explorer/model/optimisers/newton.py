"""Newton's method with a line search."""

from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State
from explorer.model.optimisers.equations import solve
from explorer.model.optimisers.line_search import line_search
from explorer.model.optimisers.optimiser import Optimiser


class NewtonStep(NamedTuple):
    """−H⁻¹∇J, with H and its rank."""

    step: Floats
    hessian: Floats
    rank: int

    @property
    def regular(self) -> bool:
        return self.rank == self.step.size


def newton(objective: Objective, here: State, alpha: float = 1.0) -> State | None:
    """θ ← θ − t H⁻¹∇J, with t halved from 1 until J falls."""
    return line_search(objective, here, newton_step(objective, here).step)


def newton_step(objective: Objective, here: State) -> NewtonStep:
    """The state remembers its step, which the search for separation also asks for."""
    if here.memory is None:
        here.memory = step_with(objective.hessian(here.h), objective, here)
    found: NewtonStep = here.memory
    return found


def step_with(hessian: Floats, objective: Objective, here: State) -> NewtonStep:
    plain = objective.sizes is None and objective.idle is None
    return (plain_step if plain else careful_step)(hessian, objective, here)


def plain_step(hessian: Floats, objective: Objective, here: State) -> NewtonStep:
    """Solve H · step = −∇J."""
    step, rank = solve(hessian, -here.gradient)
    return NewtonStep(step, hessian, rank)


def careful_step(hessian: Floats, objective: Objective, here: State) -> NewtonStep:
    """Solve H · step = −∇J, where H has entries of very different sizes, or flat directions."""
    a, b = hessian, -here.gradient.reshape(len(hessian), -1)
    sizes, idle = objective.sizes, objective.idle
    if sizes is not None:  # in units that make H's entries about 1
        a, b = a / np.outer(sizes, sizes), b / sizes
    # J is flat where no h changes. A little curvature there lets H be inverted.
    step, rank = solve(a if idle is None else a + 1e-3 * idle, b)
    if sizes is not None:
        step = step / sizes
    if idle is not None:  # only a penalty feels the idle part of θ, and it wants that to be 0
        step = step - (step + (here.theta * (objective.ridge > 0)).reshape(b.shape)) @ idle
    return NewtonStep(step.reshape(objective.shape), hessian, rank)


NEWTON = Optimiser("Newton's method", step_limit=500, step=newton, second_order=True)
