"""Writes a lesson from the window. Each change goes straight to the lesson's file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer

from explorer.document.edits import forget_columns
from explorer.files.lesson.draft import Draft
from explorer.files.lesson.schema import Table
from explorer.files.suffixes import LESSON_SUFFIX
from explorer.model.limits import Cancelled, Refusal
from explorer.model.numerals import counted, short
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.filing.filing import Filing
from explorer.ui.lessons.dialogs import FormDialog, LessonDialog
from explorer.ui.lessons.step_form import StepForm, line
from explorer.ui.lessons.vocabulary import VOCABULARY
from explorer.ui.widgets.controls import check_box
from explorer.ui.widgets.fields import Choice
from explorer.ui.widgets.layout import column, form, row
from explorer.ui.window.arrangement import Arrangement

_REMEMBERED, _WHOLE_TABLE = "my_lesson", "lessons_keep_columns"


class Author:
    """“My lesson” is the file that was last written or edited, also after a restart."""

    def __init__(
        self, filing: Filing, arrangement: Arrangement, give: Callable[[Path], None]
    ) -> None:
        self._filing, self._arrangement = filing, arrangement
        self._window, self._state = filing.window, filing.state
        self._give = give

    @property
    def path(self) -> Path | None:
        path = Path(str(QSettings().value(_REMEMBERED, "")))
        return path if path.is_file() else None

    def add_step(self) -> None:
        mine, dialog = self.path, FormDialog(self._window, "Add this set-up as a step", "Add")
        title, fields = line("Title", "The new lesson's title"), StepForm({})
        title.setMaxLength(80)
        title.setVisible(mine is None)
        lesson = Choice("Lesson", "Where the step goes", lambda path: title.setVisible(not path))
        known = {mine: short(mine.name, 50)} if mine else {}
        lesson.show_choices({**known, None: "A new lesson"}, mine)
        tip = "Otherwise the step waits at the moment that is on show"
        play = check_box("Play the training from its start", tip, lambda _: None)
        tip = "Whoever gets the lesson can read them, and choose them as predictors"
        columns = check_box("Include the table's unused columns", tip, self._include_columns)
        columns.setChecked(self._whole_table)
        switches = column(play, columns)
        table = self._state.document.dataset.table
        columns.setVisible(bool(table and table.columns))
        QTimer.singleShot(0, dialog, (fields.text if mine else title).setFocus)

        def finish() -> None:
            words, path = fields.words(), lesson.value()
            draft = self._read(path) if path else Draft()
            if not path:
                if not title.text().strip():
                    raise Refusal("The lesson needs a title.")
                draft.title = title.text().strip()
                path = self._filing.choose_target("Save the lesson", [f"Lesson (*{LESSON_SUFFIX})"])
            if not path:
                raise Cancelled
            draft.add(words, self._set_up(draft, play.isChecked()))
            self._save(draft, path)

        dialog.run(finish, form({"Lesson": row(lesson, title)}), fields, switches)

    def edit(self, path: Path | None = None) -> None:
        if path := path or self.path or self._choose_file():
            with refusals_shown(self._window):
                draft = self._read(path)
                QSettings().setValue(_REMEMBERED, str(path.absolute()))
                dialog = LessonDialog(self._window, draft, lambda: self._set_up(draft))
                dialog.run(lambda: self._save(draft, path), *dialog.content)

    def switch(self) -> None:
        if path := self._choose_file():
            self.edit(path)

    def give(self) -> None:
        if path := self.path or self._choose_file():
            self._give(path)

    @property
    def _whole_table(self) -> bool:
        """It is remembered, so that columns left out of one step do not slip into the next."""
        return bool(QSettings().value(_WHOLE_TABLE, True, bool))

    def _include_columns(self, wanted: bool) -> None:
        QSettings().setValue(_WHOLE_TABLE, wanted)

    def _choose_file(self) -> Path | None:
        return self._filing.choose_source("Open a lesson", "Lessons", [LESSON_SUFFIX])

    def _read(self, path: Path) -> Draft:
        title = f"Opening {path.name}…"
        return run_task(self._window, title, lambda _: Draft.read(path, VOCABULARY), False)

    def _save(self, draft: Draft, path: Path) -> None:
        title = f"Saving {path.name}…"
        run_task(self._window, title, lambda _: draft.save(path, VOCABULARY), False)
        QSettings().setValue(_REMEMBERED, str(path.absolute()))
        steps = counted(len(draft.steps), "step")
        self._state.noticed.emit(f"Saved {path.name}, with {steps}. Give it from the Lessons menu.")

    def _set_up(self, draft: Draft, play: bool = False) -> Table:
        project, pointer = self._state.project(), self._state.pointer
        if not self._whole_table:
            project = replace(project, document=forget_columns(project.document))
        selected = pointer.selection[:100].tolist()
        keys = run_task(
            self._window, "Saving…", lambda _: draft.set_up_of(project, selected), False
        )
        keys["tool"] = pointer.tool
        if play:
            del keys["playhead"]
            keys["run"] = "playing"
        if pointer.probe is not None:
            keys["probe"] = pointer.probe.tolist()
        return keys | self._arrangement.step_keys()
