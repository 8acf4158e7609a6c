"""Starts and ends lessons. What a lesson needs is imported only when the first one starts."""

from pathlib import Path
from typing import TYPE_CHECKING

from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.layout import Scrolling
from explorer.ui.lessons.menu import LessonMenu

if TYPE_CHECKING:
    from explorer.ui.lessons.guide import Guide
    from explorer.ui.window import Window


class Tutor(Scrolling):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self.active: bool = False
        self.guide: Guide | None = None
        self._menu = LessonMenu(window, window.menus.menus["&Lessons"], self.start, self.leave)
        window.filing.brought_back.connect(self._end)
        self.hide()

    def start(self, path: Path) -> None:
        """Whatever is open, even another lesson, stays as it is until the file has been read."""
        from explorer.files.lesson import read_lesson
        from explorer.ui.lessons.guide import Guide
        from explorer.ui.lessons.vocabulary import VOCABULARY

        path = path.absolute()
        with refusals_shown(self._window):
            lesson = run_task(
                self._window,
                f"Opening {path.name}…",
                lambda progress: read_lesson(path, VOCABULARY, progress),
            )
            if self.guide is None:
                self.guide = Guide(self._window, self.start, self.leave)
                self.setWidget(self.guide.card)
            self.guide.begin(lesson)
            self._set_active(True)

    def set_shape(self, wide: bool, small: bool) -> None:
        if self.guide:
            self.guide.card.set_shape(wide, small)

    def leave(self) -> None:
        self._window.filing.bring_back()

    def _end(self) -> None:
        if self.guide:
            self.guide.end()
        self._set_active(False)

    def _set_active(self, active: bool) -> None:
        self.active = active
        self._menu.leave.setEnabled(active)
        self._window.arrangement.arrange()
