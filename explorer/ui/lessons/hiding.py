"""Hides the controls that a step does not need."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from explorer.ui.window import Window

_ROWS = {
    "model": ("mode", "features"),
    "training": ("optimizer", "alpha", "l2", "steps", "scaling"),
}
_PARTS = ("classes", "tools", "equation", "transport", "advice", "cost", "details", "status")
_ALL_ROWS = tuple(row for rows in _ROWS.values() for row in rows)

CONTROLS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in (*_ALL_ROWS, *_PARTS)},
    **_ROWS,
    "all": (*_ALL_ROWS, *_PARTS),
}
"""Each name that a lesson can hide, with the rows and parts that it stands for."""


def hide_controls(window: "Window", hiding: Iterable[tuple[str, bool]]) -> None:
    """Show everything but what these hide. A later entry overrides an earlier one."""
    hidden = {each: hide for name, hide in hiding for each in CONTROLS[name]}
    shown: dict[QWidget | None, bool] = {
        getattr(window, name): not hidden.get(name) for name in _PARTS
    }
    for name, rows in _ROWS.items():
        panel = getattr(window, name)
        shown |= {panel.findChild(QWidget, row): not hidden.get(row) for row in rows}
        shown[panel] = not all(map(hidden.get, rows))
    shown[window.cost.parentWidget()] = shown[window.cost] or shown[window.details]
    for widget, visible in shown.items():
        assert widget is not None
        widget.setVisible(visible)
