"""A black screen, for when a room should look at the speaker."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget


class _Blank(QWidget):
    """It lies inside the window, which so stays the active one. Any key or click ends it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._focus = window.focusWidget() or window
        self.setAccessibleName("Blank screen")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setStyleSheet("background: black;")
        self.setGeometry(window.rect())
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            self._focus.setFocus()
            self.hide()
            self.deleteLater()
        elif event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        event.accept()  # so that the key does nothing else
        return True


def blank_screen(window: QWidget) -> None:
    blank = _Blank(window)
    blank.show()
    blank.setFocus()
