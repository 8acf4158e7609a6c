"""The map between data and pixels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from explorer.model.arrays import Floats
from explorer.model.limits import MAX_MAGNITUDE

Bounds = tuple[float, float, float, float]
"""left, right, bottom, top"""

_FAR = 1e5


class Viewport(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    @property
    def bounds(self) -> Bounds:
        return self.left, self.right, self.bottom, self.top

    def across(self, x: Floats) -> Floats:
        pixels: Floats = (x - self.left) * (self.width / (self.right - self.left))
        return pixels

    def down(self, y: Floats) -> Floats:
        pixels: Floats = (self.top - y) * (self.height / (self.top - self.bottom))
        return pixels

    def to_pixels(self, places: ArrayLike) -> Floats:
        """(…, 2) to (…, 2). Far places are brought in to where Qt can still paint them."""
        pixels = np.array(places, dtype=float, order="C")
        with np.errstate(all="ignore"):
            pixels[..., 0], pixels[..., 1] = self.across(pixels[..., 0]), self.down(pixels[..., 1])
        return pixels.clip(-_FAR, _FAR, out=pixels)

    def to_data(self, pixels: Floats) -> Floats:
        """(…, 2) to (…, 2)."""
        size = np.array([self.right - self.left, self.bottom - self.top])
        places: Floats = [self.left, self.top] + pixels / [self.width, self.height] * size
        return places

    def contains(self, pixel: Floats) -> bool:
        return bool(0 <= pixel[0] <= self.width and 0 <= pixel[1] <= self.height)

    def cell_centres(self, columns: int, rows: int) -> tuple[Floats, Floats]:
        """Where to sample for an image of this view: left to right, and top to bottom."""
        return (
            self.left + (np.arange(columns) + 0.5) * ((self.right - self.left) / columns),
            self.top - (np.arange(rows) + 0.5) * ((self.top - self.bottom) / rows),
        )


def zoomed(view: Viewport, factor: float, pixel: Floats) -> Bounds:
    """The bounds magnified about a pixel, as far as the numbers allow."""
    x, y = view.to_data(pixel)
    left, right, bottom, top = (
        [x, x, y, y] + (np.array(view.bounds) - [x, x, y, y]) / factor
    ).tolist()
    finest = min((right - left) / max(abs(x), 1e-280), (top - bottom) / max(abs(y), 1e-280))
    allowed = finest > 1e-13 and max(map(abs, (left, right, bottom, top))) < 10 * MAX_MAGNITUDE
    return (left, right, bottom, top) if allowed else view.bounds


def panned(view: Viewport, pixels: Floats) -> Bounds:
    """The bounds once the picture has been moved by that many pixels."""
    x, y = (view.to_data(np.zeros(2)) - view.to_data(pixels)).tolist()
    return view.left + x, view.right + x, view.bottom + y, view.top + y


def padded(low: float, high: float, share: float = 0.08) -> tuple[float, float]:
    """A range with room on both sides, also when it is a single value."""
    size = max(abs(low), abs(high))
    room = (high - low) * share if high - low > 1e-13 * size else 0.1 * size or 1.0
    room = max(room, 1e-13 * size, 1e-290)
    return float(low - room), float(high + room)


def bounds_around(places: Floats, share: float = 0.08) -> Bounds:
    x, y = places.T
    return (*padded(x.min(), x.max(), share), *padded(y.min(), y.max(), share))


def with_equal_units(bounds: Bounds, width: float, height: float) -> Bounds:
    """The smallest view around `bounds` in which a circle looks round."""
    left, right, bottom, top = bounds
    unit = max((right - left) / width, (top - bottom) / height) / 2
    x, y = (left + right) / 2, (bottom + top) / 2
    return x - unit * width, x + unit * width, y - unit * height, y + unit * height
