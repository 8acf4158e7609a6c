"""The hypothesis, with its numbers at the playhead."""

import math
from itertools import accumulate

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.model.notation import equation_parts, variable_key
from explorer.ui.plots.markers import marker_of, paint_marker
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import BODY, LARGE, SMALL
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.faults import reporting_faults

_LINES, _LINE, _MARGIN = 3, 17, 14
_TIP = "The hypothesis, in the data's own units. The Weights view lists every θ."


class Equation(QWidget):
    """Under the canvas its height is fixed, so that the canvas stays still.

    What does not fit is counted. A last line may give the `key` to the variables.
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.key: list[str] = []
        described(self, "Hypothesis", _TIP)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._lines, self._narrow, self._brief = _LINES, False, False
        state.frame_changed.connect(self.update)
        state.document_changed.connect(self._follow_document)

    def set_shape(self, narrow: bool, brief: bool) -> None:
        """It is `narrow` in the side column, and `brief` where it will stay one short line."""
        self._narrow, self._brief = narrow, brief
        self._count_lines()
        self.updateGeometry()

    def height_at(self, width: int) -> int:
        return self._line_height() * (self._lines_at(width) + len(self._key_lines(width))) + 4

    def sizeHint(self) -> QSize:
        return QSize(200, self.height_at(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._count_lines()
        self.updateGeometry()

    def _follow_document(self) -> None:
        if (key := variable_key(self._state.document.dataset.coding)) != self.key:
            self.key = key
            described(self, "Hypothesis", "\n".join([_TIP, *key[:30]]))
            self.updateGeometry()
        self._count_lines()

    def _count_lines(self) -> None:
        if (lines := self._lines_at(self.width())) != self._lines:
            self._lines = lines
            self.updateGeometry()

    def _lines_at(self, width: int) -> int:
        if not self._narrow:
            return 1 if self._brief else _LINES
        settings, data = self._state.document.settings, self._state.document.dataset
        if settings.classifier.two_sided:
            return 2 if settings.degree == 1 and settings.scaling else _LINES
        roomy = width > theme.current().px(260)
        return min(max(len(data.present), 2), 4) if roomy else 2 * _LINES

    def _key_lines(self, width: int) -> list[str]:
        """In the side column, a key that is too long for one line takes up to three."""
        look, gap = theme.current(), "     "
        whole = gap.join(self.key[:20])
        needed = QFontMetrics(look.font(SMALL)).horizontalAdvance(whole)
        if self._narrow and needed > width - 2 * _MARGIN - look.px(14):
            return [line for line in (*self.key[:2], gap.join(self.key[2:20])) if line]
        return [whole] if whole else []

    def _line_height(self) -> int:
        return theme.current().px(_LINE - 3 * self._narrow)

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
        zeros, most = not frame.problem.settings.l1, (self._lines * (2 - self._narrow), room)
        parts = equation_parts(frame.hypothesis, names, most=most, zeros=zeros)
        terms = 1 + ((frame.hypothesis.weights[:, 1:] != 0) | zeros).sum(axis=1)
        return [_wrapped(*part, terms[k], metrics, width, each) for k, part in enumerate(parts)]

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        frame, look = self._state.frame, theme.current()
        if frame is None:
            return
        rows, terms = frame.hypothesis.theta.shape
        columns = 1 if rows <= self._lines or self._narrow else 2
        indent, line = look.px(14 if self._narrow else 18), self._line_height()
        width = (self.width() - 2 * _MARGIN) / columns
        size = LARGE if rows == 1 and terms <= 3 else BODY
        font = look.font(SMALL if columns > 1 or self._narrow else size)
        room = width - indent - look.px(8) * (columns > 1)
        blocks = self.lines(QFontMetrics(font), room, max(1, self._lines // rows))
        if rows > len(blocks):
            blocks[-1] = [f"and {rows - len(blocks) + 1} more, in the Weights view"]
        height = math.ceil(sum(map(len, blocks)) / columns)
        key = self._key_lines(self.width())
        top = (self.height() - (height + len(key)) * line) / 2 + line / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            drop = painter.fontMetrics().capHeight() / 2
            starts = accumulate(map(len, blocks), initial=0)
            for index, (block, start) in enumerate(zip(blocks, starts, strict=False)):
                x = _MARGIN + width * (start // height)
                y = top + line * (start % height)
                if rows == len(blocks) or index < len(blocks) - 1:
                    point_class = frame.dataset.classes[frame.hypothesis.row_classes[index]]
                    paint_marker(painter, marker_of(point_class, 9), x + indent / 3, y)
                painter.setPen(QColor(look.ink))
                for number, text in enumerate(block):
                    painter.drawText(QPointF(x + indent, y + number * line + drop), text)
            for number, text in enumerate(key, height):
                painter.setFont(look.font(SMALL))
                painter.setPen(QColor(look.muted))
                room = self.width() - 2 * _MARGIN - indent
                text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
                painter.drawText(QPointF(_MARGIN + indent, top + number * line + drop), text)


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
