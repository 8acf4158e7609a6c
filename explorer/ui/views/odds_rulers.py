"""One point on three rulers, log-odds, odds and probability, and its hops along each."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.geometry.ticks import linear_ticks
from explorer.model.analysis.odds import exp_text
from explorer.model.arrays import Floats
from explorer.model.losses import sigmoid
from explorer.model.numerals import number
from explorer.ui.plots.markers import Marker, dot, paint_marker, ring
from explorer.ui.style import theme
from explorer.ui.style.theme import BODY, SMALL, faded, mixed
from explorer.ui.widgets.faults import reporting_faults

_Align = Qt.AlignmentFlag
_FAR = 300.0


@dataclass(frozen=True)
class Hops:
    """
    exact    the log-odds at the point and after the change, at a whole step
    drawn    those two in the picture on show, and `others` after other changes
    chained  the `others` are the same change again and again
    colours  of the side that the odds are against, and of the side that they are for
    """

    exact: tuple[float, float]
    drawn: Floats
    others: Floats
    chained: bool
    marker: Marker
    colours: tuple[str, str]


class _Ruler(NamedTuple):
    """`places` are the two ends of the hop, then the others. At `even`, h is ½."""

    title: str
    values: str
    change: str
    span: tuple[float, float]
    even: float
    places: Floats


def _signed(change: float) -> str:
    return f"{'−' if change < 0 else '+'} {number(abs(change), 4)}"


def _chance(h: float) -> str:
    """With digits enough to tell it from 0 and from 1."""
    return number(h, 4) if h < 0.999 else f"{h:.7f}"


def _rulers(hops: Hops) -> list[_Ruler]:
    z, then = hops.exact
    h, later = sigmoid(np.array(hops.exact))
    # Near 1 the digits of a change are in 1 − h.
    gain = later - h if z < 0 else -np.diff(sigmoid(-np.array(hops.exact))).item()
    places = np.concatenate([hops.drawn, hops.others]).clip(-_FAR, _FAR)
    reach, top = max(4.0, 1.3 * abs(places[:2]).max()), 1.8 * np.exp(places[:2].max())
    return [
        _Ruler(
            "Log-odds z",
            f"{number(z, 4)} → {number(then, 4)}",
            _signed(then - z),
            (-reach, reach),
            0.0,
            places,
        ),
        _Ruler(
            "Odds = eᶻ",
            f"{exp_text(z)} → {exp_text(then)}",
            f"× {exp_text(then - z)}",
            (0.0, top),
            1.0,
            np.exp(places),
        ),
        _Ruler(
            "P = odds / (1 + odds)",
            f"{_chance(h)} → {_chance(later)}",
            _signed(gain),
            (0.0, 1.0),
            0.5,
            sigmoid(places),
        ),
    ]


class Rulers(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.hops: Hops | None = None
        self.setAccessibleName("Log-odds, odds and probability")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_hops(self, hops: Hops | None) -> None:
        self.hops = hops
        self.setAccessibleDescription(self.text())
        self.update()

    def text(self) -> str:
        rulers = _rulers(self.hops) if self.hops else []
        return "\n".join(f"{each.title}: {each.values}, {each.change}" for each in rulers)

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hops is None:
            return
        height = self.height() / 3
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for k, ruler in enumerate(_rulers(self.hops)):
                _paint(painter, QRectF(0, k * height, self.width(), height), ruler, self.hops)


def _paint(painter: QPainter, box: QRectF, ruler: _Ruler, hops: Hops) -> None:
    look, (low, high) = theme.current(), ruler.span
    line = look.px(16)
    left, right = box.left() + look.px(12), box.right() - look.px(12)
    # The title, the hop and the ruler stay together in the middle of a tall box.
    rise = min(max(box.height() - 3.9 * line, 4), look.px(44))
    roomy = box.height() > 3.7 * line
    top = box.top() + max(box.height() - 3.9 * line - rise, 0) / 2
    y = min(top + 2.3 * line + rise, box.bottom() - look.px(7))

    def x_of(value: float) -> float:
        return left + (right - left) * min(max((value - low) / (high - low), -1), 2)

    def write(x: float, above: float, text: str) -> None:
        width = painter.fontMetrics().horizontalAdvance(text) + 2
        start = max(box.left(), min(x - width / 2, box.right() - width))
        painter.drawText(QRectF(start, above, width, line), _Align.AlignCenter, text)

    heading = QRectF(box.left() + 2, top, box.width() - 4, line)
    painter.setPen(QColor(look.ink))
    painter.setFont(look.font(BODY))
    painter.drawText(heading, _Align.AlignRight | _Align.AlignVCenter, ruler.values)
    room = int(heading.width()) - painter.fontMetrics().horizontalAdvance(ruler.values) - 8
    painter.setFont(look.font(BODY, bold=True))
    title = painter.fontMetrics().elidedText(ruler.title, Qt.TextElideMode.ElideRight, room)
    painter.drawText(heading, _Align.AlignVCenter, title)

    even, thick = min(x_of(ruler.even), right), 3 * look.weight
    for start, end, colour in ((left, even, hops.colours[0]), (even, right, hops.colours[1])):
        track = QRectF(start, y - thick, end - start, 2 * thick)
        painter.fillRect(track, QColor(mixed(look.paper, colour, 0.4)))
    painter.setFont(look.font(SMALL))
    painter.setPen(QColor(look.muted))
    ticks = linear_ticks(low, high, box.width() / look.px(52 if 1e-2 < high < 1e5 else 80))
    for value, text in zip(ticks.values, ticks.labels, strict=True) if roomy else ():
        painter.drawLine(QLineF(x_of(value), y + thick, x_of(value), y + thick + 3))
        write(x_of(value), y + thick + 3, text)

    start, end, *others = map(x_of, ruler.places)
    faint = QPen(faded(look.muted, 0.55), look.weight)
    highest = _height(start, end, rise)
    for a, b in pairwise(others if hops.chained else ()):
        if left <= min(a, b) and max(a, b) <= right:
            painter.strokePath(_arc(a, b, y - thick, rise), faint)
            if abs(a + b - start - end) < abs(a - b) + look.px(120):  # it is under the words
                highest = max(highest, _height(a, b, rise))
    for x in others:
        if left <= x <= right:
            paint_marker(painter, dot(look.muted, 6), x, y)
    arc = _arc(start, end, y - thick, rise)
    painter.strokePath(arc, QPen(QColor(look.accent), 2 * look.weight))
    painter.setPen(QColor(look.accent))
    painter.setFont(look.font(BODY, bold=True))
    write((start + end) / 2, y - thick - highest - line, ruler.change)
    paint_marker(painter, moved_mark(), end, y)
    paint_marker(painter, hops.marker, start, y)


def moved_mark() -> Marker:
    """Where the change takes the point."""
    look = theme.current()
    return ring(9, look.accent, 2)._replace(fill=look.paper)


def _height(start: float, end: float, highest: float) -> float:
    return min(highest, 6 + abs(end - start) / 2)


def _arc(start: float, end: float, y: float, highest: float) -> QPainterPath:
    path, height = QPainterPath(QPointF(start, y)), _height(start, end, highest)
    path.cubicTo(start, y - height * 4 / 3, end, y - height * 4 / 3, end, y)
    return path
