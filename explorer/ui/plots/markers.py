"""The shapes that tell classes apart without colour, and the marks that each mean one thing."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from explorer.document.dataset import Dataset, PointClass
from explorer.model.arrays import Integers, Mask
from explorer.ui.style import theme

CIRCLE, SQUARE = 0, 2
# No class has these shapes. A wedge and an arc span a `share` of the circle, clockwise from a
# `turn` past its top.
WEDGE, ARC, CORNERS, PLUS, CROSS = range(-5, 0)
# Corners, the turn of the first, and the radii that they take in turn. Areas are about equal.
_POLYGONS = (
    (3, 0.0, (0.7,)),
    (4, 0.125, (0.62,)),
    (4, 0.0, (0.66,)),
    (3, 0.5, (0.7,)),
    (10, 0.0, (0.74, 0.36)),
    (8, 0.125, (0.76, 0.32)),
)


class Marker(NamedTuple):
    """`fill` None leaves the middle clear. Sizes are in pixels."""

    shape: int
    size: float
    fill: str | None
    edge: str
    edge_width: float = 1.0
    share: float = 1.0
    turn: float = 0.0


def marker_of(point_class: PointClass, size: float = 10, hollow: bool = False) -> Marker:
    look = theme.current()
    colour, size = look.colour_of(point_class), size * look.weight**0.6
    if hollow:
        return Marker(point_class.style, size * 0.9, look.paper, colour, max(1.0, size / 6.5))
    return Marker(point_class.style, size, colour, look.paper, min(1.0, size / 10))


def point_markers(
    data: Dataset, rows: Integers, held_out: Mask, size: float
) -> tuple[list[Marker], Integers]:
    """Markers, and which of them each of those points has. Their areas follow any counts."""
    choices = 2 * data.labels[rows].astype(np.intp) + held_out[rows]
    sizes = [size]
    if data.counts is not None:
        sizes = [size * share / 4 for share in range(3, 10)]
        shares = np.rint(9 * np.sqrt(data.counts[rows] / data.counts[rows].max(initial=1)))
        choices += 2 * len(data.classes) * (shares.astype(np.intp) - 3).clip(0)
    markers = [
        marker_of(c, each, out) for each in sizes for c in data.classes for out in (False, True)
    ]
    return markers, choices


def ring(size: float, colour: str, width: float = 1.3) -> Marker:
    weight = theme.current().weight ** 0.6
    return Marker(CIRCLE, size * weight, None, colour, width * weight)


def dot(colour: str, size: float = 9) -> Marker:
    look = theme.current()
    return Marker(CIRCLE, size * look.weight**0.6, colour, look.paper, 1.2)


def hover_mark(size: float) -> Marker:
    """A glow, to go under a point of that size."""
    look = theme.current()
    glow = theme.faded(look.accent, 0.35).name(QColor.NameFormat.HexArgb)
    return Marker(CIRCLE, (size + 16) * look.weight**0.6, glow, glow, 0)


def selection_mark(size: float) -> Marker:
    return ring(size + 10, theme.current().accent, 2)._replace(shape=CORNERS)


def added_mark(size: float) -> Marker:
    """A plus whose arms stick out from under a point of that size."""
    return ring(size + 9, theme.current().ink, 1.4)._replace(shape=PLUS)


@lru_cache(maxsize=512)
def fainter(marker: Marker, opacity: float) -> Marker:
    def thinned(colour: str) -> str:
        return theme.faded(colour, opacity).name(QColor.NameFormat.HexArgb)

    if opacity == 1:
        return marker
    return marker._replace(fill=marker.fill and thinned(marker.fill), edge=thinned(marker.edge))


def pen_of(marker: Marker) -> QPen:
    pen = QPen(QColor(marker.edge), marker.edge_width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def brush_of(marker: Marker) -> QBrush:
    return QBrush(QColor(marker.fill)) if marker.fill else QBrush()


def paint_marker(painter: QPainter, marker: Marker, x: float, y: float) -> None:
    """For a key or an icon. In a plot, markers are scatter items."""
    pen, brush, path = _parts(marker)
    painter.setPen(pen)
    painter.setBrush(brush)
    painter.drawPath(path.translated(x, y))


@lru_cache(maxsize=512)
def _parts(marker: Marker) -> tuple[QPen, QBrush, QPainterPath]:
    return pen_of(marker), brush_of(marker), outline(marker)


@lru_cache(maxsize=64)
def sprites(markers: tuple[Marker, ...], ratio: float) -> QPixmap:
    """The markers side by side, each in the middle of a square, with `ratio` pixels to the unit."""
    side = 2 * math.ceil(max(0.76 * each.size + each.edge_width for each in markers) * ratio)
    pixmap = QPixmap(side * len(markers), side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for k, marker in enumerate(markers):
            paint_marker(painter, marker, (k + 0.5) * side / ratio, side / 2 / ratio)
    return pixmap


def outline(marker: Marker) -> QPainterPath:
    """Its shape in pixels, round the origin."""
    path, shape, radius = QPainterPath(), marker.shape, marker.size / 2
    square = QRectF(-radius, -radius, marker.size, marker.size)
    index = shape % (len(_POLYGONS) + 1)
    if shape in (WEDGE, ARC):
        start = 90 - 360 * marker.turn
        if shape == ARC or marker.share == 1:
            path.arcMoveTo(square, start)
        path.arcTo(square, start, -360 * marker.share)
        if shape == WEDGE:
            path.closeSubpath()
    elif shape < 0:
        for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1)):
            strokes: dict[int, list[tuple[float, float]]] = {
                CORNERS: [(x, 0.4 * y), (x, y), (0.4 * x, y)],
                PLUS: [(0, 0), ((x + y) / 2, (y - x) / 2)],
                CROSS: [(0, 0), (x, y)],
            }
            path.addPolygon(_polygon(strokes[shape], radius))
    elif index == CIRCLE:
        path.addEllipse(square)
    else:
        count, turn, radii = _POLYGONS[index - 1]
        angles, reach = 2 * np.pi * (turn + np.arange(count) / count), np.resize(radii, count)
        corners = zip(reach * np.sin(angles), -reach * np.cos(angles), strict=True)
        path.addPolygon(_polygon(corners, marker.size))
        path.closeSubpath()
    return path


def _polygon(corners: Iterable[tuple[float, float]], size: float) -> QPolygonF:
    return QPolygonF([QPointF(size * x, size * y) for x, y in corners])
