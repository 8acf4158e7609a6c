"""A black screen, for when a room should look at the speaker."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QDialog, QWidget


class _Blank(QDialog):
    """Any key or click ends it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.accept()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.accept()


def blank_screen(window: QWidget) -> None:
    blank = _Blank(window, Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
    blank.setWindowTitle("Blank screen")
    blank.setStyleSheet("background: black;")
    blank.setGeometry(window.geometry())
    blank.setModal(True)
    blank.finished.connect(blank.deleteLater)
    blank.show()
