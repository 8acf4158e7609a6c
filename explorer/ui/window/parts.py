"""The canvas and the panels round it. `Arrangement` decides where each one goes."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from explorer.ui.panels.advice import Advice
from explorer.ui.panels.cost import CostPanel
from explorer.ui.panels.details import Details
from explorer.ui.panels.equation import Equation
from explorer.ui.panels.lesson_panel import LessonPanel
from explorer.ui.panels.notices import Banner, Notices
from explorer.ui.panels.settings import SettingsPanel
from explorer.ui.panels.slice import SlicePanel
from explorer.ui.panels.status import Status
from explorer.ui.panels.tools import ToolBar
from explorer.ui.panels.transport import Transport
from explorer.ui.plots.canvas import Canvas
from explorer.ui.state.state import State


class Parts:
    def __init__(
        self, state: State, actions: Mapping[str, QAction], menus: Mapping[str, QMenu]
    ) -> None:
        self.banner, self.recovery_banner = Banner(), Banner()
        self.settings, self.slice = SettingsPanel(state), SlicePanel(state)
        self.canvas = Canvas(state)
        self.notices = Notices(self.canvas, state, actions)
        self.tools = ToolBar(state, actions, menus[">&Show"])
        self.equation, self.advice = Equation(state), Advice(state)
        self.transport = Transport(state, actions)
        self.cost = CostPanel(state, actions, menus[">&Cost_curve"])
        self.details, self.status = Details(state, actions), Status(state)
        self.lesson = LessonPanel()
        self.details.switched.connect(lambda: self.canvas.set_overlay(self.details.view))
