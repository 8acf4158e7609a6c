"""Light or dark, for a desk or for a room."""

from PySide6.QtCore import QObject, QSettings, QSize, Qt, Signal
from PySide6.QtWidgets import QApplication

from explorer.ui.style import theme
from explorer.ui.style.styling import apply_theme


class Appearance(QObject):
    """`scheme` is "system", "light" or "dark", and is remembered."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scheme = str(QSettings().value("scheme", "system"))
        self.presenting = self._small_window = False
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)
        theme.make_current(self._look())

    def choose(self, scheme: str) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        self.apply()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.apply()

    def suit(self, window: QSize) -> None:
        """A small window has no room for the largest type, and is magnified more by a projector."""
        small = window.width() < 1200 or window.height() < 660
        if small != self._small_window:
            self._small_window = small
            if self.presenting:
                self.apply()

    def apply(self) -> None:
        """First call it once the window is built, which is much quicker before it has a style."""
        apply_theme(self._look())
        self.changed.emit()

    def _look(self) -> theme.Theme:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"light": False, "dark": True}.get(self.scheme, system_is_dark)
        look = theme.DARK if dark else theme.LIGHT
        return look.for_a_room(self._small_window) if self.presenting else look
