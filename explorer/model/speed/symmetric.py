"""Linear equations whose matrices are symmetric, never negative, and sometimes singular."""

from functools import lru_cache

import numpy as np

from explorer.model.arrays import Floats

# Entries are about 1 or less. An inverse that magnifies by more than this is not trusted.
_MOST_GAIN = 1e11
_PANEL = 48
_LARGE = 400


class Equations:
    """A x = b for a stack of matrices A (count, n, n), in memory that serves again and again.

    Elimination is ten times as fast as eigenvectors, but cannot tell when A is singular. So it
    also solves for a patternless vector, which any flat direction of A magnifies hugely.
    """

    def __init__(self, count: int, n: int) -> None:
        self.matrices = np.empty((count, n, n))
        self._both = np.empty((count, n, 2))
        self._both[..., 1] = _probe(n)
        self._sides = self._both[..., 0]
        self._inverses: list[Floats] = []
        self._spectrum: tuple[Floats, Floats] | None = None

    def changed(self) -> None:
        """To be called once `matrices` has been filled."""
        self._inverses, self._spectrum = [], None

    def solve(self, sides: Floats) -> tuple[Floats, int]:
        """The shortest x for each b in `sides` (count, n), and the total rank of the matrices."""
        if sides.shape == (1, 3) and (three := _by_hand(self.matrices.tolist()[0], sides)):
            return np.array([three]), 3
        if self._spectrum is None:
            self._sides[...] = sides
            answers: Floats
            try:
                if self._sides.shape[1] > _LARGE and len(self._sides) == 1:
                    answers = self._by_panels()[None]
                else:
                    answers = np.linalg.solve(self.matrices, self._both)  # type: ignore[assignment]
                if np.vdot(answers, answers) < _MOST_GAIN**2:
                    return answers[..., 0], sides.size
            except np.linalg.LinAlgError:
                pass
        return self._by_eigenvectors(sides)

    def _by_panels(self) -> Floats:
        """A = UᵀU by Cholesky's method, which is half the work of elimination.

        NumPy cannot solve with a triangle, so this keeps the inverse of each square on U's
        diagonal. The rest of U goes above A's diagonal, and A stays whole below it.
        """
        a, x = self.matrices[0], self._both[0].copy()
        panels = [slice(start, start + _PANEL) for start in range(0, len(a), _PANEL)]
        for p in panels[len(self._inverses) :]:
            above = a[: p.start, p.start :]
            rest = a[p, p.start :] - above[:, :_PANEL].T @ above
            self._inverses.append(np.linalg.inv(np.linalg.cholesky(rest[:, :_PANEL])))
            np.matmul(self._inverses[-1], rest[:, _PANEL:], out=a[p, p.stop :])
        for p, inverse in zip(panels, self._inverses, strict=True):
            x[p] = inverse @ (x[p] - a[: p.start, p].T @ x[: p.start])
        for p, inverse in zip(panels[::-1], self._inverses[::-1], strict=True):
            x[p] = inverse.T @ (x[p] - a[p, p.stop :] @ x[p.stop :])
        answers: Floats = x
        return answers

    def _by_eigenvectors(self, sides: Floats) -> tuple[Floats, int]:
        self._spectrum = self._spectrum or np.linalg.eigh(self.matrices, UPLO="L")
        values, vectors = self._spectrum
        diagonal = np.sort(self.matrices.diagonal(0, 1, 2))
        typical = np.maximum(diagonal[:, diagonal.shape[1] // 2, None], 1e-3)
        floor = np.maximum(1e-14 * typical, 2e-15 * values[:, -1:])
        along = (sides[:, None] @ vectors)[:, 0]
        flat = values < floor
        along[flat & (abs(along) < 1e-13)] = 0.0
        answers = (vectors @ (along / np.maximum(values, floor))[..., None])[..., 0]
        return answers, int(np.count_nonzero(~flat))


def _by_hand(matrix: list[list[float]], sides: Floats) -> list[float] | None:
    """Elimination for a straight line's three unknowns, which takes less time than calling LAPACK.

    None unless A is far from singular: its least eigenvalue is at least 4 det A / (trace A)².
    """
    (a, b, c), (_, d, e), (_, _, f) = matrix
    ((x, y, z),) = sides.tolist()
    trace = a + d + f
    if not (a > 0 and (d := d - b / a * b) > 0):
        return None
    e, y = e - b / a * c, y - b / a * x
    f, z = f - c / a * c - e / d * e, z - c / a * x - e / d * y
    if not a * d * f > 1e-9 * trace * trace * max(trace, 1.0):
        return None
    z /= f
    y = (y - e * z) / d
    return [(x - b * y - c * z) / a, y, z]


@lru_cache(maxsize=16)
def _probe(n: int) -> Floats:
    return np.sin(np.arange(1.0, n + 1) ** 2)
