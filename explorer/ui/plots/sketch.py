"""Drawing in the data's units, quickly on a screen and as true shapes in an SVG."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from explorer.model.arrays import Floats
from explorer.ui import theme
from explorer.ui.plots.markers import Marker, paint_marker, sprite
from explorer.ui.plots.viewport import Bounds, Viewport
from explorer.ui.theme import SMALL, faded

Colour = str | QColor
_SHORT_PATH = 80


class Sketch:
    """`ratio` is device pixels to the unit. Places are (m, 2) arrays in the data's units."""

    def __init__(self, painter: QPainter, view: Viewport, ratio: float, vector: bool) -> None:
        self.painter, self.view, self.ratio, self.vector = painter, view, ratio, vector
        self.theme = theme.current()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def line(
        self, places: ArrayLike, colour: Colour, width: float = 2, dashed: bool = False
    ) -> None:
        self.lines([np.asarray(places, dtype=float)], colour, width, dashed)

    def lines(
        self, lines: Iterable[Floats], colour: Colour, width: float = 2, dashed: bool = False
    ) -> None:
        pen = QPen(QColor(colour), width * self.theme.weight)
        paths = [_thinned(self.view.to_pixels(line)) for line in lines if len(line) > 1]
        if not paths:
            return
        if self.vector or (not dashed and sum(map(len, paths)) <= _SHORT_PATH):
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            if dashed:
                pen.setDashPattern([3, 3])
            self.painter.setPen(pen)
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            for path in paths:
                self.painter.drawPath(pg.arrayToQPath(*path.T))
            return
        # Separate segments are painted many times as fast as one long, antialiased path.
        cut = [
            _dashes(p, 3 * pen.widthF()) if dashed else np.hstack([p[:-1], p[1:]]) for p in paths
        ]
        segments = PrimitiveArray(QLineF, 4)
        segments.resize(sum(map(len, cut)))
        if len(segments):
            np.concatenate(cut, out=segments.ndarray())
            self.painter.setPen(pen)
            self.painter.drawLines(*segments.drawargs())

    def upright(self, x: float, colour: Colour, width: float = 1, dashed: bool = True) -> None:
        self.line([[x, self.view.bottom], [x, self.view.top]], colour, width, dashed)

    def level(self, y: float, colour: Colour, width: float = 1, dashed: bool = True) -> None:
        self.line([[self.view.left, y], [self.view.right, y]], colour, width, dashed)

    def markers(self, places: ArrayLike, marker: Marker, scales: Floats | None = None) -> None:
        pixels = self.view.to_pixels(np.asarray(places, dtype=float).reshape(-1, 2))
        self.stamp(pixels, marker, scales)

    def stamp(self, pixels: Floats, marker: Marker, scales: Floats | None = None) -> None:
        """Markers at pixel positions, each shrunk by its entry of `scales`."""
        if not len(pixels):
            return
        if self.vector:
            sizes = np.ones(len(pixels)) if scales is None else scales
            for (x, y), scale in zip(pixels.tolist(), sizes.tolist(), strict=True):
                paint_marker(self.painter, marker, x, y, scale)
            return
        pixmap = sprite(marker, self.ratio)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(pixels))
        table = fragments.ndarray()
        table[:] = [0, 0, 0, 0, pixmap.width(), pixmap.height(), *[1 / self.ratio] * 2, 0, 1]
        table[:, :2] = np.round(pixels * self.ratio) / self.ratio
        if scales is not None:
            table[:, 6:8] *= scales[:, None]
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scales is not None)
        arguments: list[Any] = [*fragments.drawargs(), pixmap]
        self.painter.drawPixmapFragments(*arguments)

    def image(self, image: QImage, bounds: Bounds, smooth: bool = True) -> None:
        left, right, bottom, top = bounds
        (x0, y0), (x1, y1) = self.view.to_pixels(np.array([[left, top], [right, bottom]]))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.drawImage(QRectF(x0, y0, x1 - x0, y1 - y0), image)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @property
    def device_size(self) -> tuple[int, int]:
        return math.ceil(self.view.width * self.ratio), math.ceil(self.view.height * self.ratio)

    def cover(self, image: QImage) -> None:
        """An image of `device_size`, pixel for pixel."""
        size = image.size().toSizeF() / self.ratio
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.painter.drawImage(QRectF(QPointF(), size), image)

    def fill(self, outlines: Sequence[Floats], colour: Colour, hatched: bool = False) -> None:
        """The region inside closed outlines; one inside another is a hole."""
        path = QPainterPath()
        for outline in outlines:
            path.addPath(pg.arrayToQPath(*_thinned(self.view.to_pixels(outline)).T))
        if not path.isEmpty():
            style = Qt.BrushStyle.BDiagPattern if hatched else Qt.BrushStyle.SolidPattern
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self.painter.fillPath(path, QBrush(QColor(colour), style))
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def box(self, corner: ArrayLike, opposite: ArrayLike, colour: Colour) -> None:
        a, b = self.view.to_pixels(np.array([corner, opposite], dtype=float))
        self.painter.fillRect(QRectF(QPointF(*a), QPointF(*b)).normalized(), QColor(colour))

    def label(
        self, place: ArrayLike, text: str, colour: Colour, side: int = 1, lift: int = 1
    ) -> None:
        """Small text beside a place: to its right or left, and above or below. It stays in view."""
        x, y = self.view.to_pixels(np.asarray(place, dtype=float)[None])[0]
        self.painter.setFont(self.theme.font(SMALL))
        size = self.painter.fontMetrics().size(0, text)
        width, height = size.width() + 8, size.height() + 2
        left = np.clip(x + 5 * side - width * (1 - side) / 2, 1, self.view.width - width - 1)
        top = np.clip(y - 5 * lift - height * (1 + lift) / 2, 1, self.view.height - height - 1)
        plate = QRectF(left, top, width, height)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.theme.paper, 0.8))
        self.painter.drawRoundedRect(plate, 3, 3)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


