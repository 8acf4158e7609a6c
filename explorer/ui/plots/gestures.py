"""What a press, a drag and a release on the canvas mean, for each tool."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.document import edits
from explorer.geometry.viewport import panned
from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.ui.plots.layer import Layer, rectangle
from explorer.ui.plots.scene import Scene
from explorer.ui.state.pointer import NOTHING
from explorer.ui.style.theme import faded

BRUSH_RADIUS = 22.0
REACH = 8.0
_SLACK = 4.0


class Gesture:
    """From a press to its release. It is a click until the mouse has moved a few pixels."""

    repeats = False
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, canvas: Scene, pixel: Floats) -> None:
        self.canvas, self.state, self.view = canvas, canvas.state, canvas.view
        self.origin = self.pixel = pixel
        self.dragged = False

    def move(self, pixel: Floats) -> None:
        self.dragged = self.dragged or self.repeats or np.hypot(*(pixel - self.origin)) > _SLACK
        if self.dragged:
            self.drag(pixel)
            self.pixel = pixel

    def drag(self, pixel: Floats) -> None:
        """`self.pixel` is still the previous position."""

    def draw(self, layer: Layer) -> None:
        """Whatever shows the gesture in progress."""


class Pan(Gesture):
    def drag(self, pixel: Floats) -> None:
        self.canvas.look_at(panned(self.view, pixel - self.origin))


class Spray(Gesture):
    repeats = True

    def __init__(self, canvas: Scene, pixel: Floats, label: int) -> None:
        super().__init__(canvas, pixel)
        self._label = label

    def move(self, pixel: Floats) -> None:
        # The rate follows the distance and the time, not how often this mouse reports.
        if pixel is self.pixel or np.hypot(*(pixel - self.pixel)) > BRUSH_RADIUS / 2:
            super().move(pixel)

    def drag(self, pixel: Floats) -> None:
        spot = pixel + np.random.default_rng().normal(0, BRUSH_RADIUS / 2, (2, 2))
        points = self.canvas.points_at(spot)
        self.state.edit("Spray", lambda d: edits.add_points(d, points, self._label), drag=self)


class Erase(Gesture):
    repeats = True

    def drag(self, pixel: Floats) -> None:
        cloud = self.canvas.cloud()
        numbers = cloud.dataset.numbers[cloud.along(self.pixel, pixel, BRUSH_RADIUS / 1.5)]
        self.state.edit("Erase", lambda d: edits.remove_points(d, numbers), drag=self)


class MovePoints(Gesture):
    cursor = Qt.CursorShape.OpenHandCursor

    def __init__(self, canvas: Scene, pixel: Floats, numbers: Integers) -> None:
        super().__init__(canvas, pixel)
        self._numbers, self._before = numbers, self.state.document.dataset
        self._grabbed = canvas.points_at(pixel[None])

    def drag(self, pixel: Floats) -> None:
        points = self._before.points[self._before.rows_of(self._numbers)]
        to = self.state.slice.snapped(points + (self.canvas.points_at(pixel[None]) - self._grabbed))
        self.state.edit("Move", lambda d: edits.move_points(d, self._numbers, to), drag=self)


class Select(Gesture):
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, canvas: Scene, pixel: Floats, extend: bool) -> None:
        super().__init__(canvas, pixel)
        self._kept = self.state.pointer.selection if extend else NOTHING

    def drag(self, pixel: Floats) -> None:
        cloud = self.canvas.cloud()
        chosen = cloud.dataset.mask_of(self._kept)
        chosen[cloud.rows[cloud.within(self.origin, pixel)]] = True
        self.state.pointer.select(cloud.dataset.numbers[chosen])

    def draw(self, layer: Layer) -> None:
        box = rectangle(*layer.view.to_data(np.array([self.origin, self.pixel])))
        layer.fill([box], faded(layer.theme.accent, 0.1))
        layer.line(box, layer.theme.accent, 1)


class Probe(Gesture):
    def drag(self, pixel: Floats) -> None:
        self.state.pointer.pin(self.canvas.points_at(pixel[None])[0])


class DragBoundary(Gesture):
    """Moves a degree-1 binary boundary, which on the screen is z − cut = slope · (pixel − middle).

    Grabbed near its middle it slides, and further out it turns. Held predictors keep their weights.
    """

    def __init__(self, canvas: Scene, pixel: Floats, hypothesis: Hypothesis) -> None:
        super().__init__(canvas, pixel)
        view, shown, features = self.view, self.state.slice, hypothesis.features
        size = np.array([view.width, view.height])
        self._hypothesis, self._corners = hypothesis, size * [[0, 0], [1, 0], [0, 1]]
        self._features = features.matrix(shown.points_at(view.to_data(self._corners)))
        held = [each.predictor not in shown.axes for each in features.coding.variables]
        self._free = ~features.powers[held].any(axis=0)
        z = hypothesis.theta[0] @ self._features - hypothesis.cut
        self._slope = slope = (z[1:] - z[0]) / size
        with np.errstate(all="ignore"):  # a flat score has no boundary, and nothing is in reach
            self._middle = size / 2 - slope * (z[0] + slope @ size / 2) / (slope @ slope)
            self.in_reach = abs(slope @ (pixel - self._middle)) < 0.7 * REACH * np.hypot(*slope)
        self._turns = self._free.sum() == 3 and np.hypot(*(pixel - self._middle)) > size.min() / 4
        self.cursor = Qt.CursorShape.OpenHandCursor if self._turns else Qt.CursorShape.SizeAllCursor

    def drag(self, pixel: Floats) -> None:
        slope, middle = self._slope, self._middle + pixel - self.origin
        if self._turns:
            before, after = (np.arctan2(*(p - self._middle)[::-1]) for p in (self.origin, pixel))
            cos, sin = np.cos(after - before), np.sin(after - before)
            slope, middle = np.array([[cos, -sin], [sin, cos]]) @ slope, self._middle
        theta = np.where(self._free, 0.0, self._hypothesis.theta)
        z = (self._corners - middle) @ slope + self._hypothesis.cut - theta[0] @ self._features
        theta[0, self._free] = np.linalg.lstsq(self._features[self._free].T, z)[0]
        self.state.start_from("Drag the boundary", theta, drag=self)
