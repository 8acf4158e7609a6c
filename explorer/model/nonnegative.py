"""Least squares with no negative coefficient, by Lawson and Hanson's method.

SciPy's `nnls` holds the interpreter's lock from start to end, which with hundreds of weights stops
the window, and it cannot go on from an earlier answer.
"""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.pausing import pause


def nonnegative_fit(a: Floats, b: Floats, start: Floats) -> Floats:
    """The x ≥ 0 that minimises |Ax − b|. `start` > 0 is the answer for the first columns of A."""
    from scipy.linalg import qr_delete, qr_insert, solve_triangular  # slow to import

    used, x = list(range(len(start))), start
    q, r = map(np.asfortranarray, np.linalg.qr(a[:, used], mode="complete"))
    useless = np.zeros(a.shape[1], bool)
    for _ in range(20 * len(a)):
        pause()
        unexplained = q[:, len(used) :]
        gains = np.where(useless, 0.0, unexplained @ (b @ unexplained) @ a)
        gains[used] = 0.0
        if not gains[best := int(gains.argmax())] > 0:
            break
        q, r = qr_insert(q, r, a[:, best], len(used), "col", check_finite=False)
        used, x = [*used, best], np.append(x, 0.0)
        while used:  # head for the plain fit of those in use, and drop any that reaches 0
            k, plain = len(used), np.append(x[:-1], -1.0)
            if abs(r[k - 1, k - 1]) > 1e-14 * np.linalg.norm(r[:, k - 1]):
                plain = solve_triangular(r[:k], b @ q[:, :k], check_finite=False)
            if (plain > 0).all():
                x = plain
                break
            shares = np.where(plain > 0, np.inf, x / np.maximum(x - plain, 1e-300))
            first = int(shares.argmin())
            useless[used[first]] = not x[first]  # it was taken in by rounding alone
            x = np.delete(x + shares[first] * (plain - x), first)
            q, r = qr_delete(q, r, first, which="col", overwrite_qr=True, check_finite=False)
            del used[first]
    whole = np.zeros(a.shape[1])
    whole[used] = x
    return whole
