"""The detail views: a list of them, or one at a time."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget, QWidget

from explorer.ui.controls import button, icon_button, label, set_icon
from explorer.ui.fields import Choice
from explorer.ui.layout import STRETCH, column, holding, row
from explorer.ui.state import State
from explorer.ui.views import OPEN_VIEW, VIEWS, make_view
from explorer.ui.views.view import DetailView

_ANY_HEIGHT = 16_777_215


class Details(QWidget):
    """A view is built when it is first opened, and does nothing while it is hidden."""

    switched = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._views: dict[str, DetailView] = {}
        self.view: DetailView | None = None
        show = partial(state.set_option, OPEN_VIEW)

        tiles = QWidget()
        grid = QGridLayout(tiles)
        grid.setContentsMargins(0, 0, 0, 0)
        for index, (name, entry) in enumerate(VIEWS.items()):
            tile = button(entry.title, entry.question, partial(show, name), "tile")
            tile.setText(" " + entry.title)
            tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            set_icon(tile, name)
            grid.addWidget(tile, index // 2, index % 2)
        self._list = column(
            label("Look closer", "heading"), tiles, STRETCH, margins=(14, 12, 14, 8), spacing=10
        )
        self.choice = Choice("Detail view", "Choose what to look at", show)
        close = icon_button(
            "close", "Close the view", "Back to the list of views", lambda: show("")
        )
        self._heading = row(self.choice, close, margins=(12, 8, 8, 0))
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.addWidget(self._list)
        holding(self, column(self._heading, self._stack, spacing=0))
        state.options_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        name = self._state.option(OPEN_VIEW, "")
        if name in VIEWS and name not in self._views:
            self._views[name] = make_view(name, self._state)
            self._stack.addWidget(self._views[name])
        before, self.view = self.view, self._views.get(name)
        self._heading.setVisible(self.view is not None)
        self.choice.show_choices({key: entry.title for key, entry in VIEWS.items()}, name)
        self._stack.setCurrentWidget(self.view or self._list)
        # The list needs little room, and leaves the rest to the cost curve.
        self.setMaximumHeight(_ANY_HEIGHT if self.view else self._list.sizeHint().height())
        if before is not self.view:
            self.switched.emit()
