"""Takes a lesson in the real window, and holds its words to what the window shows."""

import re
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from explorer.ui.lessons.menu import built_in_lessons
from tests.ui.user import LEFT


class Learner:
    def __init__(self, user):
        self.user, self.window = user, user.window

    @property
    def stepper(self):
        return self.window.lessons.stepper

    @property
    def card(self):
        return self.stepper.card

    @property
    def words(self):
        """Everything that the card says now."""
        labels = self.card.findChildren(QLabel)
        return " ".join(label.text() for label in labels if label.isVisible()).replace("\xa0", " ")

    @property
    def weights(self):
        return self.user.frame.hypothesis.weights[0]

    @property
    def costs(self):
        frame = self.user.frame
        return frame.problem.loss.costs(frame.scores, frame.problem.targets)

    def start(self, which):
        """A lesson by its number, or by the words of its file's name."""
        paths = built_in_lessons()
        named = {path.stem[3:]: path for path in paths}
        self.window.open(paths[which - 1] if isinstance(which, int) else named[which])
        self.settle()

    def settle(self):
        """A run that plays by itself is skipped to its end."""
        user = self.user
        user.wait(lambda: user.state.player.settled)
        if user.state.player.playing:
            user.keys("End")
        user.rest()

    def press(self, name):
        self.user.press(name, self.card)
        if self.window.parts.lesson.active:
            self.settle()

    def answer(self, index):
        self.user.press(self.card.answers[index])

    def give_number(self, text):
        assert self.card.number.isVisible()
        self.card.number.setFocus()
        self.card.number.clear()
        QTest.keyClicks(self.card.number, text)
        QTest.keyClick(self.card.number, Qt.Key_Return)

    def complete(self):
        """Brings the card to what it says when the step is done, by the shortest way."""
        step = self.stepper.step
        if step.answers:
            self.answer([answer.right for answer in step.answers].index(True))
        elif step.number is not None:
            self.give_number(str(step.number))
        else:
            self.card.show_done(step.done)

    @contextmanager
    def number(self, value):
        """Tries twice the value, then the value. The block checks the reply."""
        self.look()
        self.give_number(f"{2 * value:.6g}")
        assert not self.stepper.done
        self.give_number(f"{value:.6g}")
        self.succeeds()
        yield
        self._go_on()

    @contextmanager
    def sentence(self):
        self.look()
        QTest.keyClicks(self.card.sentence, "Because.")
        self.user.press("Keep", self.card)
        self.succeeds()
        yield
        self._go_on()

    @contextmanager
    def question(self, right):
        """Tries each wrong answer, then the one with these words. The block checks the reply."""
        self.look()
        answers = list(enumerate(self.stepper.step.answers))
        for index, answer in sorted(answers, key=lambda each: right in each[1].text):
            assert not self.stepper.done
            self.answer(index)
            assert answer.reply.strip() in self.words
            self.user.wait(self._fits)
        assert self.stepper.done
        self.settle()
        self.look()
        yield
        self._go_on()

    @contextmanager
    def task(self):
        """The block acts, calls `succeeds`, and checks what the card then says."""
        assert self.stepper.step.goal
        assert not self.stepper.done
        assert self.card.onward.text() == "Skip"
        self.look()
        yield
        assert self.stepper.done
        self._go_on()

    def succeeds(self):
        self.settle()
        assert self.stepper.done
        assert self.stepper.step.done.strip() in self.words
        self.look()

    def fails(self):
        self.settle()
        assert not self.stepper.done

    def says(self, text, *values):
        """The card has these words, and each {} in them is that value, to the digits shown."""
        pattern = re.escape(text).replace(r"\{\}", r"(−?\d(?:,?\d)*(?:\.\d+)?)")
        found = re.search(pattern, self.words)
        assert found, f"“{text}” is not in: {self.words}"
        for shown, value in zip(found.groups(), values, strict=True):
            decimals = len(shown.partition(".")[2])
            assert float(shown.replace("−", "-").replace(",", "")) == round(float(value), decimals)

    def chances(self, *place):
        hypothesis = self.user.frame.hypothesis
        return hypothesis.probabilities(hypothesis.scores(np.array([place], float)))[:, 0]

    def h(self, *place):
        return self.chances(*place)[1]

    def type(self, field, text):
        assert field.isVisible()
        self.user.type(field, text)

    def choose(self, choice, text):
        assert choice.isVisible()
        self.user.choose(choice, text)

    def type_weight(self, term, text):
        table = self.window.parts.details.view.table
        cell = table.visualItemRect(table.item(term, 0))
        assert table.isVisible()
        assert table.viewport().rect().contains(cell.center())
        QTest.mouseClick(table.viewport(), LEFT, pos=cell.center())
        editor = QApplication.focusWidget()
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key_Return)
        self.user.rest()

    def look(self):
        self.user.wait(self._fits)

    def _fits(self):
        """The card needs no scrolling, and no words on the card are cut off."""
        QApplication.processEvents()
        side = self.window.parts.lesson
        labels = [label for label in self.card.findChildren(QLabel) if label.isVisible()]
        return (
            side.verticalScrollBar().maximum() == 0
            and self.card.width() <= side.width()
            and all(label.heightForWidth(label.width()) <= label.height() for label in labels)
        )

    def _go_on(self):
        if self.stepper.index + 1 < len(self.stepper.lesson.steps):
            self.press("Next")
        else:
            assert "That was the last step" in self.words
