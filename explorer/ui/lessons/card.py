"""The card that shows a step. A teacher's words are only ever shown as plain text."""

import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from explorer.files.lesson import Answer, Lesson, Step, read_heading
from explorer.model.limits import Refusal
from explorer.ui.lessons.formula import FormulaLabel
from explorer.ui.style import theme
from explorer.ui.style.theme import BODY, READING, SMALL
from explorer.ui.widgets.controls import button, described, icon_button, label, wrapped_height
from explorer.ui.widgets.layout import (
    STRETCH,
    column,
    holding,
    measure_afresh,
    replace_contents,
    row,
    turn,
    with_role,
)

_STRAYED = "The points have changed, so the numbers may differ. Reset puts them back."
NOT_A_NUMBER = "Type a number, such as 0.25, 1/4 or −3."
TRY_AGAIN = "That is not close enough. Try again."
_FORMULA = re.compile(r"\S+(?: [=≥≤←+−×/] \S+)+")
_LONGEST_UNBROKEN, _LONGEST_TITLE_BESIDE_BUTTONS = 28, 36


def _no_breaks(text: str) -> str:
    """Keep each formula on one line, if it is short enough to fit on one."""

    def unbroken(formula: re.Match[str]) -> str:
        short = len(formula[0]) <= _LONGEST_UNBROKEN
        return formula[0].replace(" ", "\N{NO-BREAK SPACE}") if short else formula[0]

    return _FORMULA.sub(unbroken, text.strip())


def _paragraph(role: str = "", text: str = "") -> QLabel:
    """Its width is the card's, even if one word is wider."""
    result = label(text, role, wrap=True)
    result.setMinimumWidth(1)
    return result


