"""The hypothesis, with its numbers at the playhead."""

import math

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.model.notation import equation_parts
from explorer.ui import theme
from explorer.ui.controls import described
from explorer.ui.plots.markers import marker_of, paint_marker
from explorer.ui.state import State
from explorer.ui.theme import BODY, LARGE, SMALL

_LINES, _LINE, _MARGIN = 3, 17, 14


class Equation(QWidget):
    """Its height is fixed, so that the canvas stays still. What does not fit is counted."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        tip = "The hypothesis, in the data's own units. The Weights view lists every θ."
        described(self, "Hypothesis", tip)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        state.frame_changed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(200, theme.current().px(_LINE) * _LINES + 4)

    def lines(self, metrics: QFontMetrics, width: float, each: int) -> list[list[str]]:
        """For each row of θ that has room, at most `each` lines of text."""
        frame = self._state.frame
        if frame is None:
            return []
        names = [
            metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, int(width / 4))
            if len(name) > 4
            else name
            for name in frame.dataset.class_names
        ]
        # No summand is narrower than this, so there is no need to write out more of them.
        room = int(each * width / metrics.horizontalAdvance(" + 0 x₁")) + 1
        parts = equation_parts(frame.hypothesis, names, most=(2 * _LINES, room))
        terms = frame.hypothesis.theta.shape[1]
        return [_wrapped(*part, terms, metrics, width, each) for part in parts]

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, look = self._state.frame, theme.current()
        if frame is None:
            return
        rows, terms = frame.hypothesis.theta.shape
        columns = 1 if rows <= _LINES else 2
        indent, line = look.px(18), look.px(_LINE)
        width = (self.width() - 2 * _MARGIN) / columns
        font = look.font(SMALL if columns > 1 else LARGE if rows == 1 and terms <= 3 else BODY)
        room = width - indent - look.px(8) * (columns > 1)
        blocks = self.lines(QFontMetrics(font), room, max(1, _LINES // rows))
        if rows > len(blocks):
            blocks[-1] = [f"and {rows - len(blocks) + 1} more classes, in the Weights view"]
        height = math.ceil(sum(map(len, blocks)) / columns)
        top = (self.height() - height * line) / 2 + line / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            drop = painter.fontMetrics().capHeight() / 2
            for index, block in enumerate(blocks):
                x = _MARGIN + width * (index // height)
                y = top + line * (index % height)
                if rows == len(blocks) or index < len(blocks) - 1:
                    point_class = frame.dataset.classes[frame.hypothesis.row_classes[index]]
                    paint_marker(painter, marker_of(point_class, 9), x + indent / 3, y)
                painter.setPen(QColor(look.ink))
                for number, text in enumerate(block):
                    painter.drawText(QPointF(x + indent, y + number * line + drop), text)


def _wrapped(
    opening: str,
    pieces: list[str],
    closing: str,
    total: int,
    metrics: QFontMetrics,
    width: float,
    most: int,
) -> list[str]:
    lines, used = [opening + pieces[0]], metrics.horizontalAdvance(opening + pieces[0])
    reserve = metrics.horizontalAdvance(f" + 00 more{closing}")
    for index, piece in enumerate(pieces[1:], 1):
        needed, left = metrics.horizontalAdvance(" " + piece), total - index
        last_line = len(lines) == most
        if used + needed + (reserve if last_line and left > 1 else 6) <= width:
            lines[-1], used = f"{lines[-1]} {piece}", used + needed
        elif last_line:
            lines[-1] += f" + {left} more"
            break
        else:
            lines.append(piece)
            used = needed
    lines[-1] += closing
    return lines
