"""The points on the canvas, at a cost for each frame that does not grow with their number.

A few thousand in view are drawn as shapes. More are drawn as dots, straight into an image.
"""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from explorer.document.dataset import Dataset, PointClass
from explorer.document.document import Document
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.limits import MAX_CLASSES
from explorer.ui.plots.layers import Backdrop, Same
from explorer.ui.plots.markers import marker_of, ring
from explorer.ui.plots.shading import indexed_image, quick_to_paint
from explorer.ui.plots.sketch import Sketch
from explorer.ui.plots.viewport import Viewport
from explorer.ui.theme import Theme, mixed

MOST_SHAPES, _FEW_RINGS = 2500, 150
_MOST_VECTOR_SHAPES = 20_000
_HELD_OUT, _WRONG, _SELECTED = MAX_CLASSES, 2 * MAX_CLASSES, 255


def class_levels(document: Document) -> Floats:
    """With one feature, the height of each class's points: 0 and 1, or rows between them."""
    count = len(document.dataset.classes)
    if document.positive is not None:
        return np.where(np.arange(count) == document.positive, 1.0, 0.0)
    return np.linspace(0, 1, count)


def canvas_places(document: Document, rows: Integers | slice = slice(None)) -> Floats:
    data = document.dataset
    if data.dimensions == 2:
        return data.points[rows]
    return np.column_stack([data.points[rows, 0], class_levels(document)[data.labels[rows]]])


