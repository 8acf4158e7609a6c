"""Light or dark, for a desk or for a room."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QApplication

from explorer.ui import theme
from explorer.ui.styling import apply_theme


class Appearance(QObject):
    """`scheme` is "system", "light" or "dark", and is remembered."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scheme = str(QSettings().value("scheme", "system"))
        self.presenting = False
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, scheme: str) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        self._apply()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"light": False, "dark": True}.get(self.scheme, system_is_dark)
        look = theme.DARK if dark else theme.LIGHT
        apply_theme(look.for_a_room() if self.presenting else look)
        self.changed.emit()
