"""The shapes that tell classes apart without colour."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from explorer.document.dataset import PointClass
from explorer.ui import theme

CIRCLE = 0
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


def marker_of(point_class: PointClass, size: float = 10, hollow: bool = False) -> Marker:
    look = theme.current()
    colour, size = look.colour_of(point_class), size * look.weight**0.6
    if hollow:
        return Marker(point_class.style, size * 0.9, look.paper, colour, max(1.0, size / 6.5))
    return Marker(point_class.style, size, colour, look.paper, min(1.0, size / 10))


def ring(size: float, colour: str, width: float = 1.3) -> Marker:
    weight = theme.current().weight ** 0.6
    return Marker(CIRCLE, size * weight, None, colour, width * weight)


def dot(colour: str, size: float = 9) -> Marker:
    look = theme.current()
    return Marker(CIRCLE, size * look.weight**0.6, colour, look.paper, 1.2)


def paint_marker(painter: QPainter, marker: Marker, x: float, y: float, scale: float = 1) -> None:
    pen = QPen(QColor(marker.edge), marker.edge_width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(QBrush(QColor(marker.fill)) if marker.fill else QBrush())
    painter.drawPath(_outline(marker.shape, marker.size * scale).translated(x, y))


@lru_cache(maxsize=512)
def sprite(marker: Marker, ratio: float) -> QPixmap:
    """The marker in the middle of a small pixmap, with `ratio` pixels to the unit."""
    side = 2 * math.ceil((0.76 * marker.size + marker.edge_width) * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        paint_marker(painter, marker, side / 2 / ratio, side / 2 / ratio)
    return pixmap


def _outline(shape: int, size: float) -> QPainterPath:
    path, index = QPainterPath(), shape % (len(_POLYGONS) + 1)
    if index == CIRCLE:
        path.addEllipse(QPointF(), size / 2, size / 2)
    else:
        path.addPolygon(QPolygonF([QPointF(size * x, size * y) for x, y in _corners(index - 1)]))
        path.closeSubpath()
    return path


@cache
def _corners(index: int) -> list[tuple[float, float]]:
    count, turn, radii = _POLYGONS[index]
    angles = [2 * math.pi * (turn + k / count) for k in range(count)]
    return [
        (radii[k % len(radii)] * math.sin(angle), -radii[k % len(radii)] * math.cos(angle))
        for k, angle in enumerate(angles)
    ]
