"""The main window. It only assembles its parts."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QMainWindow,
    QScrollArea,
    QSplitter,
    QWidget,
)

from explorer.files.project import SUFFIX
from explorer.training.floor import holding_the_floor
from explorer.ui import theme
from explorer.ui.appearance import Appearance
from explorer.ui.controls import repaint_icons
from explorer.ui.filing import LESSON_SUFFIX, Filing
from explorer.ui.keys import keeps_key
from explorer.ui.layout import STRETCH, column, with_role
from explorer.ui.lessons.tutor import Tutor
from explorer.ui.menus import Menus
from explorer.ui.panels.advice import Advice
from explorer.ui.panels.classes import ClassesPanel
from explorer.ui.panels.cost import CostPanel
from explorer.ui.panels.details import Details
from explorer.ui.panels.equation import Equation
from explorer.ui.panels.notices import Banner, Notices
from explorer.ui.panels.settings import ModelPanel, TrainingPanel
from explorer.ui.panels.status import Status
from explorer.ui.panels.tools import ToolBar
from explorer.ui.panels.transport import Transport
from explorer.ui.plots.canvas import Canvas
from explorer.ui.recovery import Recovery
from explorer.ui.state import State

if TYPE_CHECKING:
    from explorer.ui.importing import Importer

_SIZE = QSize(1280, 720)
_SIDE_WIDTH, _COST_HEIGHT = 250, 205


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

    def __init__(self) -> None:
        super().__init__()
        self.appearance = Appearance(self)
        state = self.state = State(self)
        self.banner, self.recovery_banner = Banner(), Banner()
        self.filing = Filing(self, state, self.banner)
        self.recovery = Recovery(self, state, self.filing, self.recovery_banner)
        self.menus = Menus(self)

        self.classes = ClassesPanel(state)
        self.model, self.training = ModelPanel(state), TrainingPanel(state)
        self.canvas = Canvas(state)
        self.notices = Notices(self.canvas, state, self.filing.open_example)
        self.tools = ToolBar(state, self.menus.actions)
        self.equation, self.advice = Equation(state), Advice(state)
        self.transport = Transport(state, self.menus.actions)
        self.cost, self.details, self.status = CostPanel(state), Details(state), Status(state)
        self.tutor = Tutor(self)
        self._arrange()

        self.details.switched.connect(self._show_overlay)
        self.filing.changed.connect(self._show_title)
        self.appearance.changed.connect(self._restyle)
        self.tutor.toggled.connect(self._fit_side)
        self.tutor.toggled.connect(self._side.show)
        self.tutor.toggled.connect(self.menus.refresh)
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

    @property
    def canvas_only(self) -> bool:
        return self._side.isHidden()

    def show_canvas_only(self, only: bool) -> None:
        self._side.setHidden(only)
        self._right.setHidden(only)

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
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("columns", self._across.saveState())
        self.state.close()
        self.recovery.close()

    def _arrange(self) -> None:
        panels = (self.tutor, self.classes, self.model, self.training)
        self._side = QScrollArea(widgetResizable=True)
        self._side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._side.setWidget(column(*panels, STRETCH, margins=(14, 8, 14, 12), spacing=18))
        self._side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        centre = column(
            *(self.recovery_banner, self.banner, self.tools, self.canvas),
            *(self.equation, self.transport, self.advice),
            spacing=0,
        )
        centre.setMinimumWidth(380)
        right = self._right = _splitter(
            Qt.Orientation.Vertical, {self.cost: 400, self.details: 300}
        )
        across = _splitter(Qt.Orientation.Horizontal, {self._side: 250, centre: 660, right: 370})
        across.setStretchFactor(1, 3)
        across.setStretchFactor(2, 1)
        across.setSizePolicy(self.canvas.sizePolicy())
        for part in (centre, self.cost, self.details):
            with_role(part, "paper")
        self.setCentralWidget(column(across, self.status, spacing=0))
        self.setMinimumSize(960, 540)

        self._across = across
        self._fit_side()
        room = self.screen().availableSize()
        self.resize(room.boundedTo(_SIZE))
        if room.height() < _SIZE.height() + 40:  # no room for a title bar as well
            self.setWindowState(Qt.WindowState.WindowMaximized)
        settings = QSettings()
        if isinstance(geometry := settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if isinstance(sizes := settings.value("columns"), QByteArray):
            across.restoreState(sizes)

    def _show_title(self) -> None:
        title = f"{self.filing.origin.name}{' •' * self.filing.unsaved} — Logit Explorer"
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def _show_overlay(self) -> None:
        self.canvas.set_overlay(self.details.view)
        if self.details.view:
            self._right.setSizes([_COST_HEIGHT, self._right.height() - _COST_HEIGHT])

    def _fit_side(self) -> None:
        self._side.setFixedWidth(theme.current().px(_SIDE_WIDTH + 60 * self.tutor.active))
        self._right.setMinimumWidth(theme.current().px(325))

    def _restyle(self) -> None:
        repaint_icons(self)
        self._fit_side()
        self.state.options_changed.emit()


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(list(sizes.values()))
    return splitter
