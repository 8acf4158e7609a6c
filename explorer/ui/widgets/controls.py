"""Labels and buttons. Each control takes a name and a tip, so none goes without."""

import html
from collections.abc import Callable

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from explorer.model.numerals import short
from explorer.ui.style import theme
from explorer.ui.style.styling import icon
from explorer.ui.style.theme import BODY
from explorer.ui.widgets.faults import reporting_faults
from explorer.ui.widgets.layout import W, holding, with_role


def as_tip(text: str) -> str:
    """Text for a tooltip, which Qt would otherwise read as HTML if it looked like it."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def as_caption(text: str, longest: int = 40) -> str:
    """Users' text for a button or a menu, where & marks a shortcut."""
    return short(text, longest).replace("&", "&&")


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(as_tip(tip))
    if isinstance(widget, QAbstractButton | QComboBox | QSlider):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the canvas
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


def menu_button(icon_name: str, name: str, tip: str, menu: QMenu) -> QToolButton:
    result: QToolButton = icon_button(
        icon_name, name, tip, lambda: menu.popup(result.mapToGlobal(result.rect().bottomLeft()))
    )
    return result


def check_box(text: str, tip: str, toggled: Callable[[bool], object]) -> QCheckBox:
    result = described(QCheckBox(text), text, tip)
    result.clicked.connect(lambda: toggled(result.isChecked()))
    return result


def pop_up(page: QWidget, anchor: QWidget, at: QPoint) -> QWidget:
    """Show a small page that a click elsewhere, or Escape, dismisses."""
    popup = with_role(QFrame(anchor, Qt.WindowType.Popup), "popup")
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    holding(popup, page).adjustSize()
    corner, room = anchor.mapToGlobal(at), anchor.screen().availableGeometry()
    x = max(room.left(), min(corner.x(), room.right() - popup.width()))
    popup.move(x, max(room.top(), min(corner.y(), room.bottom() - popup.height())))
    popup.show()
    return popup


class LiveText(QWidget):
    """Words that change every frame. Unlike a label's, they cause no new layout.

    They are one line, cut short if need be, unless they are set to wrap.
    """

    def __init__(self, name: str, widest: str = "", muted: bool = False) -> None:
        super().__init__()
        self._text, self._widest, self._muted = "", widest, muted
        self._wraps, self._lines = False, 1
        self.setAccessibleName(name)
        across = QSizePolicy.Policy.Fixed if widest else QSizePolicy.Policy.Ignored
        self.setSizePolicy(across, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleDescription(text)
            self._count_lines()
            self.update()

    def set_wrapping(self, wraps: bool) -> None:
        self._wraps = wraps
        self._count_lines()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        height = theme.current().px(BODY + 7) + (self._lines - 1) * metrics.lineSpacing()
        return QSize(metrics.horizontalAdvance(self._widest) + 2, height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._count_lines()

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        look, text = theme.current(), self._text
        if not self._wraps:
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.setPen(QColor(look.muted if self._muted else look.ink))
            wrap = Qt.TextFlag.TextWordWrap if self._wraps else 0
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | wrap, text)

    def _count_lines(self) -> None:
        lines = 1
        if self._wraps:
            height = wrapped_height(self, self._text, self.width())
            lines = max(1, round(height / self.fontMetrics().lineSpacing()))
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()


def wrapped_height(widget: QWidget, text: str, width: int) -> int:
    metrics = widget.fontMetrics()
    return metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
