"""Two reductions that every step needs, in the forms that NumPy does fastest."""

import numpy as np

from explorer.model.arrays import Floats

MAX_EXPONENT = 40.0
"""Past this, 1 + eᶻ and eᶻ are the same number. Sixteen such factors are still in range."""

_FACTORS = 16


def largest(values: Floats) -> float:
    """`values.max()`, in a third of the time on a small array. NaN wins."""
    return values.item(values.argmax())


def sum_of_logs(factors: Floats) -> float:
    """Σ log f, for factors from 1 to 20 e⁴⁰. The log of a product saves most of the logs."""
    flat = factors.ravel()
    if len(flat) < 32 * _FACTORS:
        return float(np.add.reduce(np.log(flat)))
    whole = len(flat) - len(flat) % _FACTORS
    products = np.multiply.reduce(flat[:whole].reshape(_FACTORS, -1))
    if whole < len(flat):
        products = np.concatenate([products, flat[whole:]])
    return float(np.add.reduce(np.log(products)))
