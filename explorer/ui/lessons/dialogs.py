"""The dialogs in which a lesson is written. One that cannot finish stays open, with its words."""

from collections.abc import Callable

from PySide6.QtWidgets import QLayout, QListWidget, QWidget

from explorer.files.lesson.draft import Draft
from explorer.files.lesson.schema import Table
from explorer.model.limits import Cancelled, Refusal
from explorer.model.numerals import short
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.lessons.step_form import StepForm, line
from explorer.ui.widgets.controls import button, described, label
from explorer.ui.widgets.layout import STRETCH, column, form, row


class FormDialog(Dialog):
    """It closes once `finish` has returned."""

    def __init__(self, parent: QWidget, title: str, confirm: str) -> None:
        super().__init__(parent, title, confirm)
        self.problem = label(role="alert", wrap=True)
        self.problem.hide()
        self._finish: Callable[[], object] = lambda: None

    def run(self, finish: Callable[[], object], *content: QWidget) -> bool:
        self._finish = finish
        content[0].setMinimumWidth(560)
        self.lay_out(*content, self.problem)
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        return self.confirmed()

    def accept(self) -> None:
        if self.attempt(self._finish):
            super().accept()

    def attempt(self, action: Callable[[], object]) -> bool:
        try:
            action()
        except Cancelled:
            return False
        except Refusal as refusal:
            self.problem.setText(str(refusal))
            self.problem.show()
            return False
        self.problem.hide()
        return True


class LessonDialog(FormDialog):
    """Changes, reorders and removes a draft's steps. `set_up` gives the window's present one."""

    def __init__(self, parent: QWidget, draft: Draft, set_up: Callable[[], Table]) -> None:
        super().__init__(parent, "Edit the lesson", "Save")
        self._draft, self._set_up = draft, set_up
        self.title = line("Title", "The lesson's title")
        self.title.setText(draft.title)
        self.title.textChanged.connect(lambda text: setattr(draft, "title", text))
        self.steps = described(QListWidget(), "Steps", "Double-click a step to change its words")
        self.steps.itemDoubleClicked.connect(lambda: self._reword())
        self.note = label("Nothing changes until you press Save.", "note")
        self._remove = button("Remove", "Take this step out", self._drop)
        buttons = column(
            button("Change the words…", "Its text, formula and question", self._reword),
            button("Use the present set-up", "Give it what the window shows now", self._restage),
            button("Move up", "Put it earlier", lambda: self._move(-1)),
            button("Move down", "Put it later", lambda: self._move(1)),
            self._remove,
            STRETCH,
        )
        self.content = form({"Title": self.title}), row(self.steps, buttons), self.note
        self._list(0)

    def _list(self, current: int) -> None:
        self.steps.clear()
        for number, step in enumerate(self._draft.steps, 1):
            self.steps.addItem(f"{number}. {short(str(step['text']), 52)}")
        self.steps.setCurrentRow(min(current, self.steps.count() - 1))
        self._remove.setEnabled(self.steps.count() > 1)

    def _reword(self) -> None:
        index = self.steps.currentRow()
        fields = StepForm(self._draft.words_of(index))
        dialog = FormDialog(self, f"Step {index + 1}", "OK")
        dialog.run(lambda: self._draft.reword(index, fields.words()), fields)
        self._list(index)

    def _restage(self) -> None:
        index = self.steps.currentRow()
        if self.attempt(lambda: self._draft.restage(index, self._set_up())):
            self.note.setText(f"Step {index + 1} has the present set-up, once you press Save.")

    def _move(self, by: int) -> None:
        steps, index = self._draft.steps, self.steps.currentRow()
        if 0 <= index + by < len(steps):
            steps.insert(index + by, steps.pop(index))
            self._list(index + by)

    def _drop(self) -> None:
        del self._draft.steps[self.steps.currentRow()]
        self._list(self.steps.currentRow())
