"""The list of every key and mouse gesture."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from explorer.ui.widgets.controls import label

_GESTURES = (
    ("Left click", "Add a point of the chosen class"),
    ("Right click", "Add a point of the next class"),
    ("Click a point", "Select it"),
    ("Drag a point", "Move it"),
    ("Drag a straight boundary", "Slide it, or near an end turn it"),
    ("Drag elsewhere", "Pan; the middle button always pans"),
    ("Shift + click or drag", "Select more"),
    ("Wheel or pinch", "Zoom"),
    ("Two fingers", "Pan"),
    ("1 to 9", "Choose a class"),
)


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    keys = [
        (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), action.iconText())
        for action in actions
        if not action.shortcut().isEmpty()
    ]
    entries = [*_GESTURES, *keys]
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Keys and mouse")
    grid = QGridLayout(dialog)
    grid.setContentsMargins(20, 16, 20, 16)
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(4)
    height = (len(entries) + 1) // 2
    for index, (key, meaning) in enumerate(entries):
        grid.addWidget(label(key, "heading"), index % height, 2 * (index // height))
        grid.addWidget(label(meaning), index % height, 2 * (index // height) + 1)
    dialog.show()
