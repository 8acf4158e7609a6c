"""Turns the table of commands into Qt actions and menus, and keeps them up to date."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from explorer.ui.actions import COMMANDS, MENUS, Command
from explorer.ui.controls import as_caption, set_icon
from explorer.ui.panels.classes import choose_class
from explorer.ui.recent import recent_files

if TYPE_CHECKING:
    from explorer.ui.window import Window


class Menus(QObject):
    actions: dict[str, QAction]

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, state = window, window.state
        self.actions = {name: self._action(command) for name, command in COMMANDS.items()}
        self.menus: dict[str, QMenu] = {}
        self._had_frame = False
        self.whole = QMenu(window)  # for when the menu bar is folded away
        for title in MENUS:
            if not title.startswith(">"):
                self._fill(window.menuBar().addMenu(title), title)
                self.whole.addMenu(self.menus[title])
        self.whole.addSeparator()
        self.whole.addAction(self.actions["presenter"])
        self.menus[">Open_&recent"].aboutToShow.connect(self._list_recent)
        for label in range(9):
            QShortcut(QKeySequence(str(label + 1)), window, partial(choose_class, state, label))
        for signal in (
            state.document_changed,
            state.options_changed,
            state.history.indexChanged,
            state.pointer.tool_changed,
            state.pointer.selection_changed,
        ):
            signal.connect(self.refresh)
        state.frame_changed.connect(self._frame_changed)

    def refresh(self) -> None:
        for name, command in COMMANDS.items():
            self.actions[name].setEnabled(bool(command.enabled(self._window)))
            if command.checked:
                self.actions[name].setChecked(bool(command.checked(self._window)))
        history = self._window.state.history
        for name, step in (("undo", history.undoText()), ("redo", history.redoText())):
            self.actions[name].setText(COMMANDS[name].text + (f": {step}" if step else ""))

    def _frame_changed(self) -> None:
        if self._had_frame != (self._window.state.frame is not None):
            self._had_frame = not self._had_frame
            self.refresh()

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=command.checked is not None)
        keys: dict[str, QKeySequence] = {}
        for key in command.keys:
            bound = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            keys |= {each.toString(): each for each in bound}  # a repeat would be ambiguous
        action.setShortcuts(list(keys.values()))
        plain = command.text.replace("&", "").removesuffix("…")
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setIconText(plain)
        action.setStatusTip(command.tip)
        action.setToolTip((command.tip or plain) + (f"  ({shortcut})" if shortcut else ""))
        action.setIconVisibleInMenu(False)
        if command.icon:
            set_icon(action, command.icon)
        action.triggered.connect(lambda: self._run(command))
        self._window.addAction(action)
        return action

    def _run(self, command: Command) -> None:
        command.run(self._window)
        self.refresh()

    def _fill(self, menu: QMenu, title: str) -> None:
        self.menus[title] = menu
        for name in MENUS[title].split():
            if name == "-":
                menu.addSeparator()
            elif name.startswith("#"):  # not every style draws the words of a section
                menu.addAction(name[1:].replace("_", " ")).setEnabled(False)
            elif name.startswith(">"):
                self._fill(menu.addMenu(name[1:].replace("_", " ")), name)
            else:
                menu.addAction(self.actions[name])

    def _list_recent(self) -> None:
        menu = self.menus[">Open_&recent"]
        menu.clear()
        for path in recent_files():
            title = f"{as_caption(path.name)}  —  {as_caption(path.parent.name)}"
            menu.addAction(title, partial(self._window.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)
