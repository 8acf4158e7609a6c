"""A control for one value of a predictor: a number or a date to type, or a level to choose."""

import math
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.model.limits import MAX_MAGNITUDE, Refusal
from explorer.model.notation import date_text, value_named
from explorer.model.numerals import short
from explorer.model.predictors import Predictor
from explorer.ui.style import theme
from explorer.ui.widgets.fields import Choice, NumberField, parse_number
from explorer.ui.widgets.layout import holding


def parse_value(predictor: Predictor, text: str) -> float:
    """A level may be typed in any letter case, if that leaves no doubt."""
    if not (predictor.levels or predictor.date):
        return parse_number(text)
    alike = [name for name in predictor.levels if name.casefold() == text.casefold()]
    value = value_named(predictor, alike[0] if len(alike) == 1 else text)
    if predictor.levels and math.isnan(value):
        levels = short(", ".join(predictor.levels), 80)
        raise Refusal(f"“{text}” is not a level of {predictor.name}. It has {levels}.")
    if predictor.date and (math.isnan(value) or "-" not in text[4:5]):
        raise Refusal(f"“{text}” is not a date, such as 2024-12-31.")
    return value


class ValueField(QWidget):
    refused = Signal(str)

    def __init__(self, name: str, tip: str, entered: Callable[[float], object], width: int) -> None:
        """`width` is for a number. Words and dates get more."""
        super().__init__()
        self._width = width
        self.choice = Choice(name, tip, lambda level: entered(float(level)))
        self.typed = NumberField(
            name, tip, lambda value: entered(min(max(value, -MAX_MAGNITUDE), MAX_MAGNITUDE))
        )
        self.typed.refused.connect(self.refused)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        holding(self, self.choice, self.typed)
        self.choice.hide()

    def show_value(self, predictor: Predictor, value: float | None, digits: int = 12) -> None:
        self.choice.setVisible(bool(predictor.levels))
        self.typed.setHidden(bool(predictor.levels))
        self.choice.show_choices(dict(enumerate(predictor.levels)), value)
        self.typed.parse = lambda text: parse_value(predictor, text)
        if predictor.date and value is not None:
            self.typed.show_text(date_text(value))
        else:
            self.typed.show_value(value, digits)
        self.setFixedWidth(
            theme.current().px(96 if predictor.levels or predictor.date else self._width)
        )
