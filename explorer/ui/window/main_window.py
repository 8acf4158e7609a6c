"""The main window. It only assembles its parts."""

from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from explorer.files.suffixes import LESSON_SUFFIX, PROJECT_SUFFIX
from explorer.training.priority import taking_priority
from explorer.ui.filing.filing import Filing
from explorer.ui.filing.recovery import Recovery
from explorer.ui.lessons.menu import LessonMenu
from explorer.ui.state.state import State
from explorer.ui.style.appearance import Appearance
from explorer.ui.widgets.controls import repaint_icons
from explorer.ui.widgets.keys import keeps_key
from explorer.ui.window.arrangement import Arrangement
from explorer.ui.window.menus import Command, Menus
from explorer.ui.window.parts import Parts

if TYPE_CHECKING:
    from explorer.ui.filing.importing import Importer

_SIZE = QSize(1280, 720)


class Window(QMainWindow):
    """It is given its `commands`, which in turn work on its parts."""

    def __init__(self, commands: "Mapping[str, Command[Window]]", menus: Mapping[str, str]) -> None:
        super().__init__()
        self.appearance = Appearance(self)
        state = self.state = State(self)
        self.menus = Menus(self, state, commands, menus, self.open)
        parts = self.parts = Parts(state, self.menus.actions, self.menus.menus)
        self.canvas = parts.canvas
        self.filing = Filing(self, state, parts.banner)
        self.recovery = Recovery(self.filing, parts.recovery_banner)
        self.arrangement = Arrangement(self, state, parts, self.appearance, self.menus.whole)
        self.lessons = LessonMenu(
            self.filing, self.arrangement, self.menus.menus["&Lessons"], self.menus.actions
        )
        self.setCentralWidget(self.arrangement)
        self._take_size()

        self.filing.changed.connect(self._show_title)
        self.appearance.changed.connect(self._restyle)
        self.arrangement.changed.connect(self.menus.refresh)
        self.arrangement.arrange()  # parts are moved far sooner before they have a style
        self.appearance.apply()
        self.setAcceptDrops(True)
        self.canvas.setFocus()
        self._show_title()
        self.recovery.offer_orphan()

    @cached_property
    def importer(self) -> "Importer":
        from explorer.ui.filing.importing import Importer  # the readers are slow to load

        return Importer(self.filing)

    def open(self, path: Path | None) -> None:
        if path is None:
            return
        kinds = {PROJECT_SUFFIX: self.filing.open_project, LESSON_SUFFIX: self.lessons.start}
        (kinds.get(path.suffix.lower()) or self.importer.open)(path.absolute())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.suit(self.size())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dragged_file(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dragged_file(event):
            # Later, so that a dialog does not hold up the program that the file came from.
            QTimer.singleShot(0, self, partial(self.open, path))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and self.isVisible():
            self.menus.refresh()
        if event.type() == QEvent.Type.UpdateRequest:
            with taking_priority():
                self.state.clock.tick_early()
                return super().event(event)
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and self._keeps(event):
            event.accept()
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.filing.may_discard():
            event.ignore()
            return
        if self.isFullScreen():  # or it would next open with no title bar
            self.toggle_full_screen()
        QSettings().setValue("geometry", self.saveGeometry())
        self.state.close()
        self.recovery.close()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _keeps(self, event: QKeyEvent) -> bool:
        """↑ and ↓ move through a lesson only where they have no other use."""
        focus = self.focusWidget()
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return focus not in (None, self, self.canvas, self.canvas.focusProxy())
        return keeps_key(focus, event)

    def _take_size(self) -> None:
        self.setMinimumSize(960, 540)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(_SIZE))
        if room.height() < _SIZE.height() + 40:  # no room for a title bar as well
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _show_title(self) -> None:
        self.setWindowTitle(
            f"{self.filing.origin.name}{' •' * self.filing.unsaved} — Logit Explorer"
        )

    def _restyle(self) -> None:
        repaint_icons(self)
        self.state.options_changed.emit()
        self.arrangement.arrange()


def _dragged_file(event: QDropEvent) -> Path | None:
    urls = event.mimeData().urls()
    return next((Path(url.toLocalFile()) for url in urls if url.isLocalFile()), None)
