"""The Lessons menu, which starts and ends lessons. What they need is imported on first use."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu

from explorer.files.assets import ASSETS
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.filing.filing import LESSON_SUFFIX, Filing
from explorer.ui.widgets.controls import as_caption
from explorer.ui.window.arrangement import Arrangement

if TYPE_CHECKING:
    from explorer.ui.lessons.stepper import LessonStepper


def built_in_lessons() -> list[Path]:
    return sorted((ASSETS / "lessons").glob(f"*{LESSON_SUFFIX}"))


class LessonMenu(QObject):
    def __init__(self, filing: Filing, arrangement: Arrangement, menu: QMenu) -> None:
        super().__init__(filing.window)
        self._filing, self._arrangement, self._menu = filing, arrangement, menu
        self.stepper: LessonStepper | None = None
        self._folder = ""
        self._rule = menu.addSeparator()
        menu.addAction("&Open a lesson file…", self._choose)
        leave = menu.addAction("&Leave the lesson", filing.bring_back)
        arrangement.changed.connect(lambda: leave.setEnabled(arrangement.parts.lesson.active))
        menu.aboutToShow.connect(self._list_lessons)

    def start(self, path: Path) -> None:
        """Whatever is open, even another lesson, stays as it is until the file has been read."""
        from explorer.files.lesson import read_lesson
        from explorer.ui.lessons.stepper import LessonStepper
        from explorer.ui.lessons.vocabulary import VOCABULARY

        window, read = self._filing.window, partial(read_lesson, path.absolute(), VOCABULARY)
        with refusals_shown(window):
            lesson = run_task(window, f"Opening {path.name}…", read)
            if self.stepper is None:
                self.stepper = LessonStepper(self._filing, self._arrangement, self.start)
            self.stepper.begin(lesson)

    def _list_lessons(self) -> None:
        from explorer.files.lesson import read_title

        self._menu.aboutToShow.disconnect(self._list_lessons)
        for number, path in enumerate(built_in_lessons(), 1):
            title = f"{number}. {as_caption(read_title(path), 80)}"
            action = self._menu.addAction(title, partial(self.start, path))
            self._menu.insertAction(self._rule, action)

    def _choose(self) -> None:
        window, kinds = self._filing.window, f"Lessons (*{LESSON_SUFFIX});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(window, "Open a lesson", self._folder, kinds)
        if name:
            self._folder = str(Path(name).parent)
            self.start(Path(name))
