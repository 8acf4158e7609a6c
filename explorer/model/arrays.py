"""Names for the kinds of array that the program passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def is_masked(values: object) -> bool:
    """Whether it is a masked array with gaps, which converting it would silently fill."""
    return isinstance(values, np.ndarray) and hasattr(values, "mask") and bool(np.any(values.mask))


def largest(values: Floats) -> float:
    """`values.max()`, in a third of the time on a small array. NaN wins."""
    return values.item(values.argmax())
