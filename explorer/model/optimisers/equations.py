"""A x = b for a stack of matrices A (count, n, n) that are symmetric and may be singular.

b and x are (count, n). Each way to solve it also gives the total rank of the matrices.
"""

from functools import cache
from typing import Any

import numpy as np

from explorer.model.arrays import Floats


def solve(a: Floats, b: Floats) -> tuple[Floats, int]:
    """Solve A x = b by elimination, ten times as fast as eigenvectors, unless A is singular.

    Elimination cannot tell that by itself. So it also solves for a patternless vector, which any
    flat direction of A magnifies hugely.
    """
    right_sides = _patternless(*b.shape).copy()
    right_sides[..., 0] = b
    try:
        x: Any = np.linalg.solve(a, right_sides)
    except np.linalg.LinAlgError:
        return shortest_solution(a, b)
    return (x[..., 0], b.size) if np.vdot(x, x) < 1e22 else shortest_solution(a, b)


def shortest_solution(a: Floats, b: Floats) -> tuple[Floats, int]:
    """The shortest x with A x = b, also where A is singular or nearly so, and A's rank."""
    curvatures, directions = np.linalg.eigh(a)
    typical = np.sort(a.diagonal(axis1=1, axis2=2))[:, b.shape[1] // 2, None]
    least = np.maximum(1e-14 * np.maximum(typical, 1e-3), 2e-15 * curvatures[:, -1:])
    along, flat = (b[:, None] @ directions)[:, 0], curvatures < least
    along[flat & (abs(along) < 1e-13)] = 0.0  # flat and level, so stay put
    x = directions @ (along / np.maximum(curvatures, least))[..., None]
    return x[..., 0], int(np.sum(~flat))


@cache
def _patternless(count: int, n: int) -> Floats:
    return np.sin(np.arange(1.0, n + 1) ** 2)[:, None] * np.ones((count, n, 2))