class Backdrop:
    """A layer that is painted once into an image, until its key, the view or the theme changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()

    def draw(self, sketch: Sketch, key: object, paint: Callable[[Sketch], None]) -> None:
        if sketch.vector:
            paint(sketch)
            return
        view, ratio = sketch.view, sketch.ratio
        if self._key != (key, view, ratio, sketch.theme):
            self._key = key, view, ratio, sketch.theme
            self._image = QImage(*sketch.device_size, QImage.Format.Format_ARGB32_Premultiplied)
            self._image.fill(Qt.GlobalColor.transparent)
            with QPainter(self._image) as painter:
                painter.scale(ratio, ratio)
                paint(Sketch(painter, view, ratio, vector=False))
        sketch.cover(self._image)


class Same:
    """Makes a key of an array: equal only to another `Same` of that very array."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._value is self._value


def _thinned(pixels: Floats) -> Floats:
    """Drop the vertices whose loss moves the line by no more than a small part of a pixel."""
    if len(pixels) < 12:
        return pixels
    moves = np.diff(pixels, axis=0)
    lengths = np.hypot(*moves.T)
    moving = np.flatnonzero(lengths > 1e-3)
    moves, lengths = moves[moving], lengths[moving]
    turns = abs((np.diff(np.arctan2(*moves.T)) + np.pi) % (2 * np.pi) - np.pi)
    # A chord strays from a curve by about its length times the angle turned, over 8.
    bends = np.sqrt(turns * (lengths[:-1] + lengths[1:]) / 2)
    kept = moving[1:][np.diff(np.cumsum(bends) // 0.8, prepend=0) > 0]
    return pixels.take(np.concatenate([[0], kept, [-1]]), axis=0)


def _dashes(pixels: Floats, length: float) -> Floats:
    """Segments (n, 4) along a path, with gaps between them."""
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(pixels, axis=0).T))])
    starts = np.arange(0, travelled[-1], max(2 * length, 6, travelled[-1] / 4000))
    ends = starts + max(length, 3) * 0.9
    return np.column_stack(
        [np.interp(at, travelled, pixels[:, axis]) for at in (starts, ends) for axis in (0, 1)]
    )
