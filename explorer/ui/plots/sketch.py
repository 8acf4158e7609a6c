"""Drawing in the data's units, quickly on a screen and as true shapes in an SVG."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from explorer.model.arrays import Floats, Mask
from explorer.ui import theme
from explorer.ui.plots.markers import Marker, paint_marker, sprite
from explorer.ui.plots.polylines import cut_to, dashes, thinned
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
        lines = [line for line in lines if len(line) > 1]
        if not lines:
            return
        pixels, joined = self._outline(lines)
        if self.vector:
            pixels, joined = cut_to(self.view, pixels, joined)
        if self.vector or (not dashed and len(pixels) <= _SHORT_PATH):
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            if dashed:
                pen.setDashPattern([3, 3])
            self.painter.strokePath(_path(pixels, joined), pen)
            return
        # Separate segments are painted many times as fast as one long, antialiased path.
        pieces = np.hstack([pixels[:-1], pixels[1:]])[joined[:-1]]
        if dashed:
            pieces = dashes(pieces, max(3 * pen.widthF(), 3))
        segments = PrimitiveArray(QLineF, 4)
        segments.resize(len(pieces))
        if len(pieces):
            segments.ndarray()[:] = pieces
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
                if -1 <= x <= self.view.width + 1 and -1 <= y <= self.view.height + 1:
                    paint_marker(self.painter, marker, x, y, scale)
            return
        pixmap = sprite(marker, self.ratio)
        if len(pixels) == 1 and scales is None:
            side = pixmap.width() / self.ratio
            x, y = (round(at * self.ratio) / self.ratio - side / 2 for at in pixels[0].tolist())
            self.painter.drawPixmap(QRectF(x, y, side, side), pixmap, QRectF(pixmap.rect()))
            return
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

    def image(self, image: QImage, bounds: Bounds) -> None:
        left, right, bottom, top = bounds
        (x0, y0), (x1, y1) = self.view.to_pixels(np.array([[left, top], [right, bottom]]))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(QRectF(x0, y0, x1 - x0, y1 - y0), image)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def cover(self, image: QImage) -> None:
        """An image of the view's `device_size`, pixel for pixel."""
        size = image.size().toSizeF() / self.ratio
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.painter.drawImage(QRectF(QPointF(), size), image)

    def fill(self, outlines: Sequence[Floats], colour: Colour, hatched: bool = False) -> None:
        """The region inside closed outlines; one inside another is a hole."""
        if outlines:
            path = _path(*self._outline(outlines))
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

    def _outline(self, lines: Sequence[Floats]) -> tuple[Floats, Mask]:
        """The lines' vertices in pixels, and which of them are joined to the next."""
        pixels = self.view.to_pixels(np.concatenate(lines))
        joined = np.ones(len(pixels), dtype=bool)
        joined[np.cumsum([len(line) for line in lines]) - 1] = False
        return thinned(pixels, joined) if len(pixels) > 12 else (pixels, joined)


def _path(pixels: Floats, joined: Mask) -> QPainterPath:
    path = QPainterPath()
    start = 0
    for end in (np.flatnonzero(~joined) + 1).tolist():
        polygon = pg.functions.create_qpolygonf(end - start)
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels[start:end]
        path.addPolygon(polygon)
        start = end
    return path
