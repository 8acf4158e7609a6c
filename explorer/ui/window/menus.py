"""Turns the table of commands into Qt actions and menus, and keeps them up to date."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu

from explorer.ui.filing.recent import recent_files
from explorer.ui.panels.classes import choose_class
from explorer.ui.state.state import State
from explorer.ui.widgets.controls import as_caption, set_icon

W = TypeVar("W", bound=QMainWindow)


@dataclass(frozen=True)
class Command(Generic[W]):
    text: str
    run: Callable[[W], object]
    keys: tuple[QKeySequence.StandardKey | str, ...] = ()
    tip: str = ""
    icon: str = ""
    enabled: Callable[[W], object] = lambda window: True
    checked: Callable[[W], object] | None = None


class Menus(QObject, Generic[W]):
    """Given each command by its name, and for each menu the names in it."""

    def __init__(
        self,
        window: W,
        state: State,
        commands: Mapping[str, Command[W]],
        menus: Mapping[str, str],
        open_file: Callable[[Path], None],
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._commands, self._names = window, state, commands, menus
        self._open = open_file
        self.actions = {name: self._action(command) for name, command in commands.items()}
        self.menus: dict[str, QMenu] = {}
        self._had_frame = False
        self.whole = QMenu(window)  # for when the menu bar is folded away
        for title in menus:
            if not title.startswith(">"):
                self._fill(window.menuBar().addMenu(title), title)
                self.whole.addMenu(self.menus[title])
        self.whole.addSeparator()
        self.whole.addActions([self.actions["presenter"], self.actions["full_screen"]])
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
        for name, command in self._commands.items():
            self.actions[name].setEnabled(bool(command.enabled(self._window)))
            if command.checked:
                self.actions[name].setChecked(bool(command.checked(self._window)))
        history = self._state.history
        for name, step in (("undo", history.undoText()), ("redo", history.redoText())):
            self.actions[name].setText(self._commands[name].text + (f": {step}" if step else ""))

    def _frame_changed(self) -> None:
        if self._had_frame != (self._state.frame is not None):
            self._had_frame = not self._had_frame
            self.refresh()

    def _action(self, command: Command[W]) -> QAction:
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

    def _run(self, command: Command[W]) -> None:
        command.run(self._window)
        self.refresh()

    def _fill(self, menu: QMenu, title: str) -> None:
        self.menus[title] = menu
        for name in self._names[title].split():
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
            menu.addAction(title, partial(self._open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)
