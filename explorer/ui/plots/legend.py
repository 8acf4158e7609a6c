"""The strip above a plot that says what its marks mean."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from explorer.ui import theme
from explorer.ui.plots.markers import Marker, paint_marker
from explorer.ui.theme import SMALL


class Entry(NamedTuple):
    """Words, after a marker, or a line of that colour, or nothing."""

    text: str
    mark: Marker | str | None = None
    dashed: bool = False


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        look = theme.current()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(look.font(SMALL))
        metrics, line = QFontMetrics(look.font(SMALL)), look.px(18)
        rows = max(1, int(self.height() // line))
        x, y = 0.0, line / 2
        # The longest entries give way first, down to a length that still says something.
        widths = sorted(metrics.horizontalAdvance(entry.text) + 2 for entry in self.entries)
        room = rows * self.width() - look.px(36) * len(widths)
        shares = ((room - sum(widths[:k])) / (len(widths) - k) for k in range(len(widths)))
        longest = int(max(look.px(150), *shares)) if widths else 0
        for text, mark, dashed in self.entries:
            words = metrics.elidedText(text, Qt.TextElideMode.ElideRight, longest)
            indent = 0 if mark is None else look.px(20 if isinstance(mark, str) else 16)
            if x + indent + metrics.horizontalAdvance(words + "…") > self.width():
                if y + line > rows * line:
                    painter.drawText(QPointF(x - look.px(8), y + look.px(4)), "…")
                    return
                x, y = 0.0, y + line
            if isinstance(mark, str):
                pen = QPen(QColor(mark), 2 * look.weight)
                if dashed:
                    pen.setDashPattern([1.5, 2])
                painter.setPen(pen)
                painter.drawLine(QLineF(x + 1, y, x + look.px(14), y))
            elif mark:
                paint_marker(painter, mark, x + look.px(6), y)
            painter.setPen(QColor(look.muted))
            painter.drawText(QPointF(x + indent, y + look.px(4)), words)
            x += indent + metrics.horizontalAdvance(words) + look.px(13)
