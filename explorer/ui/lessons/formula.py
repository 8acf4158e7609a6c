r"""A step's formula. Of LaTeX it knows \frac, ^, _ and some symbols. The rest stays as typed."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.ui.style import theme
from explorer.ui.style.theme import LARGE
from explorer.ui.views.typeset import (
    Down,
    Formula,
    Over,
    Piece,
    Up,
    paint_formula,
    plain_text,
    width_of,
)
from explorer.ui.widgets.faults import reporting_faults

_NAMES = (
    "alpha beta gamma delta epsilon eta theta lambda mu pi sigma Delta "
    "sum prod nabla partial times cdot le leq ge geq approx leftarrow rightarrow infty top"
)
_SIGNS = "αβγδεηθλμπσΔΣΠ∇∂×·≤≤≥≥≈←→∞T"
_SYMBOLS = {f"\\{name}": sign for name, sign in zip(_NAMES.split(), _SIGNS, strict=True)}
_SYMBOLS |= {"-": "−", r"\log": "log", r"\ln": "ln", r"\exp": "exp", r"\left": "", r"\right": ""}
_RAISED = dict(zip("0123456789+−()inT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿᵀ", strict=True))
_LOWERED = dict(zip("0123456789+−ijk", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖ", strict=True))
_SMALLEST = 8


def parse_formula(line: str) -> Formula:
    if line.count("{") != line.count("}"):
        return [line]
    return _group(iter(re.findall(r"\\[A-Za-z]+|.", line)), inner=False)


def _group(tokens: Iterator[str], inner: bool = True) -> Formula:
    """Up to the closing brace. Neighbouring characters are joined, so that they are kerned."""
    pieces: list[Piece] = []
    for token in tokens:
        if token == "}" and inner:
            break
        for piece in _pieces(token, tokens):
            if isinstance(piece, str) and pieces and isinstance(before := pieces[-1], str):
                pieces[-1] = before + piece
            else:
                pieces.append(piece)
    return pieces


def _pieces(token: str, tokens: Iterator[str]) -> Formula:
    def argument() -> Formula:
        first = next(tokens, "")
        return _group(tokens) if first == "{" else [_SYMBOLS.get(first, first)]

    if token == r"\frac":
        return [Over(argument(), argument())]
    if token in ("^", "_"):
        return [(Up if token == "^" else Down)("".join(map(_flat, argument())))]
    return _group(tokens) if token == "{" else [_SYMBOLS.get(token, token)]


def _flat(piece: Piece) -> str:
    """A script within a script takes Unicode's own raised or lowered letters, where it has them."""
    if isinstance(piece, Up | Down):
        letters = _RAISED if isinstance(piece, Up) else _LOWERED
        if set(piece.text) <= letters.keys():
            return "".join(letters[letter] for letter in piece.text)
    return plain_text([piece])


def _height(line: Formula, size: int) -> int:
    return round(size * (3.1 if any(isinstance(piece, Over) for piece in line) else 1.6))


class FormulaLabel(QWidget):
    """Each line is centred, and set smaller if it would not fit."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Formula] = []
        self.type_size = LARGE
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        self.lines = [parse_formula(line.strip()) for line in text.strip().splitlines()]
        self.setAccessibleName("; ".join(map(plain_text, self.lines)))
        self.setVisible(bool(self.lines))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(1, sum(_height(line, self.type_size) for line in self.lines))

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        top = 0
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.current().ink))
            for line in self.lines:
                size, height = self.type_size, _height(line, self.type_size)
                while size > _SMALLEST and width_of(line, size) > self.width():
                    size -= 1
                left = max(0, (self.width() - width_of(line, size)) / 2)
                paint_formula(painter, line, left, top + height / 2, size)
                top += height
