"""The main window. It only assembles its parts."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from explorer.files.project import SUFFIX
from explorer.training.floor import holding_the_floor
from explorer.ui.appearance import Appearance
from explorer.ui.arrangement import Arrangement
from explorer.ui.controls import repaint_icons
from explorer.ui.filing import LESSON_SUFFIX, Filing
from explorer.ui.keys import keeps_key
from explorer.ui.lessons.tutor import Tutor
from explorer.ui.menus import Menus
from explorer.ui.panels.advice import Advice
from explorer.ui.panels.classes import ClassesPanel
from explorer.ui.panels.cost import CostPanel
from explorer.ui.panels.details import Details
from explorer.ui.panels.equation import Equation
from explorer.ui.panels.notices import Banner, Notices
from explorer.ui.panels.settings import SettingsPanel
from explorer.ui.panels.status import Status
from explorer.ui.panels.tools import ToolBar
from explorer.ui.panels.transport import Transport
from explorer.ui.plots.canvas import Canvas
from explorer.ui.recovery import Recovery
from explorer.ui.state import State

if TYPE_CHECKING:
    from explorer.ui.importing import Importer

_SIZE = QSize(1280, 720)


class Window(QMainWindow):
    # The parts that the table of commands works on.
    appearance: Appearance
    state: State
    filing: Filing
    menus: Menus
    classes: ClassesPanel
    canvas: Canvas
    details: Details
    tutor: Tutor
    arrangement: Arrangement

    def __init__(self) -> None:
        super().__init__()
        self.appearance = Appearance(self)
        state = self.state = State(self)
        self.banner, self.recovery_banner = Banner(), Banner()
        self.filing = Filing(self, state, self.banner)
        self.recovery = Recovery(self, state, self.filing, self.recovery_banner)
        self.menus = Menus(self)

        actions, menus = self.menus.actions, self.menus.menus
        settings = self.settings = SettingsPanel(state)
        self.classes, self.model, self.training = (
            settings.classes,
            settings.model,
            settings.training,
        )
        self.canvas = Canvas(state)
        self.notices = Notices(self.canvas, state, self.filing.open_example)
        self.tools = ToolBar(state, actions, menus[">&Show"])
        self.equation, self.advice = Equation(state), Advice(state)
        self.transport = Transport(state, actions)
        self.cost = CostPanel(state, actions, menus[">&Cost_curve"])
        self.details, self.status = Details(state, actions), Status(state)
        self.tutor = Tutor(self)
        self.arrangement = Arrangement(self)
        self.setCentralWidget(self.arrangement)
        self._take_size()

        self.details.switched.connect(lambda: self.canvas.set_overlay(self.details.view))
        self.filing.changed.connect(self._show_title)
        self.appearance.changed.connect(self._restyle)
        self.arrangement.changed.connect(self.menus.refresh)
        self.appearance.apply()
        self.setAcceptDrops(True)
        self.canvas.setFocus()
        self._show_title()
        self.recovery.offer_orphan()

    @cached_property
    def importer(self) -> "Importer":
        from explorer.ui.importing import Importer  # the readers are slow to load

        return Importer(self, self.state, self.filing, self.banner)

    def open(self, path: Path | None) -> None:
        if path is None:
            return
        kinds = {SUFFIX: self.filing.open_project, LESSON_SUFFIX: self.tutor.start}
        (kinds.get(path.suffix.lower()) or self.importer.open)(path.absolute())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.suit(self.size())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in [url for url in event.mimeData().urls() if url.isLocalFile()][:1]:
            # Later, so that a dialog does not hold up the program that the file came from.
            QTimer.singleShot(0, self, partial(self.open, Path(url.toLocalFile())))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            with holding_the_floor():
                return super().event(event)
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and keeps_key(self.focusWidget(), event):
            event.accept()
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.filing.may_discard():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.state.close()
        self.recovery.close()

    def _take_size(self) -> None:
        self.setMinimumSize(960, 540)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(_SIZE))
        if room.height() < _SIZE.height() + 40:  # no room for a title bar as well
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _show_title(self) -> None:
        title = f"{self.filing.origin.name}{' •' * self.filing.unsaved} — Logit Explorer"
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def _restyle(self) -> None:
        repaint_icons(self)
        self.state.options_changed.emit()
        self.arrangement.arrange()
