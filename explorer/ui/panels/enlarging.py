"""The buttons that make a picture large, and the one that leads back."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from explorer.ui.widgets.controls import action_button, button
from explorer.ui.widgets.layout import row


def enlarging_buttons(picture: str, actions: Mapping[str, QAction]) -> QWidget:
    swap, fill = actions[f"swap.{picture}"], actions[f"fill.{picture}"]
    way_back = actions["canvas_back"]
    back = button("Back (Esc)", way_back.text(), way_back.trigger, "primary")
    back.hide()
    for action in (swap, fill):
        action.toggled.connect(lambda: back.setVisible(swap.isChecked() or fill.isChecked()))
    return row(back, action_button(swap), action_button(fill), spacing=2)
