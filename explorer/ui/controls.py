"""Small widgets that the panels share. Each takes a name and a tip, so none goes without."""

import html
import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.ui import theme
from explorer.ui.styling import icon
from explorer.ui.theme import BODY

W = TypeVar("W", bound=QWidget)
STRETCH = None


def as_tip(text: str) -> str:
    """Text for a tooltip, which Qt would otherwise read as HTML if it looked like it."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def as_caption(text: str, longest: int = 40) -> str:
    """Users' text for a button or a menu, where & marks a shortcut."""
    text = " ".join(text.split())
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("&", "&&")


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(as_tip(tip))
    if isinstance(widget, QAbstractButton | QComboBox | QSlider):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the canvas
    return widget


def with_role(widget: W, role: str) -> W:
    """The style sheet knows each role."""
    widget.setProperty("role", role)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def set_icon(target: QAbstractButton | QAction, name: str) -> None:
    target.setProperty("icon_name", name)
    look = theme.current()
    target.setIcon(icon(name, look.paper if target.property("role") == "primary" else None))
    if isinstance(target, QAbstractButton):
        target.setIconSize(QSize(look.px(18), look.px(18)))


def repaint_icons(root: QObject) -> None:
    for target in root.findChildren(QObject):
        if isinstance(target, QAbstractButton | QAction) and target.property("icon_name"):
            set_icon(target, target.property("icon_name"))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


def button(text: str, tip: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    result = described(QPushButton(text, autoDefault=False), text, tip)
    result.setProperty("role", role)
    result.clicked.connect(lambda: clicked())
    return result


def icon_button(icon_name: str, name: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    result = described(QToolButton(), name, tip)
    set_icon(result, icon_name)
    result.clicked.connect(lambda: clicked())
    return result


def action_button(action: QAction) -> QToolButton:
    result = described(QToolButton(), action.iconText(), "")
    set_icon(result, action.property("icon_name"))
    result.setDefaultAction(action)
    return result


def check_box(text: str, tip: str, toggled: Callable[[bool], object]) -> QCheckBox:
    result = described(QCheckBox(text), text, tip)
    result.clicked.connect(lambda: toggled(result.isChecked()))
    return result


def row(*items: QWidget | None, margins: tuple[int, ...] = (0,) * 4, spacing: int = 6) -> QWidget:
    return _box(QHBoxLayout, items, margins, spacing)


def column(
    *items: QWidget | None, margins: tuple[int, ...] = (0,) * 4, spacing: int = 6
) -> QWidget:
    return _box(QVBoxLayout, items, margins, spacing)


def form(fields: Mapping[str, QWidget]) -> QWidget:
    widget = QWidget()
    layout = QFormLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    for title, field in fields.items():
        layout.addRow(title, field)
    return widget


def holding(host: W, content: QWidget) -> W:
    """Make `content` fill `host`."""
    layout = QVBoxLayout(host)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(content)
    return host


def rule() -> QWidget:
    line = with_role(QWidget(), "rule")
    line.setFixedHeight(1)
    return line


def _box(
    kind: Callable[[QWidget], QBoxLayout],
    items: Iterable[QWidget | None],
    margins: tuple[int, ...],
    spacing: int,
) -> QWidget:
    widget = QWidget()
    layout = kind(widget)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        else:
            policy = item.sizePolicy()
            along = policy.horizontalPolicy() if kind is QHBoxLayout else policy.verticalPolicy()
            layout.addWidget(item, int(along == QSizePolicy.Policy.Ignored))
    return widget


class Popup(QFrame):
    """A small page that a click elsewhere, or Escape, dismisses."""

    def __init__(self, anchor: QWidget) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self._anchor = anchor
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def show_page(self, page: QWidget, at: QPoint) -> None:
        holding(with_role(self, "popup"), page).adjustSize()
        corner, room = self._anchor.mapToGlobal(at), self._anchor.screen().availableGeometry()
        x = max(room.left(), min(corner.x(), room.right() - self.width()))
        self.move(x, max(room.top(), min(corner.y(), room.bottom() - self.height())))
        self.show()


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


class WholeNumber(QSpinBox):
    def __init__(
        self, name: str, tip: str, span: tuple[int, int], changed: Callable[[int], object]
    ) -> None:
        super().__init__(minimum=span[0], maximum=span[1])
        self.setKeyboardTracking(False)
        described(self, name, tip)
        self.valueChanged.connect(lambda value: changed(value))

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)


class NumberField(QLineEdit):
    """A typed number. With a placeholder, an empty field or the word "auto" gives None."""

    refused = Signal(str)

    def __init__(self, name: str, tip: str, entered: Callable[[Any], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self._entered, self._shown = entered, ""
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float | None, digits: int = 12) -> None:
        self._shown = "" if value is None else f"{value:.{digits}g}"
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

    def _finish(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        self.setText(self._shown)
        if self.placeholderText() and text.lower() in ("", "auto"):
            self._entered(None)
        elif math.isfinite(value := parse_number(text)):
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
        event.ignore()  # it belongs to the panel that scrolls

    def _report(self, value: int) -> None:
        self._moved(value / self.maximum())
        if not self._pressed:
            self._released()


class LiveText(QWidget):
    """One line that changes every frame. Unlike a label, it never causes a new layout."""

    def __init__(self, name: str, widest: str = "", muted: bool = False) -> None:
        super().__init__()
        self._text, self._widest, self._muted = "", widest, muted
        self.setAccessibleName(name)
        across = QSizePolicy.Policy.Fixed if widest else QSizePolicy.Policy.Ignored
        self.setSizePolicy(across, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleDescription(text)
            self.update()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._widest)
        return QSize(width + 2, theme.current().px(BODY + 7))

    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme.current()
        text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.setPen(QColor(look.muted if self._muted else look.ink))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)
