"""Widgets in rows, columns and forms."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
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


def keeping_its_room(widget: W) -> W:
    """Hide it until it has something to show. Nothing else moves when it comes or goes."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    widget.hide()
    return widget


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
