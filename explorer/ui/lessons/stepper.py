"""Leads through a lesson's steps: sets each one up, and notices when it is done."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from explorer.document.document import Option
from explorer.files.lesson import Lesson, Step, StepState
from explorer.training.goals import ABOUT_THE_POINTS, Situation, is_met
from explorer.ui.filing.filing import Filing
from explorer.ui.lessons.card import Card
from explorer.ui.lessons.vocabulary import CONTROLS
from explorer.ui.views import OPEN_VIEW
from explorer.ui.window.arrangement import Arrangement


class LessonStepper(QObject):
    """A step is always set up afresh, so it is the same however the learner came to it.

    index  of the step on show
    done   whether its question has been answered rightly, or its goal met
    """

    lesson: Lesson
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
        self.card = self._parts.lesson.card = Card(self._answer)
        self.card.back.clicked.connect(lambda: self._go_to(self.index - 1))
        self.card.reset.clicked.connect(lambda: self._go_to(self.index))
        self.card.onward.clicked.connect(self._go_on)
        self.card.leave.clicked.connect(lambda: filing.bring_back())
        self._parts.lesson.setWidget(self.card)
        filing.brought_back.connect(self._end)
        state = self._state
        for signal in (state.clock.beat, state.pointer.moved, state.options_changed):
            signal.connect(self._watch)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def begin(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._go_to(0)
        if lesson.notes:
            self._state.noticed.emit("\n".join(lesson.notes))
        self._parts.lesson.active = True
        self._arrangement.arrange()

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
        self.done = not (self.step.answers or self.step.goal)
        self.card.show_step(self.lesson, index)
        if self.done:
            self.card.show_done("")
        self._set_up(self.step.start)

    def _set_up(self, given: StepState) -> None:
        state = self._state
        self._watching, self._given = False, given
        self._filing.lend(given.project, self.lesson.title)
        if given.view is not None:
            state.set_option(OPEN_VIEW, given.view)
        self._arrangement.hide_parts(
            {each: hide for name, hide in given.hiding for each in CONTROLS[name]}
        )
        if given.tool:
            state.pointer.choose_tool(given.tool)  # type: ignore[arg-type]
        state.pointer.pin(given.probe)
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
        if answer.right and not self.done:
            self.done = True
            if self.step.reveal:
                self._set_up(self.step.reveal)

    def _watch(self) -> None:
        situation = self._situation() if self._watching else None
        if situation is None:
            return
        goal = self.step.goal
        self.card.strayed.setVisible(not ABOUT_THE_POINTS & goal.keys() and situation.edited)
        if self.done or not goal:
            return
        # Only a change counts: a goal that the set-up itself meets is not the learner's doing.
        if not is_met(goal, situation):
            self._seen_unmet = True
        elif self._seen_unmet or not self._is_as_set_up(situation):
            self.done = True
            self.card.show_done(self.step.done or "That is it.")

    def _is_as_set_up(self, situation: Situation) -> bool:
        given = self._given
        return (
            self._state.document is given.project.document
            and situation.place is given.probe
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
        return Situation(frame, document.dataset, state.options, place, row)
