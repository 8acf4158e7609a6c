"""The Lessons menu. The lessons' titles are read when it is first opened."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from explorer.files.assets import ASSETS
from explorer.ui.filing.filing import LESSON_SUFFIX
from explorer.ui.widgets.controls import as_caption


def built_in_lessons() -> list[Path]:
    return sorted((ASSETS / "lessons").glob(f"*{LESSON_SUFFIX}"))


class LessonMenu(QObject):
    def __init__(
        self, window: QWidget, menu: QMenu, start: Callable[[Path], None], leave: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._window, self._menu, self._start = window, menu, start
        self._folder = ""
        self._rule = menu.addSeparator()
        menu.addAction("&Open a lesson file…", self._choose)
        self.leave = menu.addAction("&Leave the lesson", leave)
        self.leave.setEnabled(False)
        menu.aboutToShow.connect(self._list_lessons)

    def _list_lessons(self) -> None:
        from explorer.files.lesson import read_title

        self._menu.aboutToShow.disconnect(self._list_lessons)
        for number, path in enumerate(built_in_lessons(), 1):
            title = f"{number}. {as_caption(read_title(path), 80)}"
            action = self._menu.addAction(title, partial(self._start, path))
            self._menu.insertAction(self._rule, action)

    def _choose(self) -> None:
        kinds = f"Lessons (*{LESSON_SUFFIX});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a lesson", self._folder, kinds)
        if name:
            self._folder = str(Path(name).parent)
            self._start(Path(name))
