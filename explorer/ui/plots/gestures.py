"""What a press, a drag and a release on the canvas mean, for each tool."""

import numpy as np

from explorer.document import edits
from explorer.geometry.slice import Slice
from explorer.geometry.viewport import Viewport, panned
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
        self._label, self._random = label, np.random.default_rng()

    def move(self, pixel: Floats) -> None:
        # The rate follows the distance and the time, not how often this mouse reports.
        if pixel is self.pixel or np.hypot(*(pixel - self.pixel)) > BRUSH_RADIUS / 2:
            super().move(pixel)

    def drag(self, pixel: Floats) -> None:
        spot = pixel + self._random.normal(0, BRUSH_RADIUS / 2, (2, 2))
        points = self.canvas.points_at(spot)
        self.state.edit("Spray", lambda d: edits.add_points(d, points, self._label), drag=self)


class Erase(Gesture):
    repeats = True

    def drag(self, pixel: Floats) -> None:
        cloud = self.canvas.cloud()
        numbers = cloud.dataset.numbers[cloud.along(self.pixel, pixel, BRUSH_RADIUS / 1.5)]
        self.state.edit("Erase", lambda d: edits.remove_points(d, numbers), drag=self)


class MovePoints(Gesture):
    def __init__(self, canvas: Scene, pixel: Floats, numbers: Integers) -> None:
        super().__init__(canvas, pixel)
        dataset = self.state.document.dataset
        self._numbers, self._from = numbers, dataset.points[dataset.rows_of(numbers)]
        self._grabbed = canvas.points_at(pixel[None])

    def drag(self, pixel: Floats) -> None:
        to = self._from + (self.canvas.points_at(pixel[None]) - self._grabbed)
        self.state.edit("Move", lambda d: edits.move_points(d, self._numbers, to), drag=self)


class Select(Gesture):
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


class StraightBoundary:
    """A degree-1 binary boundary on the screen: z − cut = slope · (pixel − middle)."""

    def __init__(self, hypothesis: Hypothesis, shown: Slice, view: Viewport) -> None:
        self._hypothesis = hypothesis
        self._corners = np.array([[0, 0], [view.width, 0], [0, view.height]])
        self._features = hypothesis.features.matrix(shown.points_at(view.to_data(self._corners)))
        z = hypothesis.theta[0] @ self._features - hypothesis.cut
        self.slope = (z[1:] - z[0]) / [view.width, view.height]
        self.steepness = float(np.hypot(*self.slope))
        centre = np.array([view.width, view.height]) / 2
        with np.errstate(all="ignore"):
            self.middle = centre - self.slope * (z[0] + self.slope @ centre) / self.steepness**2
        # A drag leaves the weights of the held predictors as they are.
        self._held = hypothesis.features.powers[[i for i, _ in shown.held]].any(axis=0)
        self._slides_only = np.count_nonzero(~self._held) < 3
        self._arm = min(view.width, view.height) / 4

    def touches(self, pixel: Floats) -> bool:
        if not np.isfinite(self.middle).all():
            return False
        return bool(abs(self.slope @ (pixel - self.middle)) < 0.7 * REACH * self.steepness)

    def turns_at(self, pixel: Floats) -> bool:
        """Held near its middle it slides. Held further out it turns."""
        return not self._slides_only and bool(np.hypot(*(pixel - self.middle)) > self._arm)

    def dragged(self, origin: Floats, pixel: Floats) -> Floats:
        """The θ of the boundary that has been dragged from one pixel to another."""
        slope, middle = self.slope, self.middle + pixel - origin
        if self.turns_at(origin):
            before, after = (np.arctan2(*(p - self.middle)[::-1]) for p in (origin, pixel))
            cos, sin = np.cos(after - before), np.sin(after - before)
            slope, middle = np.array([[cos, -sin], [sin, cos]]) @ slope, self.middle
        z = (self._corners - middle) @ slope + self._hypothesis.cut
        theta = np.where(self._held, self._hypothesis.theta, 0.0)
        z -= theta[0] @ self._features
        theta[0, ~self._held] = np.linalg.lstsq(self._features[~self._held].T, z)[0]
        return theta


class DragBoundary(Gesture):
    def __init__(self, canvas: Scene, pixel: Floats, boundary: StraightBoundary) -> None:
        super().__init__(canvas, pixel)
        self._boundary = boundary

    def drag(self, pixel: Floats) -> None:
        theta = self._boundary.dragged(self.origin, pixel)
        self.state.start_from("Drag the boundary", theta, drag=self)
