"""Starts and ends lessons. What a lesson needs is imported only when the first one starts."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.filing.filing import Filing
from explorer.ui.lessons.menu import LessonMenu
from explorer.ui.window.arrangement import Arrangement

if TYPE_CHECKING:
    from explorer.ui.lessons.stepper import LessonStepper


class LessonLauncher:
    def __init__(self, filing: Filing, arrangement: Arrangement, menu: QMenu) -> None:
        self._filing, self._arrangement = filing, arrangement
        self.stepper: LessonStepper | None = None
        self._menu = LessonMenu(filing.window, menu, self.start, filing.bring_back)
        filing.brought_back.connect(self._end)

    def start(self, path: Path) -> None:
        """Whatever is open, even another lesson, stays as it is until the file has been read."""
        from explorer.files.lesson import read_lesson
        from explorer.ui.lessons.stepper import LessonStepper
        from explorer.ui.lessons.vocabulary import VOCABULARY

        path, window, panel = path.absolute(), self._filing.window, self._arrangement.parts.lesson
        with refusals_shown(window):
            lesson = run_task(
                window,
                f"Opening {path.name}…",
                lambda progress: read_lesson(path, VOCABULARY, progress),
            )
            if self.stepper is None:
                self.stepper = LessonStepper(self._filing, self._arrangement, self.start)
                panel.card = self.stepper.card
                panel.setWidget(panel.card)
            self.stepper.begin(lesson)
            self._set_active(True)

    def _end(self) -> None:
        if self.stepper:
            self.stepper.end()
        self._set_active(False)

    def _set_active(self, active: bool) -> None:
        self._arrangement.parts.lesson.active = active
        self._menu.leave.setEnabled(active)
        self._arrangement.arrange()
