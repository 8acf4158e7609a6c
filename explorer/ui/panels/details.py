"""The detail views: a list of them, or one at a time."""

from collections.abc import Mapping
from functools import partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QStandardItemModel
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QSizePolicy, QStackedWidget, QWidget

from explorer.ui.panels.enlarging import enlarging_buttons
from explorer.ui.state.state import State
from explorer.ui.views import OPEN_VIEW, VIEW_GROUPS, VIEWS, make_view
from explorer.ui.views.view import DetailView
from explorer.ui.widgets.controls import action_button, button, icon_button, label, set_icon
from explorer.ui.widgets.fields import Choice
from explorer.ui.widgets.layout import STRETCH, Scrolling, column, holding, row, with_role


class Details(QWidget):
    """A view, or the list, is built when it is first opened, and does nothing while hidden.

    While none is open there are two tabs: `browsing` the list of views, or else the settings.
    """

    switched = Signal()
    tab_chosen = Signal()

    def __init__(self, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._state = state
        self._views: dict[str, DetailView] = {}
        self.view: DetailView | None = None
        self.browsing = False
        show = partial(state.set_option, OPEN_VIEW)

        self._tabs = QButtonGroup(self)
        for browsing, title, tip in (
            (False, "Settings", "The classes, the model and the training"),
            (True, "Look closer", "Views of the model, the training, how good it is, and the data"),
        ):
            tab = button(title, tip, partial(self.browse, browsing))
            tab.setCheckable(True)
            self._tabs.addButton(tab, browsing)
        self._tabs.button(False).setChecked(True)
        tabs = row(*self._tabs.buttons(), STRETCH, margins=(12, 0, 8, 0), spacing=14)
        self._tab_row = with_role(tabs, "tabs")

        self._list = Scrolling()
        self.choice = Choice("Detail view", "Choose what to look at", show)
        self.keep_settings = action_button(actions["keep_settings"])
        close = icon_button("close", "Close the view", "Close the view", lambda: show(""))
        buttons = self.keep_settings, enlarging_buttons("details", actions), close
        self._heading = row(self.choice, *buttons, margins=(10, 6, 8, 0), spacing=2)
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._open = with_role(column(self._heading, self._stack, spacing=0), "paper")
        holding(self, column(self._tab_row, self._list, self._open, spacing=0))
        self._choices: dict[str, str] = {}
        for title, views in VIEW_GROUPS.items():
            self._choices |= {title: title} | {name: entry.title for name, entry in views.items()}
        self.choice.show_choices(self._choices, "")
        self.choice.setMaxVisibleItems(len(self._choices))
        for index, name in enumerate(self._choices):
            cast(QStandardItemModel, self.choice.model()).item(index).setEnabled(name in VIEWS)
        state.options_changed.connect(self._refresh)
        self._refresh()

    def browse(self, browsing: bool) -> None:
        if browsing and self._list.widget() is None:
            groups = [self._group(title) for title in VIEW_GROUPS]
            self._list.setWidget(column(*groups, STRETCH, margins=(14, 6, 10, 2), spacing=4))
        self.browsing = browsing
        self._tabs.button(browsing).setChecked(True)
        self._refresh()
        self.tab_chosen.emit()

    def _group(self, title: str) -> QWidget:
        tiles = QWidget()
        grid = QGridLayout(tiles)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(4)
        grid.setVerticalSpacing(2)
        for index, (name, entry) in enumerate(VIEW_GROUPS[title].items()):
            show = partial(self._state.set_option, OPEN_VIEW, name)
            tile = button(entry.title, entry.question, show, "tile")
            tile.setText(" " + entry.title)
            tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            set_icon(tile, name)
            grid.addWidget(tile, index // 2, index % 2)
        for across, share in enumerate((8, 7)):  # the longest title is on the left
            grid.setColumnStretch(across, share)
        return column(label(title, "note"), tiles, spacing=2)

    def _refresh(self) -> None:
        name = self._state.option(OPEN_VIEW, "")
        if name in VIEWS and name not in self._views:
            self._views[name] = make_view(name, self._state)
            self._stack.addWidget(self._views[name])
        before, self.view = self.view, self._views.get(name)
        if self.view:
            self._stack.setCurrentWidget(self.view)
        self._open.setVisible(self.view is not None)
        self._tab_row.setVisible(self.view is None)
        self._list.setVisible(self.view is None and self.browsing)
        if before is not self.view:
            self.choice.show_choices(self._choices, name)
            self.switched.emit()
