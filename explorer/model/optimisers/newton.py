"""Newton's method with a line search."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State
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
    """Solve H · step = −∇J, in units that make H's entries about 1."""
    sizes, idle = objective.sizes.reshape(len(hessian), -1), objective.idle
    # J is flat where no h changes. A little curvature there lets H be inverted.
    matrices = hessian / (sizes[0] * sizes[0, :, None]) + 1e-3 * idle
    step, rank = solve(matrices, -here.gradient.reshape(sizes.shape) / sizes)
    step /= sizes
    step -= step @ idle
    if objective.penalties:  # they alone feel the idle part of θ, and want it to be 0
        step -= (here.theta * (objective.ridge > 0)).reshape(step.shape) @ idle
    return NewtonStep(step.reshape(objective.shape), hessian, rank)


def solve(a: Floats, b: Floats) -> tuple[Floats, int]:
    """The shortest x with A x = b, for a stack of symmetric A, and their total rank."""
    # Elimination is quick, but cannot tell when A is singular. So it also solves for a
    # patternless vector, which any flat direction of A magnifies hugely.
    both = np.empty((*b.shape, 2))
    both[..., 0], both[..., 1] = b, np.sin(np.arange(1.0, b.shape[1] + 1) ** 2)
    with suppress(np.linalg.LinAlgError):
        x = np.linalg.solve(a, both)
        if np.vdot(x, x) < 1e22:
            return x[..., 0].astype(float), b.size

    curvatures, directions = np.linalg.eigh(a)
    typical = np.sort(a.diagonal(axis1=1, axis2=2))[:, b.shape[1] // 2, None]
    least = np.maximum(1e-14 * np.maximum(typical, 1e-3), 2e-15 * curvatures[:, -1:])
    along, flat = np.vecmat(b, directions), curvatures < least
    along[flat & (abs(along) < 1e-13)] = 0.0  # flat and level, so stay put
    return np.matvec(directions, along / np.maximum(curvatures, least)), int(np.sum(~flat))


NEWTON = Optimiser("Newton's method", step_limit=500, step=newton, second_order=True)
