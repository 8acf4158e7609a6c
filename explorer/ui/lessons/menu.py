"""What the Lessons menu does. What lessons need is imported on first use."""

from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu

from explorer.files.assets import ASSETS
from explorer.files.suffixes import LESSON_SUFFIX
from explorer.ui.dialogs.messages import Answer, Dialog, ask, refusals_shown, tell
from explorer.ui.dialogs.task import run_task
from explorer.ui.filing.filing import TABLE, Filing
from explorer.ui.widgets.controls import as_caption, described, label
from explorer.ui.widgets.layout import form
from explorer.ui.window.arrangement import Arrangement

if TYPE_CHECKING:
    from explorer.ui.lessons.author import Author
    from explorer.ui.lessons.stepper import LessonStepper

# Each arrow's command in the training, and in a lesson.
_ARROWS = {"Right": ("forward", "next_step"), "Left": ("back", "previous_step")}


def built_in_lessons() -> list[Path]:
    return sorted((ASSETS / "lessons").glob(f"*{LESSON_SUFFIX}"))


class LessonMenu(QObject):
    def __init__(
        self, filing: Filing, arrangement: Arrangement, menu: QMenu, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(filing.window)
        self._filing, self._arrangement, self._menu = filing, arrangement, menu
        self._actions, self._panel = actions, arrangement.parts.lesson
        self.stepper: LessonStepper | None = None
        self.arrows = bool(QSettings().value("clicker_arrows", False, bool))
        self._listed: dict[str, QAction] = {}
        menu.aboutToShow.connect(self._list_lessons)
        arrangement.changed.connect(self._bind_arrows)

    @cached_property
    def author(self) -> "Author":
        from explorer.ui.lessons.author import Author

        give = partial(self.start, resume=False)
        return Author(self._filing, self._arrangement, give)

    def start(self, path: Path, resume: bool = True) -> None:
        """Whatever is open, even another lesson, stays as it is until the file has been read."""
        from explorer.files.lesson import read_lesson
        from explorer.ui.lessons.stepper import LessonStepper
        from explorer.ui.lessons.vocabulary import VOCABULARY

        window, read = self._filing.window, partial(read_lesson, path.absolute(), VOCABULARY)
        with refusals_shown(window):
            lesson = run_task(window, f"Opening {path.name}…", read)
            if self.stepper is None:
                self.stepper = LessonStepper(self._filing, self._arrangement, self.start)
            self.stepper.begin(lesson, resume)

    def forward(self, presenting: bool) -> None:
        if self.stepper:
            self.stepper.forward(presenting)

    def back(self) -> None:
        if self.stepper:
            self.stepper.back()

    def toggle_arrows(self) -> None:
        self.arrows = not self.arrows
        QSettings().setValue("clicker_arrows", self.arrows)
        self._bind_arrows()

    def export_answers(self) -> None:
        """Those of the open lesson, or else of every lesson that has been started."""
        from explorer.files.lesson.record import answers_csv
        from explorer.ui.lessons import memory

        window, stepper = self._filing.window, self.stepper
        records = [stepper.record] if stepper and self._panel.active else memory.recall_all()
        if not records:
            tell(window, "There are no answers yet. Take a lesson first.")
            return
        dialog = Dialog(window, "Export my answers", "Export…")
        field = described(QLineEdit(), "Your name", "It is written on every row")
        which = f"“{records[0].title}”" if len(records) == 1 else f"{len(records)} lessons"
        dialog.lay_out(label(f"Your answers to {which}.", wrap=True), form({"Your name": field}))
        if dialog.confirmed():
            content = answers_csv(field.text().strip(), records)
            if path := self._filing.choose_target("Export", [TABLE], "-answers"):
                self._filing.export(path, lambda _: content)

    def forget(self) -> None:
        from explorer.ui.lessons import memory

        question = "Forget your answers and your progress in every lesson? This cannot be undone."
        answers, captions = Answer.Discard | Answer.Cancel, {Answer.Discard: "&Forget"}
        if ask(self._filing.window, question, answers, Answer.Cancel, captions) == Answer.Discard:
            self._filing.bring_back()
            memory.forget_all()

    def _bind_arrows(self) -> None:
        in_the_lesson = self.arrows and self._panel.active
        for name, commands in _ARROWS.items():
            key = QKeySequence(name)
            loser, winner = (self._actions[commands[k]] for k in (not in_the_lesson, in_the_lesson))
            if key in loser.shortcuts():
                loser.setShortcuts([each for each in loser.shortcuts() if each != key])
                winner.setShortcuts([*winner.shortcuts(), key])

    def _list_lessons(self) -> None:
        """A submenu for each part of the course, with the finished lessons ticked."""
        from explorer.files.lesson import read_heading
        from explorer.ui.lessons import memory

        if not self._listed:
            parts: dict[str, QMenu] = {}
            below = self._menu.actions()[0]
            for number, path in enumerate(built_in_lessons(), 1):
                heading = read_heading(path)
                if heading.part not in parts:
                    parts[heading.part] = QMenu(as_caption(heading.part), self._menu)
                    self._menu.insertMenu(below, parts[heading.part])
                action = parts[heading.part].addAction(f"{number}. {as_caption(heading.title, 80)}")
                action.triggered.connect(lambda _, path=path: self.start(path))
                self._listed[heading.title] = action
        for title, action in self._listed.items():
            action.setText(
                action.text().removesuffix("  ✓") + "  ✓" * memory.recall(title).finished
            )
