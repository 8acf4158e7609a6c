"""Widgets in rows, columns and forms."""

from collections.abc import Iterable, Mapping
from typing import TypeVar, cast

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
STRETCH = None


def with_role(widget: W, role: str) -> W:
    """The style sheet knows each role."""
    widget.setProperty("role", role)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def row(*items: QWidget | None, margins: tuple[int, ...] = (0,) * 4, spacing: int = 6) -> QWidget:
    return _box(QHBoxLayout(), items, margins, spacing)


def column(
    *items: QWidget | None, margins: tuple[int, ...] = (0,) * 4, spacing: int = 6
) -> QWidget:
    return _box(QVBoxLayout(), items, margins, spacing)


def form(fields: Mapping[str, QWidget]) -> QWidget:
    widget = QWidget()
    layout = QFormLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    for title, field in fields.items():
        layout.addRow(title, field)
    return widget


def holding(host: W, *contents: QWidget) -> W:
    """Make them fill `host`, one above another."""
    layout = QVBoxLayout(host)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for content in contents:
        layout.addWidget(content)
    return host


def keeping_its_room(widget: W, keep: bool = True) -> W:
    """Hide it until it has something to show. Nothing else moves when it comes or goes."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(keep)
    widget.setSizePolicy(policy)
    widget.hide()
    return widget


def rule() -> QWidget:
    line = with_role(QWidget(), "rule")
    line.setFixedHeight(1)
    return line


def refill(box: QWidget, stretches: Mapping[QWidget, int]) -> None:
    """Make these the widgets of a row or column, in order. Those already in place stay put."""
    layout = cast(QBoxLayout, box.layout())
    for index, (widget, stretch) in enumerate(stretches.items()):
        if layout.indexOf(widget) != index:
            layout.removeWidget(widget)
            layout.insertWidget(index, widget)
        layout.setStretch(index, stretch)


def replace_contents(box: QWidget, *widgets: QWidget) -> None:
    """Put these in a row or column, and destroy what it held."""
    for old in box.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        old.hide()
        old.deleteLater()
    for widget in widgets:
        cast(QBoxLayout, box.layout()).addWidget(widget)
        widget.show()


def turn(box: QWidget, across: bool) -> None:
    """Make it a row, or else a column."""
    way = QBoxLayout.Direction
    cast(QBoxLayout, box.layout()).setDirection(way.LeftToRight if across else way.TopToBottom)


def measure_afresh(root: QWidget) -> None:
    """Layouts hear of a change one level in each turn of the event loop. This tells them all."""
    root.ensurePolished()
    for widget in (*reversed(root.findChildren(QWidget)), root):
        if layout := widget.layout():
            layout.invalidate()
        widget.updateGeometry()


class Scrolling(QScrollArea):
    """As tall as its content where there is room, and otherwise it scrolls."""

    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        if content:
            self.setWidget(content)

    def height_at(self, width: int) -> int:
        content = self.widget()
        if content is None:
            return 0
        wraps = content.hasHeightForWidth()
        return content.heightForWidth(width) if wraps else content.sizeHint().height()

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.height_at(self.width()))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 60))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
            # Left to Qt, a bar would narrow the words, which would then need the bar.
            fits, bar = self.height_at(self.width()) <= self.height(), Qt.ScrollBarPolicy
            self.setVerticalScrollBarPolicy(
                bar.ScrollBarAlwaysOff if fits else bar.ScrollBarAsNeeded
            )
        return super().event(event)


def _box(
    layout: QBoxLayout, items: Iterable[QWidget | None], margins: tuple[int, ...], spacing: int
) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        else:
            policy, across = item.sizePolicy(), isinstance(layout, QHBoxLayout)
            along = policy.horizontalPolicy() if across else policy.verticalPolicy()
            layout.addWidget(item, int(along == QSizePolicy.Policy.Ignored))
    return widget
