"""A scrolling page of headings, notes, formulas and tables, cheap enough to rewrite each frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QSizePolicy

from explorer.model.arrays import Floats
from explorer.model.numerals import number
from explorer.ui.style import theme
from explorer.ui.style.theme import BODY, SMALL
from explorer.ui.views import typeset
from explorer.ui.views.typeset import Formula, Over, font_of, metrics_of, text_width
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.faults import reporting_faults

_Align = Qt.AlignmentFlag
_WRAP = Qt.TextFlag.TextWordWrap.value | _Align.AlignVCenter.value
_GAP = 8


@dataclass(frozen=True)
class Words:
    """A paragraph, or with `heading` one bold line. `colour` overrides the usual one."""

    text: str
    heading: bool = False
    colour: str | None = None

    def size(self, room: int) -> tuple[float, float]:
        look = theme.current()
        if self.heading:
            return 0, look.px(24)
        return 0, _paragraph_height(self.text, look.px(SMALL), room) + look.px(6)

    def paint(self, painter: QPainter, box: QRectF, _: QRectF) -> None:
        look = theme.current()
        painter.setPen(QColor(self.colour or (look.ink if self.heading else look.muted)))
        painter.setFont(font_of(look.px(BODY if self.heading else SMALL), self.heading))
        if self.heading:
            text = painter.fontMetrics().elidedText(
                self.text, Qt.TextElideMode.ElideRight, int(box.width())
            )
            painter.drawText(box.adjusted(0, 0, 0, -2), _Align.AlignBottom, text)
        else:
            painter.drawText(box, _WRAP, self.text)

    def plain(self) -> str:
        return self.text


@dataclass(frozen=True)
class Maths:
    formula: Formula

    def size(self, room: int) -> tuple[float, float]:
        look, tall = theme.current(), any(isinstance(piece, Over) for piece in self.formula)
        return typeset.width_of(self.formula, look.px(BODY)), look.px(40 if tall else 20)

    def paint(self, painter: QPainter, box: QRectF, _: QRectF) -> None:
        look = theme.current()
        painter.setPen(QColor(look.ink))
        typeset.paint_formula(painter, self.formula, box.left(), box.center().y(), look.px(BODY))

    def plain(self) -> str:
        return typeset.plain_text(self.formula)


@dataclass(frozen=True)
class Grid:
    """A table. Its first row is the header, and its first column is aligned to the left.

    `colours` are for the first column. With `diagonal`, the cells that lie on it are tinted.
    """

    rows: Sequence[Sequence[str]]
    colours: Sequence[str] = ()
    diagonal: bool = False

    def size(self, room: int) -> tuple[float, float]:
        return sum(self._widths()), _row_height() * len(self.rows) + 4

    def paint(self, painter: QPainter, box: QRectF, visible: QRectF) -> None:
        look, height, widths = theme.current(), _row_height(), self._widths()
        # Spare room is shared evenly where that fits, so that columns stay put as digits change.
        even = (box.width() - widths[0]) / (len(widths) - 1)
        spare = max(0.0, box.width() - sum(widths)) / (len(widths) - 1)
        widths[1:] = [even if even >= max(widths[1:]) else width + spare for width in widths[1:]]
        painter.setFont(font_of(look.px(SMALL)))
        painter.fillRect(
            QRectF(box.left(), box.top() + height, sum(widths), 1), QColor(look.border)
        )
        for r, cells in enumerate(self.rows):
            x, y = box.left(), box.top() + r * height + 2 * bool(r)
            if y + height < visible.top() or y > visible.bottom():
                continue
            painter.setPen(QColor(look.ink if r else look.muted))
            if 0 < r <= len(self.colours):
                painter.fillRect(
                    QRectF(x, y + height / 2 - 1.5, look.px(10), 3), QColor(self.colours[r - 1])
                )
            for c, (cell, width) in enumerate(zip(cells, widths, strict=False)):
                place = QRectF(x + self._indent() * (c == 0), y, width, height)
                if self.diagonal and r == c > 0:
                    painter.fillRect(place, QColor(look.accent_soft))
                side = _Align.AlignHCenter if self.diagonal else _Align.AlignRight
                painter.drawText(
                    place, (side if c else _Align.AlignLeft) | _Align.AlignVCenter, cell
                )
                x += width

    def plain(self) -> str:
        return "\n".join("\t".join(cells) for cells in self.rows)

    def _indent(self) -> int:
        return theme.current().px(15) if self.colours else 0

    def _widths(self) -> list[float]:
        size = theme.current().px(SMALL)
        widths = [
            max(text_width(cell, size) for cell in (cells[0], *sorted(cells[1:], key=len)[-2:]))
            + _GAP
            for cells in zip(*self.rows, strict=True)
        ]
        widths[0] += self._indent() - _GAP / 2
        return widths


Block = Words | Maths | Grid


def grid_of(columns: Mapping[str, Sequence[str]]) -> Grid:
    return Grid([list(columns), *zip(*columns.values(), strict=True)])


def figures(values: Floats, digits: int) -> list[str]:
    return [number(value, digits) for value in values.tolist()]


class Page(QAbstractScrollArea):
    def __init__(self, name: str) -> None:
        super().__init__()
        described(self, name, name)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.blocks: Sequence[Block] = ()
        self._heights: list[float] = []
        self._exported, self._zoom = False, 1.0
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(18)

    def prepare_export(self) -> None:
        """A picture cannot be scrolled, so from now on the page shrinks until it is whole."""
        self._exported = True
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self.blocks, room, self._zoom = blocks, self.viewport().size(), 1.0
        width, height = self._measure()
        while self._exported and (width > self.room() + 10 or height > max(self.height(), 40)):
            self._zoom *= 0.95
            width, height = self._measure()
        self.horizontalScrollBar().setRange(0, max(0, round(width) - room.width()))
        self.verticalScrollBar().setRange(0, max(0, round(height) - room.height()))
        self.horizontalScrollBar().setPageStep(room.width())
        self.verticalScrollBar().setPageStep(room.height())
        self.setAccessibleDescription(self.text())
        self.viewport().update()

    def text(self) -> str:
        return "\n".join(block.plain() for block in self.blocks)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_blocks(self.blocks)

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        visible = QRectF(0, 0, self.width() / self._zoom, self.height() / self._zoom)
        width = self.room() / self._zoom
        x, y = -self.horizontalScrollBar().value(), -float(self.verticalScrollBar().value())
        with QPainter(self.viewport()) as painter:
            painter.scale(self._zoom, self._zoom)
            for block, height in zip(self.blocks, self._heights, strict=True):
                if y + height > 0 and y < visible.bottom():
                    left = 0 if isinstance(block, Words) else x
                    block.paint(painter, QRectF(left + 2, y, width, height), visible)
                y += height

    def _measure(self) -> tuple[float, float]:
        """The width and the height that the blocks take on the screen."""
        sizes = [block.size(int(self.room() / self._zoom)) for block in self.blocks]
        self._heights = [height for _, height in sizes]
        widest = max((width for width, _ in sizes), default=0)
        return self._zoom * widest, self._zoom * sum(self._heights)

    def room(self) -> int:
        """Always less a scroll bar, so that one appearing does not wrap the text anew."""
        return max(40, self.width() - 14)


def _row_height() -> int:
    return theme.current().px(17)


@lru_cache(maxsize=256)
def _paragraph_height(text: str, size: int, width: int) -> float:
    return metrics_of(size).boundingRect(QRectF(0, 0, width, 1e4), _WRAP, text).height()