class Cloud:
    """The points that lie in one view. `rows` are theirs in the data set."""

    def __init__(self, dataset: Dataset, places: Floats, view: Viewport) -> None:
        self.dataset, self.view = dataset, view
        with np.errstate(over="ignore"):
            x = view.across(places[:, 0]).astype(np.float32)
            y = view.down(places[:, 1]).astype(np.float32)
        inside = (x > -8) & (x < view.width + 8) & (y > -8) & (y < view.height + 8)
        self.rows: Integers = np.flatnonzero(inside)
        self._x, self._y = (x, y) if len(self.rows) == len(x) else (x[self.rows], y[self.rows])
        self.dense = len(self.rows) > MOST_SHAPES
        self.size = round(float(np.interp(math.log10(len(self.rows) + 1), [2, 3.4], [11, 6])))
        self._shapes, self._dots = Backdrop(), QImage()
        self._dots_key: object = None
        self._occupied: tuple[float, Integers, Integers] | None = None

    def pixels(self, which: Mask | Integers) -> Floats:
        return np.column_stack([self._x[which], self._y[which]]).astype(float)

    def within(self, corner: Floats, opposite: Floats) -> Integers:
        """Indices into `rows` of the points in a rectangle of pixels."""
        (left, top), (right, bottom) = np.sort([corner, opposite], axis=0).tolist()
        strip = np.flatnonzero((self._x >= left) & (self._x <= right))
        return strip.compress((self._y[strip] >= top) & (self._y[strip] <= bottom))

    def along(self, start: Floats, end: Floats, radius: float) -> Integers:
        """The rows of the points near a stroke, nearest first."""
        near = self.within(np.minimum(start, end) - radius, np.maximum(start, end) + radius)
        offsets, stroke = self.pixels(near) - start, end - start
        shares = np.clip(offsets @ stroke / max(float(stroke @ stroke), 1e-9), 0, 1)
        distances = np.hypot(*(offsets - shares[:, None] * stroke).T)
        order = np.argsort(distances)
        rows: Integers = self.rows[near[order[distances[order] <= radius]]]
        return rows

    def draw(
        self,
        sketch: Sketch,
        held_out: Mask | None,
        wrong: Mask | None,
        selected: Mask | None,
        small: bool = False,
    ) -> None:
        """Masks cover the whole data set."""
        if self.dense and not (sketch.vector and len(self.rows) <= _MOST_VECTOR_SHAPES):
            self._draw_dots(sketch, held_out, wrong, selected)
            return
        size = 4 if small or self.dense else self.size
        key = (Same(held_out), size)
        look = sketch.theme
        ringed = np.empty((0, 2)) if wrong is None else self.pixels(wrong[self.rows])
        # Under the points, and fainter in a crowd, where they would merge into a blot.
        if len(ringed) > _FEW_RINGS:
            sketch.stamp(ringed, ring(size + 4, mixed(look.muted, look.paper, 0.2), 0.8))
        else:
            sketch.stamp(ringed, ring(size + 6, look.ink, 1.2 if size > 7 else 0.8))
        self._shapes.draw(sketch, key, lambda layer: self._draw_shapes(layer, held_out, size))
        if selected is not None:
            sketch.stamp(self.pixels(selected[self.rows]), ring(self.size + 9, look.accent, 2))

    def _draw_shapes(self, sketch: Sketch, held_out: Mask | None, size: int) -> None:
        labels = self.dataset.labels[self.rows]
        hollow = np.zeros(len(labels), bool) if held_out is None else held_out[self.rows]
        for label in self.dataset.present:
            for out in (False, True):
                marker = marker_of(self.dataset.classes[label], size, out)
                sketch.stamp(self.pixels((labels == label) & (hollow == out)), marker)

    def _draw_dots(
        self, sketch: Sketch, held_out: Mask | None, wrong: Mask | None, selected: Mask | None
    ) -> None:
        look = sketch.theme
        key = (look, sketch.ratio, Same(held_out), Same(wrong), Same(selected))
        if key != self._dots_key:
            self._dots_key, (width, height) = key, self.view.device_size(sketch.ratio)
            cells, rows = self._topmost(sketch.ratio, width, height)
            codes = self.dataset.labels.take(rows) + np.uint8(1)
            for mask, shift in ((held_out, _HELD_OUT), (wrong, _WRONG)):
                if mask is not None:
                    codes += mask.take(rows) * np.uint8(shift)
            if selected is not None:
                codes |= selected.take(rows) * np.uint8(_SELECTED)
            picture = np.zeros(height * width, dtype=np.uint8)
            picture[cells] = codes
            across = (3 if len(self.rows) < 30_000 else 2) * sketch.ratio * look.weight**0.5
            dots = _thickened(picture.reshape(height, width), round(across))
            image = indexed_image(dots, _colour_table(self.dataset.classes, look))
            self._dots = image if sketch.vector else quick_to_paint(image)
        sketch.cover(self._dots)

    def _topmost(self, ratio: float, width: int, height: int) -> tuple[Integers, Integers]:
        """The device pixels that hold a point, and the row of the point on top in each."""
        if self._occupied is None or self._occupied[0] != ratio:
            x, y = (self._x * ratio).astype(np.int32), (self._y * ratio).astype(np.int32)
            cells = (y * width + x).astype(np.intp)
            cells[(x.view(np.uint32) >= width) | (y.view(np.uint32) >= height)] = width * height
            top = np.full(width * height + 1, -1, dtype=np.int32)
            for phase in range(13):  # interleaved, or a table sorted by class shows only its last
                top[cells[phase::13]] = self.rows[phase::13]
            held = np.flatnonzero(top[:-1] >= 0)
            self._occupied = ratio, held, top[held].astype(np.intp)
        return self._occupied[1:]


@lru_cache(maxsize=2)
def _colour_table(classes: tuple[PointClass, ...], look: Theme) -> list[int]:
    table = [0] * 256
    for label, point_class in enumerate(classes, 1):
        colour = look.colour_of(point_class)
        for shift, shade in ((0, colour), (_WRONG, mixed(colour, look.ink, 0.6))):
            table[label + shift] = QColor(shade).rgba()
            table[label + shift + _HELD_OUT] = QColor(mixed(shade, look.paper, 0.5)).rgba()
    table[_SELECTED] = QColor(look.accent).rgba()
    return table


def _thickened(picture: np.ndarray, across: int) -> np.ndarray:
    """Grow each dot into the empty pixels around it, until it is that many across."""
    for lines in (picture, picture.T):
        for growth in range(across - 1):
            into, source = (lines[1:], lines[:-1]) if growth % 2 else (lines[:-1], lines[1:])
            into |= source * (into == 0)
    return picture
