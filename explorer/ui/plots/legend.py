"""The strip above a plot that says what its marks mean."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from explorer.training.frame import Frame
from explorer.ui.plots.markers import Marker, paint_marker
from explorer.ui.style import theme
from explorer.ui.style.theme import SMALL
from explorer.ui.widgets.faults import reporting_faults

_SHORTEST = 90


class Entry(NamedTuple):
    """Words, after a marker, or a line of that colour, or nothing."""

    text: str
    mark: Marker | str | None = None
    dashed: bool = False


def run_entries(frame: Frame) -> list[Entry]:
    """The key to the runs of a race."""
    titles = frame.titles if frame.rivals else []
    return [Entry(title, theme.current().series_colour(k)) for k, title in enumerate(titles)]


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()

    def rows_for(self, entries: Sequence[Entry]) -> int:
        """How many rows show every entry."""
        return 1 + max((row for _, row, _ in self._flow(entries, self._longest())), default=0)

    @reporting_faults
    def paint(self, painter: QPainter, *_: Any) -> None:
        look = theme.current()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(look.font(SMALL))
        metrics, line = QFontMetrics(look.font(SMALL)), look.px(18)
        rows = max(1, int(self.height() // line))
        # The longest entries give way first, down to a length that still says something.
        widest = max((metrics.horizontalAdvance(entry.text) for entry in self.entries), default=0)
        for longest in range(min(widest + 2, self._longest()), 0, -6):
            places = self._flow(self.entries, longest)
            if all(row < rows for _, row, _ in places) or longest <= look.px(_SHORTEST):
                break
        end = QPointF()
        for (_text, mark, dashed), (words, row, x) in zip(self.entries, places, strict=True):
            if row == rows:
                painter.drawText(end, " …")
                return
            y = (row + 0.5) * line
            if isinstance(mark, str):
                pen = QPen(QColor(mark), 2 * look.weight)
                if dashed:
                    pen.setDashPattern([1.5, 2])
                painter.setPen(pen)
                painter.drawLine(QLineF(x + 1, y, x + look.px(14), y))
            elif mark:
                paint_marker(painter, mark, x + look.px(6), y)
            start = QPointF(x + _indent(mark), y + look.px(4))
            painter.setPen(QColor(look.muted))
            painter.drawText(start, words)
            end = start + QPointF(metrics.horizontalAdvance(words), 0)

    def _longest(self) -> int:
        return max(int(self.width()) - theme.current().px(32), 1)

    def _flow(self, entries: Sequence[Entry], longest: int) -> list[tuple[str, int, float]]:
        """Each entry's words, cut to that many pixels, with its row and its place in that."""
        metrics = QFontMetrics(theme.current().font(SMALL))
        places, row, x = [], 0, 0.0
        for text, mark, _ in entries:
            words = metrics.elidedText(text, Qt.TextElideMode.ElideRight, longest)
            width = _indent(mark) + metrics.horizontalAdvance(words)
            if x and x + width + metrics.horizontalAdvance("…") > self.width():
                row, x = row + 1, 0.0
            places.append((words, row, x))
            x += width + theme.current().px(13)
        return places


def _indent(mark: Marker | str | None) -> int:
    return 0 if mark is None else theme.current().px(20 if isinstance(mark, str) else 16)
