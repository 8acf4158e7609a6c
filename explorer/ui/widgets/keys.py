"""Which keys a focused control keeps from the window's single-key shortcuts, and for how long."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMainWindow, QSlider, QTableView, QWidget

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_OWN_KEYS = (
    (QAbstractButton | QComboBox, (_Key.Key_Space,)),
    (QAbstractButton | QSlider | QTableView, (_Key.Key_Left, _Key.Key_Right)),
    (QSlider | QTableView, (_Key.Key_Home, _Key.Key_End)),
    (QTableView, (_Key.Key_F2,)),
)


def keeps_key(focus: QWidget | None, event: QKeyEvent) -> bool:
    """A control that was reached with Tab keeps the keys that work it. Typing edits a table."""
    commanding = event.modifiers() & (_Modifier.ControlModifier | _Modifier.AltModifier)
    typing = event.text().isprintable() and bool(event.text().strip()) and not commanding
    return (typing and isinstance(focus, QTableView)) or any(
        isinstance(focus, kind) and event.key() in keys for kind, keys in _OWN_KEYS
    )


def give_keys_back(control: QWidget) -> None:
    """Let the main window's shortcuts have every key again. In a dialog, the control keeps them."""
    # With no focus at all, Qt would give it to the first control when the window is next activated.
    if isinstance(window := control.window(), QMainWindow):
        window.setFocus()
