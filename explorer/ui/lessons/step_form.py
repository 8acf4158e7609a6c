"""The form for a step's words and its question."""

import math

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from explorer.files.lesson.schema import MAX_ANSWERS, Table
from explorer.model.limits import Refusal
from explorer.training.goals import MEASURES, Amount
from explorer.ui.lessons.formula import FormulaLabel
from explorer.ui.widgets.controls import check_box, described, label
from explorer.ui.widgets.fields import Choice, parse_number
from explorer.ui.widgets.layout import column, row

_KINDS = {
    "": "Nothing",
    "answer": "A choice",
    "number": "A number",
    "sentence": "A sentence",
    "goal": "A figure to reach",
}
_FIGURES = {name: name for name, measure in MEASURES.items() if measure.kind is Amount}
_ENDS = ("at_least", "at_most")


def line(name: str, hint: str) -> QLineEdit:
    return described(QLineEdit(placeholderText=hint), name, hint)


def _box(name: str, hint: str, height: int) -> QPlainTextEdit:
    box = described(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), name, hint)
    box.setFixedHeight(height)
    return box


def _number(field: QLineEdit) -> float:
    if not math.isfinite(value := parse_number(field.text())):
        raise Refusal(f"“{field.accessibleName()}” needs a plain number, such as 0.25.")
    return value


class StepForm(QWidget):
    """It is filled from a step's keys, and `words` gives them back."""

    def __init__(self, words: Table) -> None:
        super().__init__()
        self.text = _box("Text", "What the card says", 76)
        self.formula = _box("Formula", r"Optional, as in  h = \frac{1}{1 + e^{-z}}", 44)
        self.kind = Choice("Ask for", "What the learner is asked for", lambda _: self._show_kind())
        self.ask = line("Question", "The question or the task")
        self.number = line("Right number", "The right number")
        self.tolerance = line("Tolerance", "How far off it may be")
        self.figure = Choice("Figure", "The figure that the learner must bring about", lambda _: 0)
        self.ends = line("At least", "At least"), line("At most", "At most")
        self.done = line("Reply", "Optional: what is said afterwards")
        self.choices = [
            (
                check_box("Right", "This choice is right", lambda _: None),
                line(f"Choice {k}", f"Choice {k}"),
                line(f"Reply {k}", "Optional: its reply"),
            )
            for k in range(1, max(4, min(len(words.get("answer", ())) + 1, MAX_ANSWERS)) + 1)
        ]
        preview = FormulaLabel()
        self._rows = {
            "answer": column(*(row(*choice) for choice in self.choices), spacing=3),
            "number": row(self.number, label("±"), self.tolerance),
            "goal": row(self.figure, *self.ends),
        }
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for title, field in (
            ("Text", self.text),
            ("Formula", column(self.formula, preview, spacing=0)),
            ("Ask for", self.kind),
            ("Question", self.ask),
            *zip(("Choices", "Answer", "Figure"), self._rows.values(), strict=True),
            ("Reply", self.done),
        ):
            self._form.addRow(title, field)
        self.formula.textChanged.connect(lambda: preview.setText(self.formula.toPlainText()[:400]))
        preview.hide()
        self._typed_goal: Table = {}
        self._fill(words)

    def words(self) -> Table:
        kind = self.kind.value()
        words: Table = {"text": self.text.toPlainText(), "formula": self.formula.toPlainText()}
        if not words["text"].strip():
            raise Refusal("The step needs some text.")
        words["ask"] = self.ask.text()
        if kind not in ("", "answer"):
            words["done"] = self.done.text()
        words = {key: text for key, text in words.items() if text.strip()}
        if kind == "answer":
            words["answer"] = self._answers()
        elif kind == "number":
            words["number"] = _number(self.number)
            if self.tolerance.text().strip():
                words["tolerance"] = abs(_number(self.tolerance))
        elif kind == "sentence":
            words["sentence"] = True
        elif kind:
            words["goal"] = self._goal() if kind == "goal" else self._typed_goal
        return words

    def _answers(self) -> list[Table]:
        every = [
            {"text": text.text(), "reply": reply.text(), "right": right.isChecked()}
            for right, text, reply in self.choices
            if text.text().strip()
        ]
        if len(every) < 2 or not any(answer["right"] for answer in every):
            raise Refusal("Give at least two choices, and tick one as right.")
        return [{key: value for key, value in answer.items() if value} for answer in every]

    def _goal(self) -> Table:
        ends = zip(_ENDS, self.ends, strict=True)
        span = {end: _number(field) for end, field in ends if field.text().strip()}
        if not span:
            raise Refusal("Say what the figure must be at least, or at most.")
        return {self.figure.value(): span}

    def _fill(self, words: Table) -> None:
        self.text.setPlainText(words.get("text", ""))
        self.formula.setPlainText(words.get("formula", ""))
        for key in ("ask", "done", "number", "tolerance"):
            getattr(self, key).setText(str(words.get(key, "")))
        for (right, text, reply), answer in zip(
            self.choices, words.get("answer", ()), strict=False
        ):
            right.setChecked(answer.get("right", False))
            text.setText(answer["text"])
            reply.setText(answer.get("reply", ""))
        kinds = dict(_KINDS)
        kind = next((key for key in kinds if words.get(key, False) is not False), "")
        (figure, span), *others = words.get("goal", {"accuracy": {}}).items()
        if others or figure not in _FIGURES or not isinstance(span, dict):
            kind, self._typed_goal, span = "typed", words["goal"], {}
            kinds[kind] = "The goal in the file"
        self.figure.show_choices(_FIGURES, figure)
        for end, field in zip(_ENDS, self.ends, strict=True):
            field.setText(str(span.get(end, "")))
        self.kind.show_choices(kinds, kind)
        self._show_kind()

    def _show_kind(self) -> None:
        kind = self.kind.value()
        for name, part in self._rows.items():
            self._form.setRowVisible(part, name == kind)
        self._form.setRowVisible(self.ask, bool(kind or self.ask.text()))
        self._form.setRowVisible(self.done, kind not in ("", "answer"))
