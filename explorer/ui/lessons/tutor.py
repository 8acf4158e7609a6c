from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from explorer.ui.window import Window


class Tutor(QWidget):
    toggled = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__()
        self.active = False
        self.hide()

    def start(self, path: Path) -> None:
        raise NotImplementedError
