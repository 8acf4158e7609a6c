"""Controls that hold a value. They report only what the user does, never what they are shown.

None of them takes the wheel, which belongs to the panel that scrolls.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from explorer.model.limits import Refusal
from explorer.ui.style import theme
from explorer.ui.widgets.controls import button, described
from explorer.ui.widgets.faults import reporting_faults
from explorer.ui.widgets.keys import give_keys_back
from explorer.ui.widgets.layout import holding, row, with_role

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Segments(QWidget):
    """One choice among a few, side by side. `choices` maps each value to its title and tip."""

    def __init__(self, choices: Mapping[Any, tuple[str, str]], chosen: Callable[[Any], object]):
        super().__init__()
        group = QButtonGroup(self)
        self.buttons = {}
        for value, (title, tip) in choices.items():
            self.buttons[value] = button(title, tip, partial(chosen, value))
            self.buttons[value].setCheckable(True)
            group.addButton(self.buttons[value])
        holding(
            with_role(self, "segments"), row(*self.buttons.values(), margins=(2,) * 4, spacing=0)
        )

    def show_value(self, value: object) -> None:
        if value in self.buttons:
            self.buttons[value].setChecked(True)


class Choice(QComboBox):
    """One choice from a list. `chosen` hears only of the user's choices."""

    def __init__(self, name: str, tip: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(16)
        self._choices: dict[Any, str] = {}
        self.activated.connect(lambda: chosen(self.value()))

    def value(self) -> Any:
        return list(self._choices)[self.currentIndex()] if self._choices else None

    def show_choices(self, choices: Mapping[Any, str], value: object) -> None:
        if choices != self._choices:
            self._choices = dict(choices)
            self.clear()
            self.addItems(list(choices.values()))
        self.setCurrentIndex(list(choices).index(value) if value in choices else 0)

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt's own would cut a long choice in the middle of a letter."""
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        field = QStyle.SubControl.SC_ComboBoxEditField
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, field, self).width()
        text = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room)
        option.currentText, painter = text, QStylePainter(self)
        painter.drawComplexControl(box, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class WholeNumber(QSpinBox):
    def __init__(
        self, name: str, tip: str, span: tuple[int, int], changed: Callable[[int], object]
    ) -> None:
        super().__init__(minimum=span[0], maximum=span[1])
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # or the wheel would give it the keys
        described(self, name, tip)
        self.valueChanged.connect(lambda value: changed(value))

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in _ENTER:
            give_keys_back(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberField(QLineEdit):
    """A typed number. With a placeholder, an empty field or the word "auto" gives None."""

    refused = Signal(str)

    def __init__(self, name: str, tip: str, entered: Callable[[Any], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self._entered, self._shown = entered, ""
        self.parse: Callable[[str], float] = parse_number
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float | None, digits: int = 12) -> None:
        self.show_text("" if value is None else f"{value:.{digits}g}")

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and self._shown != self.text():
            self.setText(self._shown)
            self.setCursorPosition(0)

    def sizeHint(self) -> QSize:
        return QSize(theme.current().px(70), super().sizeHint().height())

    def event(self, event: QEvent) -> bool:
        # Space still plays, and once a number is entered Ctrl+Z undoes it in the document.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            undoing = event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y) and not self.isModified()
            if event.key() == Qt.Key.Key_Space or undoing:
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in _ENTER:
            give_keys_back(self)

    def _finish(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        self.setText(self._shown)
        try:
            value = self.parse(text)
        except Refusal as refusal:
            self.refused.emit(str(refusal))
            return
        if self.placeholderText() and text.lower() in ("", "auto"):
            self._entered(None)
        elif math.isfinite(value):
            self._entered(value)
        else:
            self.refused.emit(f"“{text}” is not a plain number, such as 0.01, 2500 or 1e-3.")


def parse_number(text: str) -> float:
    """NaN unless it is a number. A decimal comma is fine, but 1,000 could be either."""
    whole, comma, part = text.replace("−", "-").strip().partition(",")
    if comma and len(part) == 3 and part.isdigit() and whole.strip("+-0"):
        return math.nan
    try:
        return float(whole + "." * len(comma) + part)
    except ValueError:
        return math.nan


class Slider(QSlider):
    """Reports a share from 0 to 1. A click goes straight to the place that was clicked."""

    def __init__(
        self,
        name: str,
        tip: str,
        moved: Callable[[float], object],
        released: Callable[[], object] = lambda: None,
        notches: int = 1000,
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(notches)
        self.setPageStep(max(1, notches // 10))
        described(self, name, tip)
        self.setSingleStep(max(1, notches // 100))
        self._moved, self._released = moved, released
        self._pressed = False
        self.valueChanged.connect(self._report)

    def show_share(self, share: float) -> None:
        if not self._pressed:
            with QSignalBlocker(self):
                self.setValue(round(min(max(share, 0), 1) * self.maximum()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = True
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            handle = 14
            share = (event.position().x() - handle / 2) / (self.width() - handle)
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = False
        self._released()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _report(self, value: int) -> None:
        self._moved(value / self.maximum())
        if not self._pressed:
            self._released()
