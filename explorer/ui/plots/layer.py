"""Sets the data of a view box's items from places in the data's units.

The items get pixels. Qt writes an SVG's numbers to six digits, which would leave nothing of a
timestamp, and a pen that is stretched by the units of two axes is no longer round.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from explorer.geometry.polylines import cut_to, dashes, thinned
from explorer.geometry.viewport import Bounds, Viewport
from explorer.model.arrays import Floats, Integers, Mask
from explorer.ui.plots.items import Caption, Curve, InField, Picture, Scatter
from explorer.ui.plots.markers import Marker
from explorer.ui.style.theme import SMALL, Theme, faded

Colour = str | QColor
Item = TypeVar("Item", Curve, Scatter, Picture, Caption)
_SHORT_PATH = 24
_LARGEST_IMAGE = QSize(3000, 3000)
_ROUGH_RATIO = 1 / 3  # a moving image is in blocks of three pixels
_LATE_SECONDS = 0.018


class Medium(NamedTuple):
    """What is drawn on. `ratio` is device pixels to the unit, and an SVG is `vector`."""

    view: Viewport
    theme: Theme
    ratio: float
    exported: bool
    vector: bool


class Same:
    """Makes a key of an array: equal only to another `Same` of that very array."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._value is self._value


class Layer:
    """A group of items, used again on each frame. What is drawn later lies on top.

    Places are (m, 2) arrays in the data's units.
    """

    def __init__(self, cached: bool = False) -> None:
        self.group = pg.ItemGroup()
        self._cached = cached
        self._items: defaultdict[type, list[Any]] = defaultdict(list)
        self._parts: dict[object, Layer] = {}
        self._used: Counter[type] = Counter()
        self._stack: list[QGraphicsItem] = []
        self._key: object = None
        self._in_turn: list[Layer] = []
        self._waited = 0
        # The seconds of a frame that lagging parts may use. They shrink whenever one is late.
        self._began, self._spare = 0.0, 0.006

    def redraw(self, medium: Medium, draw: Callable[["Layer"], None]) -> None:
        self._medium = medium
        self.view, self.theme, self.ratio, self.exported, self.vector = medium
        now, last = time.perf_counter(), self._began
        late = _LATE_SECONDS < now - last < 3 * _LATE_SECONDS
        self._began, self._spare = now, min(max(self._spare + (-1e-3 if late else 1e-4), 0), 0.008)
        self._next_in_turn = max(self._in_turn, key=lambda part: part._waited, default=None)
        self._in_turn = []
        self._used.clear()
        before, self._stack = self._stack, []
        draw(self)
        if self._stack != before:
            for item in before:
                item.setVisible(item in self._stack)
            for height, item in enumerate(self._stack):
                item.setZValue(height)
                item.show()

    def part(
        self,
        name: object,
        key: object,
        draw: Callable[["Layer"], None],
        opacity: float = 1.0,
        cached: bool = False,
        may_lag: bool = False,
    ) -> None:
        """Items that are set again only when `key`, the view or the theme changes.

        `cached` ones are also painted only then, which pays if they are few and intricate.
        Parts that `may_lag` behind their keys take turns, once a frame has no time for them all.
        """
        if name not in self._parts:
            self._parts[name] = Layer(cached and not self.exported)
            self._parts[name].group.setParentItem(self.group)
        part = self._parts[name]
        part._waited += 1
        waits = (
            may_lag
            and time.perf_counter() > self._began + self._spare
            and part is not self._next_in_turn
        )
        if may_lag:
            self._in_turn.append(part)
        if part._key is None or part._medium != self._medium or not (waits or part._key == (key,)):
            part._key, part._waited = (key,), 0
            part.redraw(self._medium, draw)
        if opacity != part.group.opacity():
            part.group.setOpacity(opacity)
        self._stack.append(part.group)

    def forget(self) -> None:
        """Let go of what the parts were drawn from, which may be a great many points."""
        for part in self._parts.values():
            part._key = None
            part.forget()

    def line(
        self, places: ArrayLike, colour: Colour, width: float = 2, dashed: bool = False
    ) -> None:
        self.lines([np.asarray(places, dtype=float)], colour, width, dashed)

    def lines(
        self, lines: Iterable[Floats], colour: Colour, width: float = 2, dashed: bool = False
    ) -> None:
        lines = [line for line in lines if len(line) > 1]
        if lines:
            self.pixel_lines(*self._outline(lines), colour, width * self.theme.weight, dashed)

    def pixel_lines(
        self, pixels: Floats, joined: Mask, colour: Colour, width: float, dashed: bool = False
    ) -> None:
        """`joined` marks the vertices that lead on to the next."""
        pen = QPen(QColor(colour), width)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        segments = not self.vector and width > 1 and len(pixels) > _SHORT_PATH
        if self.vector:
            pixels, joined = cut_to(self.view, pixels, joined)
            if dashed:
                pen.setDashPattern([3, 3])
        elif dashed:
            pixels, joined = dashes(pixels, joined, max(3 * width, 3))
            segments = True
        if len(pixels):
            self._next(Curve).show_lines(pixels, joined, pen, segments)

    def upright(self, x: float, colour: Colour, width: float = 1, dashed: bool = True) -> None:
        self.line([[x, self.view.bottom], [x, self.view.top]], colour, width, dashed)

    def level(self, y: float, colour: Colour, width: float = 1, dashed: bool = True) -> None:
        self.line([[self.view.left, y], [self.view.right, y]], colour, width, dashed)

    def markers(self, places: ArrayLike, marker: Marker) -> None:
        self.stamp(self.view.to_pixels(np.reshape(places, (-1, 2))), [marker])

    def stamp(
        self, pixels: Floats, markers: Sequence[Marker], choices: Integers | None = None
    ) -> None:
        """Markers at pixel positions: for each, the one in its entry of `choices`, or the first."""
        choices = np.zeros(len(pixels), np.intp) if choices is None else choices
        if self.vector:  # Qt's SVG writer misplaces a widget's clipping
            size = np.array([self.view.width, self.view.height])
            inside = (abs(pixels - size / 2) <= size / 2 + 1).all(axis=1)
            pixels, choices = pixels[inside], choices[inside]
        if len(pixels):
            scale = self.ratio * self.exported
            self._next(Scatter).show_markers(pixels, list(markers), choices, scale)

    def stamp_each(self, pixels: Floats, make: Callable[..., Marker], *traits: Integers) -> None:
        """The marker at pixel i is made from entry i of each of the traits, which are counts."""
        codes = np.ravel_multi_index(traits, [int(trait.max(initial=0)) + 1 for trait in traits])
        _, firsts, choices = np.unique(codes, return_index=True, return_inverse=True)
        kinds = np.column_stack(traits)[firsts].tolist()
        self.stamp(pixels, [make(*kind) for kind in kinds], choices)

    def image(
        self, pixels: np.ndarray, bounds: Bounds, table: np.ndarray | None, rough: bool
    ) -> None:
        """An opaque picture of these bounds, stretched smoothly. See `Picture.show_pixels`."""
        left, right, bottom, top = bounds
        corners = self.view.to_pixels([[left, top], [right, bottom]])
        rect = QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
        size = (
            (rect.size() * (_ROUGH_RATIO if rough else self.ratio))
            .toSize()
            .boundedTo(_LARGEST_IMAGE)
        )
        self._next(Picture).show_pixels(pixels, table, rect, size)

    def cover(self, codes: np.ndarray, table: np.ndarray) -> None:
        """A picture of the whole view, with a code for each of the device's pixels."""
        rect = QRectF(0, 0, codes.shape[1] / self.ratio, codes.shape[0] / self.ratio)
        self._next(Picture).show_pixels(codes, table, rect, compact=self.vector)

    def fill(self, outlines: Sequence[Floats], colour: Colour, hatched: bool = False) -> None:
        """The region inside closed outlines; one inside another is a hole."""
        if outlines:
            pixels, joined = self._outline(outlines)
            if self.vector:
                pixels = pixels.clip(0, [self.view.width, self.view.height])
            style = Qt.BrushStyle.BDiagPattern if hatched else Qt.BrushStyle.SolidPattern
            self._next(Curve).show_region(pixels, joined, QBrush(QColor(colour), style))

    def box(self, corner: ArrayLike, opposite: ArrayLike, colour: Colour) -> None:
        self.fill([rectangle(corner, opposite)], colour)

    def words(self, write: Callable[[QPainter], None]) -> None:
        """`write` paints in pixels, and starts with the small font."""
        self._next(Caption).show_words(write, self.theme.font(SMALL))

    def label(
        self, place: ArrayLike, text: str, colour: Colour, side: int = 1, lift: float = 1
    ) -> None:
        """Small text beside a place: to its right or left, and above or below. It stays in view."""
        x, y = self.view.to_pixels(place).tolist()
        view, look = self.view, self.theme

        def write(painter: QPainter) -> None:
            size = painter.fontMetrics().size(0, text)
            width, height = size.width() + 8, size.height() + 2
            left = max(1, min(x + 5 * side - width * (1 - side) / 2, view.width - width - 1))
            top = max(1, min(y - 5 * lift - height * (1 + lift) / 2, view.height - height - 1))
            plate = QRectF(left, top, width, height)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(look.paper, 0.8))
            painter.drawRoundedRect(plate, 3, 3)
            painter.setPen(QColor(colour))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)

        self.words(write)

    def _next(self, kind: type[Item]) -> Item:
        items, index = self._items[kind], self._used[kind]
        self._used[kind] += 1
        if index == len(items):
            items.append(kind())
            items[index].setParentItem(self.group)
            if self._cached:
                items[index].setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        item: Item = items[index]
        field = QRectF(0, 0, self.view.width, self.view.height)
        if issubclass(kind, InField) and item.field != field:
            item.prepareGeometryChange()
            item.field = field
        self._stack.append(item)
        return item

    def _outline(self, lines: Sequence[Floats]) -> tuple[Floats, Mask]:
        """The lines' vertices in pixels, and which of them are joined to the next."""
        pixels = self.view.to_pixels(np.concatenate(lines))
        joined = np.ones(len(pixels), dtype=bool)
        joined[np.cumsum([len(line) for line in lines]) - 1] = False
        intricate = len(pixels) > 2 * len(lines) + _SHORT_PATH
        return thinned(pixels, joined) if intricate else (pixels, joined)


def rectangle(corner: ArrayLike, opposite: ArrayLike) -> Floats:
    """Its closed outline (5, 2). From corners (k, 2), an outline for each."""
    near, far = (np.asarray(each, dtype=float)[..., None, :] for each in (corner, opposite))
    return np.where([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], far, near)
