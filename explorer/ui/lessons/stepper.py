"""Leads through a lesson's steps: sets each one up, and notices when it is done."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject

from explorer.document.document import Option
from explorer.files.lesson import Lesson, Step, StepState
from explorer.files.lesson.record import Record
from explorer.training.goals import ABOUT_THE_POINTS, MEASURES, is_met
from explorer.training.situation import Situation
from explorer.ui.filing.filing import Filing
from explorer.ui.lessons import memory
from explorer.ui.lessons.card import NOT_A_NUMBER, TRY_AGAIN, Card
from explorer.ui.lessons.vocabulary import CONTROLS
from explorer.ui.state.deferred import Deferred
from explorer.ui.views import OPEN_VIEW
from explorer.ui.views.view import is_small
from explorer.ui.widgets.fields import parse_number
from explorer.ui.window.arrangement import Arrangement


class LessonStepper(QObject):
    """A step is always set up afresh, so it is the same however the learner came to it.

    index  of the step on show
    done   whether its question has been answered rightly, or its goal met
    """

    lesson: Lesson
    record: Record
    _resuming: bool
    _given: StepState

    def __init__(
        self, filing: Filing, arrangement: Arrangement, start: Callable[[Path], None]
    ) -> None:
        super().__init__(filing)
        self._filing, self._arrangement, self._parts = filing, arrangement, arrangement.parts
        self._state, self._start = filing.state, start
        self.index = 0
        self.done = False
        self._watching = self._seen_unmet = self._arriving = False
        self._judged: tuple[object, ...] = ()
        self._options: dict[str, Option] = {}
        self._verdict: Deferred[tuple[bool, bool]] = Deferred(self, self._state, self._judge)
        self.card = self._parts.lesson.card = Card(self._answer)
        self.card.back.clicked.connect(self.back)
        self.card.reset.clicked.connect(lambda: self._go_to(self.index))
        self.card.onward.clicked.connect(self._go_on)
        self.card.check.clicked.connect(self._check)
        self.card.sentence.textChanged.connect(self._keep_sentence)
        self.card.leave.clicked.connect(lambda: filing.bring_back())
        self._parts.lesson.setWidget(self.card)
        filing.brought_back.connect(self._end)
        state = self._state
        for signal in (state.clock.beat, state.pointer.moved, state.options_changed):
            signal.connect(self._watch)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def begin(self, lesson: Lesson, resume: bool) -> None:
        self.lesson, self.record = lesson, memory.recall(lesson.title)
        self.record.follow(lesson)
        self._resuming = resume
        self._parts.lesson.active = True
        self._go_to(self.record.resumes_at if resume else 0)
        resumed = [f"You were at step {self.index + 1}."] * bool(self.index)
        if notes := [*lesson.notes, *resumed]:
            self._state.noticed.emit("\n".join(notes))

    def forward(self, presenting: bool) -> None:
        """A clicker never leaves the lesson. In a room it first shows a question's answer."""
        step = self.step
        if presenting and not (self.done or step.goal) and (step.done or not step.sentence):
            self._give_away()
        elif self.index + 1 < len(self.lesson.steps):
            self._go_to(self.index + 1)

    def back(self) -> None:
        if self.index:
            self._go_to(self.index - 1)

    def _end(self) -> None:
        self._watching, self._judged = False, ()
        self._parts.lesson.active = False
        self._arrangement.hide_parts({})
        self._state.player.speed = self._parts.transport.speed.value()

    def _go_on(self) -> None:
        if self.index + 1 < len(self.lesson.steps):
            self._go_to(self.index + 1)
        elif self.lesson.following:
            self._start(self.lesson.following)
        else:
            self._filing.bring_back()

    def _go_to(self, index: int) -> None:
        # Space must now play, not press Next again, and a half-typed number stay in its own step.
        self._parts.canvas.setFocus()
        self.index, self._seen_unmet = index, False
        self.done = self.step.only_read
        self.record.arrive(index)
        memory.keep(self.record)
        # A teacher's own rehearsal must not show the class the answers.
        typed = self.record.at(index).answer if self._resuming else ""
        self.card.show_step(self.lesson, index, typed)
        if self.done:
            self.card.show_done("")
        self._set_up(self.step.start)

    def _set_up(self, given: StepState) -> None:
        state = self._state
        self._watching, self._given = False, given
        self._verdict.clear()
        self._filing.lend(given.project, self.lesson.title)
        if given.view is not None:
            state.set_option(OPEN_VIEW, given.view)
        self._arrangement.hide_parts(
            {each: hide for name, hide in given.hiding for each in CONTROLS[name]}, given.side
        )
        if given.large != "canvas":
            self._arrangement.enlarge(given.large, given.fill)
        else:
            self._arrangement.arrange()
        if given.tool:
            state.pointer.choose_tool(given.tool)  # type: ignore[arg-type]
        state.pointer.pin(given.probe)
        data = state.document.dataset
        state.pointer.select(data.numbers[data.rows_of(np.array(given.selected, np.int64))])
        # With no play bar to watch, a leisurely run would look like a step that ignores you.
        watched = self._arrangement.shows("transport")
        state.player.speed = self._parts.transport.speed.value() if watched else 4.0
        if given.run:
            player = state.player
            begin = {"finished": player.skip_to_end, "playing": player.play, "paused": player.pause}
            state.playback(begin[given.run])
        self._options = dict(state.options)
        self._watching, self._arriving = True, given.run == "finished"

    def _answer(self, index: int) -> None:
        answer = self.step.answers[index]
        self.card.show_reply(index, answer)
        self._note(answer.text, answer.right)

    def _check(self) -> None:
        step, card = self.step, self.card
        if step.sentence:
            if card.sentence.toPlainText().strip():
                card.show_done(step.done, "Kept")
                self._succeed()
        elif not math.isfinite(value := _amount(card.number.text())):
            card.show_miss(NOT_A_NUMBER)
        elif step.accepts(value):
            card.show_done(step.done, "Right")
            self._note(f"{value:.15g}", right=True)
        else:
            card.show_miss(TRY_AGAIN)
            self._note(f"{value:.15g}", right=False)

    def _keep_sentence(self) -> None:
        self.record.write(self.index, self.card.sentence.toPlainText())
        memory.keep(self.record)

    def _note(self, answer: str, right: bool) -> None:
        if not self.done:
            self.record.attempt(self.index, answer, right)
            memory.keep(self.record)
        if right:
            self._succeed()

    def _succeed(self) -> None:
        was_done, self.done = self.done, True
        if not self.step.answers:  # the field lets go of the keys
            self._parts.canvas.setFocus()
        if self.step.reveal and not was_done:
            self._set_up(self.step.reveal)

    def _give_away(self) -> None:
        """Show a room the answer, which is nobody's attempt."""
        step = self.step
        if step.answers:
            index = [answer.right for answer in step.answers].index(True)
            self.card.show_reply(index, step.answers[index])
        elif step.number is not None:
            self.card.number.setText(f"{step.number:.15g}")
            self.card.show_done(step.done, "Right")
        else:
            self.card.show_done(step.done)
        self._succeed()

    def _watch(self) -> None:
        situation = self._situation() if self._watching else None
        if situation is None:
            return
        goal = self.step.goal
        self.card.strayed.setVisible(not ABOUT_THE_POINTS & goal.keys() and situation.edited)
        if self.done or not goal:
            return
        changed = not self._is_as_set_up(situation)
        quick = is_small(situation.frame) and not any(MEASURES[name].slow for name in goal)
        self._verdict.get(situation, lambda: [(is_met(goal, situation), changed)], quick)
        self._judge()

    def _judge(self) -> None:
        """Only a change counts: a goal that the set-up itself meets is not the learner's doing."""
        if self.done or not self._watching or self._verdict.value is None:
            return
        met, changed = self._verdict.value
        if not met:
            self._seen_unmet = True
        elif self._seen_unmet or changed:
            self.card.show_done(self.step.done or "That is it.")
            self.record.attempt(self.index, "", right=True)
            memory.keep(self.record)
            self.done = True

    def _is_as_set_up(self, situation: Situation) -> bool:
        given = self._given
        return (
            self._state.document is given.project.document
            and self._state.pointer.probe is given.probe
            and self._state.pointer.selection.tolist() == given.selected
            and situation.options == self._options
        )

    def _situation(self) -> Situation | None:
        """None while there is nothing new to judge."""
        state, pointer = self._state, self._state.pointer
        frame, document = state.frame, self._given.project.document
        if frame is None or not state.player.settled:
            return None
        # A run on its way to the end that the step begins with is still part of the set-up.
        untouched = state.document is document
        self._arriving = self._arriving and untouched and state.player.playing
        place, row = pointer.probe, None
        if len(rows := frame.dataset.rows_of(pointer.selection[:1])):
            place, row = frame.dataset.points[rows[0]], int(rows[0])
        key = (frame, row, None if place is None else tuple(place), dict(state.options))
        if self._arriving or key == self._judged:
            return None
        self._judged = key
        options, pause = dict(state.options), self._verdict.pause
        return Situation(frame, document.dataset, options, place, row, pause)


def _amount(text: str) -> float:
    """A number, or a fraction such as 1/16. NaN for anything else."""
    top, slash, bottom = text.partition("/")
    divisor = parse_number(bottom) if slash else 1.0
    return parse_number(top) / divisor if divisor else math.nan
