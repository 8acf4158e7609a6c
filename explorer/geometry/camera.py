"""A box seen from above at any angle, without perspective.

Its floor runs from −1 to 1 both ways, and its height from 0 to 1.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from explorer.model.arrays import Floats

CORNERS = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


class Camera:
    """Fits the box into `size` pixels from a top left `corner`, at one scale however it turns.

    turn, tilt  in degrees. At 0 and 90 the floor lies as the canvas does
    depth       the floor's second side, as a share of its first
    rise        the share of its height that the box has reached
    """

    def __init__(
        self, turn: float, tilt: float, size: Floats, corner: ArrayLike, depth: float, rise: float
    ) -> None:
        cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        level, steep = math.cos(math.radians(tilt)), math.sin(math.radians(tilt))
        diagonal = 2 * math.hypot(1, depth)
        tall = float(np.clip(2.6 * size[1] / size[0] - 0.5, 1.4, 2.2))
        scale = min(size[0] / diagonal, size[1] / (diagonal * steep + tall * level))
        sides = scale * np.array([1, depth, tall * max(rise, 1e-6)])
        right, down = [cos, sin, 0], [sin * steep, -cos * steep, -level]
        self._matrix = (np.array([right, down]) * sides).T
        self._origin = size / 2 + np.asarray(corner) + [0, scale * tall * level / 2]
        self.eye: Floats = np.array([sin * level, -cos * level, steep]) / sides
        """The direction in the box along which everything is one pixel, towards the viewer."""

    def pixels(self, places: ArrayLike) -> Floats:
        """(…, 3) in the box to (…, 2)."""
        pixels: Floats = np.asarray(places) @ self._matrix + self._origin
        return pixels

    def near_corner(self) -> Floats:
        """The floor's. Its two edges carry the scales, and the walls stand on the other two."""
        return np.where(self.eye[:2] > 0, 1.0, -1.0)
