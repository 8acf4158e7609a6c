"""Where things lie on the canvas when a category is on one of its axes.

Beside a number, in a binary model the levels' curves are overlaid, and each level has a row of
points above 1 and another below 0. With more classes or many levels, each has a strip in which
probability runs from 0 to 1.
"""

import numpy as np

from explorer.geometry.slice import Slice
from explorer.model.arrays import Floats

_STRIP = 0.8
_CLEAR = 0.11  # how far a lone category's points stand off, to clear its bars


def row_gap(shown: Slice) -> float:
    """The height between the rows of points of overlaid levels."""
    return min(0.06, 0.3 / len(shown.levels[1]))


def curve_height(shown: Slice, levels: Floats, chances: Floats) -> Floats:
    return levels + _STRIP * (chances - 0.5) if shown.by_level and not shown.overlaid else chances


def point_height(shown: Slice, levels: Floats, chances: Floats) -> Floats:
    """For points whose classes stand at those chances."""
    if shown.levels[0]:
        return chances + _CLEAR * (2 * chances - 1)
    if not shown.overlaid:
        return curve_height(shown, levels, chances)
    return chances + np.where(chances < 0.5, -1, 1) * (levels + 1) * row_gap(shown)


def level_of_row(shown: Slice, heights: Floats) -> Floats:
    """Of overlaid levels. It is not rounded, and may be beyond the first or the last."""
    return (abs(heights - 0.5) - 0.5) / row_gap(shown) - 1


def probability_span(shown: Slice) -> tuple[float, float]:
    room = 0.07 + row_gap(shown) * len(shown.levels[1]) if shown.overlaid else 0.12
    room += _CLEAR * bool(shown.levels[0])
    return -room, 1 + room