def _restyle(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


class _SteadyLabel(QLabel):
    """It has room for whatever it may come to say, so that nothing moves when it speaks."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setMinimumWidth(1)
        self.may_say: list[str] = []

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max(wrapped_height(self, text, width) for text in (self.text(), *self.may_say))


class AnswerButton(QPushButton):
    """A button whose words wrap, which a plain one's cannot."""

    def __init__(self, text: str) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        described(self, text, "Choose this answer")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        words = _paragraph(text=text)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        holding(self, column(words, margins=(8, 4, 8, 4)))


class Card(QWidget):
    def __init__(self, answer: Callable[[int], None]) -> None:
        super().__init__()
        self.setAccessibleName("Lesson")
        self._answer = answer
        self.title, self.progress = _paragraph("heading"), label(role="note")
        self.text, self.ask = _paragraph(), _paragraph("heading")
        self.formula = FormulaLabel()
        self.number = described(QLineEdit(maxLength=40), "Your number", "Type it, then press Enter")
        self.sentence = described(QPlainTextEdit(), "Your answer", "It is kept as you type")
        self.number.setPlaceholderText("A number")
        self.sentence.setPlaceholderText("Your answer, in words")
        self.sentence.setTabChangesFocus(True)
        self.check = button("Check", "Give this answer", lambda: None)
        self.number.returnPressed.connect(self.check.click)
        self._typing = row(self.number, self.sentence, self.check)
        self.verdict, self.reply = _SteadyLabel(), _SteadyLabel()
        self.verdict.may_say = ["✓"]
        self.strayed, self.offer = _paragraph("note", _STRAYED), with_role(_SteadyLabel(), "note")
        self.answers: list[AnswerButton] = []
        self._choices = column(spacing=4)
        self._outcome = column(self.verdict, self.reply, spacing=0)
        self._when_done = ("", "")

        self.leave = icon_button(
            "close", "Leave", "Leave the lesson, and go back to your own work", lambda: None
        )
        self.back = button("Back", "Go to the step before", lambda: None)
        self.reset = button("Reset", "Set this step up again", lambda: None)
        self.onward = button("Skip", "", lambda: None)
        self.progress.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._shape: tuple[bool, ...] | None = None
        holding(with_role(self, "card"), QWidget())
        self.set_shape(wide=False, small=False)

    def set_shape(self, wide: bool, small: bool) -> None:
        """A `wide` band above the canvas, or else a column beside it; in `small` type or not."""
        size = theme.current().px(BODY if small else READING)
        sheet = f"QLabel, QLineEdit, QPlainTextEdit {{ font-size: {size}px; }}"
        sheet += f'[role="note"] {{ font-size: {theme.current().px(SMALL)}px; }}'
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
            self.formula.type_size = size + 2
            self.sentence.setFixedHeight(5 * size)
        long_title = len(self.title.text()) > _LONGEST_TITLE_BESIDE_BUTTONS
        shape = wide, wide and bool(self.answers), long_title
        if shape != self._shape:
            self._shape = shape
            replace_contents(self, self._band(long_title) if wide else self._column())
            self.title.setWordWrap(not wide or long_title)
            turn(self._choices, across=wide)
            self._order_tabs()
        # It speaks to whoever holds the mouse, which a room does not.
        self.offer.setVisible(bool(self.offer.may_say) and not theme.current().is_for_a_room)
        measure_afresh(self)

    def _column(self) -> QWidget:
        return column(
            row(self.title, self.progress, self.leave),
            *(self.text, self.formula, self.ask, self._choices, self._typing, self._outcome),
            *(self.strayed, self.offer, STRETCH),
            row(self.back, self.reset, STRETCH, self.onward),
            margins=(14, 6, 10, 8),
        )

    def _band(self, long_title: bool) -> QWidget:
        told: list[QWidget] = [self.text, self.formula]
        asked = [self._choices, self._typing, self._outcome]
        if self.answers:
            told.append(self.ask)
        else:
            asked.insert(0, self.ask)
        told.append(self.offer)
        halves = [column(*half, STRETCH, spacing=4) for half in (told, asked)]
        notes = column(self.strayed)
        for part in (*halves, notes):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        buttons = self.back, self.reset, self.onward, self.leave
        heading = column if long_title else row
        return column(
            heading(self.title, row(self.progress, notes, *buttons, spacing=8), spacing=8),
            row(*halves, spacing=20),
            margins=(14, 4, 8, 6),
            spacing=2,
        )

    def _order_tabs(self) -> None:
        typing = self.number, self.sentence, self.check
        controls = self.leave, *self.answers, *typing, self.back, self.reset, self.onward
        for before, after in pairwise(controls):
            self.setTabOrder(before, after)

    def show_step(self, lesson: Lesson, index: int, typed: str) -> None:
        """`typed` is the number or the sentence that was given before."""
        step, last = lesson.steps[index], index + 1 == len(lesson.steps)
        self.title.setText(lesson.title)
        self.progress.setText(f"{index + 1} of {len(lesson.steps)}")
        self.text.setText(_no_breaks(step.text))
        self.formula.setText(step.formula)
        self.ask.setText(_no_breaks(step.ask))
        self.ask.setVisible(bool(step.ask))
        self._show_answers(step.answers)
        self._show_fields(step, typed)
        self._show_outcome("", "", "")
        self.reply.may_say = [
            _no_breaks(each) for each in (step.done, *(a.reply for a in step.answers))
        ]
        self.reply.may_say += [NOT_A_NUMBER, TRY_AGAIN] * (step.number is not None)
        self._outcome.setVisible(not step.only_read)
        self.strayed.hide()
        self.back.setEnabled(index > 0)

        self._when_done = "Next", "Go to the next step"
        self.offer.clear()
        self.offer.may_say = []
        if last and lesson.following:
            self._when_done = "Next lesson", "Start the next lesson"
            self.offer.may_say = [f"That was the last step. Next: {_title_of(lesson.following)}"]
        elif last:
            self._when_done = "Finish", "End the lesson, and go back to your own work"
            self.offer.may_say = ["That was the last step. Finish takes you back to your own work."]
        self._name_onward("Skip", f"{self._when_done[1]}, without doing this step", "")

    def show_reply(self, index: int, answer: Answer) -> None:
        for k, choice in enumerate(self.answers):
            choice.setChecked(k == index)
        if answer.right:
            self.show_done(answer.reply, "Right")
        else:
            self.show_miss(answer.reply)

    def show_miss(self, words: str) -> None:
        self._show_outcome("Not quite", "alert", words)

    def show_done(self, words: str, verdict: str = "Done") -> None:
        self._show_outcome(f"✓ {verdict}", "good", words)
        self.offer.setText("".join(self.offer.may_say))
        self._name_onward(*self._when_done, "primary")

    def _show_answers(self, answers: tuple[Answer, ...]) -> None:
        self.answers = [AnswerButton(answer.text) for answer in answers]
        for index, choice in enumerate(self.answers):
            choice.clicked.connect(lambda _, index=index: self._answer(index))
        replace_contents(self._choices, *self.answers)
        self._order_tabs()
        self._choices.setVisible(bool(answers))

    def _show_fields(self, step: Step, typed: str) -> None:
        self.number.setVisible(step.number is not None)
        self.sentence.setVisible(step.sentence)
        self._typing.setVisible(step.sentence or step.number is not None)
        self.check.setText("Keep" if step.sentence else "Check")
        self.number.setText(typed)
        with QSignalBlocker(self.sentence):
            self.sentence.setPlainText(typed)

    def _show_outcome(self, verdict: str, role: str, words: str) -> None:
        self.verdict.setText(verdict)
        _restyle(self.verdict, role)
        self.reply.setText(_no_breaks(words))

    def _name_onward(self, text: str, tip: str, role: str) -> None:
        self.onward.setText(text)
        _restyle(described(self.onward, text, tip), role)


def _title_of(path: Path) -> str:
    """If the next lesson is faulty, that is reported when it is started."""
    try:
        return read_heading(path).title
    except Refusal:
        return path.name
