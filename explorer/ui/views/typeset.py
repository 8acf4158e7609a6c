"""Formulas with fractions, powers and subscripts, quick enough to be set on every frame."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QFontMetricsF, QPainter

from explorer.ui.style import theme


class Over(NamedTuple):
    top: "Formula"
    bottom: "Formula"


class Up(NamedTuple):
    text: str


class Down(NamedTuple):
    text: str


Piece = str | Over | Up | Down
Formula = Sequence[Piece]

_SCRIPT = 0.82

font_of = lru_cache(maxsize=32)(theme.font_of)


@lru_cache(maxsize=32)
def metrics_of(size: int) -> QFontMetricsF:
    return QFontMetricsF(font_of(size))


@lru_cache(maxsize=4096)
def text_width(text: str, size: int) -> float:
    return metrics_of(size).horizontalAdvance(text)


def width_of(formula: Formula, size: int) -> float:
    total = 0.0
    for piece in formula:
        if isinstance(piece, Over):
            total += max(width_of(piece.top, size), width_of(piece.bottom, size)) + size / 2
        elif isinstance(piece, str):
            total += text_width(piece, size)
        else:
            total += text_width(piece.text, round(size * _SCRIPT))
    return total


def paint_formula(painter: QPainter, formula: Formula, x: float, middle: float, size: int) -> None:
    baseline = middle + 0.36 * size
    for piece in formula:
        width = width_of([piece], size)
        if isinstance(piece, Over):
            for part, shift in ((piece.top, -0.72), (piece.bottom, 0.9)):
                left = x + (width - width_of(part, size)) / 2
                paint_formula(painter, part, left, middle + shift * size, size)
            painter.drawLine(QLineF(x + 1, round(middle) + 0.5, x + width - 1, round(middle) + 0.5))
        elif isinstance(piece, str):
            painter.setFont(font_of(size))
            painter.drawText(QPointF(x, baseline), piece)
        else:
            painter.setFont(font_of(round(size * _SCRIPT)))
            lift = 0.4 if isinstance(piece, Up) else -0.22
            painter.drawText(QPointF(x, baseline - lift * size), piece.text)
        x += width


def plain_text(formula: Formula) -> str:
    """The formula for a screen reader."""
    words = []
    for piece in formula:
        if isinstance(piece, Over):
            words.append(f"({plain_text(piece.top)}) / ({plain_text(piece.bottom)})")
        elif isinstance(piece, str):
            words.append(piece)
        else:
            words.append(f"^({piece.text})" if isinstance(piece, Up) else f"_{piece.text}")
    return "".join(words)
