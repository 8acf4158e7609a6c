"""Newton's method with a line search."""

from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State
from explorer.model.optimisers.equations import solve
from explorer.model.optimisers.line_search import line_search
from explorer.model.optimisers.optimiser import Optimiser
from explorer.model.optimisers.proximal_newton import proximal_newton


class NewtonStep(NamedTuple):
    """−H⁻¹∇J, with H and its rank."""

    step: Floats
    hessian: Floats
    rank: int

    @property
    def regular(self) -> bool:
        return self.rank == self.step.size


def newton(objective: Objective, here: State, alpha: float = 1.0) -> State | None:
    """θ ← θ − t H⁻¹∇J, where H is ∇²J, and t is halved from 1 until J falls. It has no α."""
    return line_search(objective, here, newton_step(objective, here).step)


def newton_step(objective: Objective, here: State) -> NewtonStep:
    """−H⁻¹∇J at that state. It is kept there, because the stopping rule asks for it as well."""
    if here.memory is None:
        here.memory = solve_step(objective.hessian(here.h), objective, here)
    found: NewtonStep = here.memory
    return found


def solve_step(hessian: Floats, objective: Objective, here: State) -> NewtonStep:
    plain = objective.curvature_scales is None and objective.flat_directions is None
    return (plain_step if plain else careful_step)(hessian, objective, here)


def plain_step(hessian: Floats, objective: Objective, here: State) -> NewtonStep:
    """Solve H · step = −∇J, which needs no inverse."""
    step, rank = solve(hessian, -here.gradient)
    return NewtonStep(step, hessian, rank)


def careful_step(hessian: Floats, objective: Objective, here: State) -> NewtonStep:
    """Solve H · step = −∇J, where H has entries of very different sizes, or flat directions."""
    a, b = hessian, -here.gradient.reshape(len(hessian), -1)
    scales, flat = objective.curvature_scales, objective.flat_directions
    if scales is not None:  # in units that make H's entries about 1
        a, b = a / np.outer(scales, scales), b / scales
    # J is flat where no h changes. A little curvature there lets H be inverted.
    step, rank = solve(a if flat is None else a + 1e-3 * flat, b)
    if scales is not None:
        step = step / scales
    if flat is not None:  # only a penalty feels the flat part of θ, and it wants that to be 0
        step = step - (step + (here.theta * (objective.ridge > 0)).reshape(b.shape)) @ flat
    return NewtonStep(step.reshape(objective.shape), hessian, rank)


NEWTON = Optimiser(
    "Newton's method", step_limit=500, step=newton, proximal_step=proximal_newton, second_order=True
)
