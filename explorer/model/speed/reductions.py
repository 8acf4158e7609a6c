"""Small pieces of arithmetic that every step needs, in the forms that NumPy does fastest."""

import numpy as np

from explorer.model.arrays import Floats

MAX_EXPONENT = 40.0
"""Past this, 1 + eᶻ and eᶻ are the same number. Sixteen such factors are still in range."""

ONE: Floats = np.array(1.0)
"""NumPy turns a plain 1.0 into this at every use, which on few points outlasts the arithmetic."""

_FACTORS = 16
_ONES = np.ones(32 * _FACTORS)


def largest(values: Floats) -> float:
    """`values.max()`, in a third of the time on a small array. NaN wins."""
    return values.item(values.argmax())


def sum_of_logs(factors: Floats) -> float:
    """Σ log f, for factors from 1 to 20 e⁴⁰. The log of a product saves most of the logs."""
    flat = factors.ravel()
    if len(flat) < len(_ONES):
        return float(np.log(flat).dot(_ONES[: len(flat)]))
    whole = len(flat) - len(flat) % _FACTORS
    products = np.multiply.reduce(flat[:whole].reshape(_FACTORS, -1))
    if whole < len(flat):
        products = np.concatenate([products, flat[whole:]])
    return float(np.add.reduce(np.log(products)))
