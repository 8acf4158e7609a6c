"""One calm line under the plot: what is happening to the run, why, and a cure."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QWidget

from explorer.document import edits
from explorer.model.run import Run
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views import OPEN_VIEW
from explorer.ui.widgets.controls import LiveText, as_tip, button, label, pop_up
from explorer.ui.widgets.layout import (
    STRETCH,
    column,
    holding,
    keeping_its_room,
    row,
    turn,
    with_role,
)

if TYPE_CHECKING:
    from explorer.model.diagnoses import Diagnosis

# The line waits this long for edits to stop, so that it never flickers under a drag.
_CALM_MS = 400


class Advice(QWidget):
    """It keeps its height when it has nothing to say, so that the canvas stays still."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.diagnoses: list[Diagnosis] = []
        self._found: Deferred[list[Diagnosis]] = Deferred(self, state, self._arrived)
        self._seen: object = None
        self.message = LiveText("Diagnosis")
        self.why = button("Why?", "What this means", self._explain)
        self.fix = button(
            "Fix", "Apply the cure. It can be undone.", lambda: self.cure(self.diagnoses[0])
        )
        buttons = row(self.why, self.fix, spacing=4)
        self._line = with_role(row(self.message, buttons, margins=(10, 2, 3, 2)), "advice")
        holding(self, column(self._line, margins=(10, 2, 12, 4)))
        self.set_narrow(False)
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MS)
        self._calm.timeout.connect(self._examine)
        state.clock.beat.connect(self._watch)
        state.opened.connect(lambda: self._show([]))

    @property
    def pending(self) -> bool:
        return self._calm.isActive()

    def set_narrow(self, narrow: bool) -> None:
        """In a narrow column the words wrap, and it takes room only while it has some."""
        self.message.set_wrapping(narrow)
        turn(self._line, across=not narrow)
        keeping_its_room(self._line, not narrow).setVisible(bool(self.diagnoses))

    def cure(self, diagnosis: "Diagnosis") -> None:
        state, fix = self._state, diagnosis.fix
        self._show([])
        state.edit(fix.title, lambda d: edits.configure(d, **fix.changes), carry_on=fix.carry_on)
        if "threshold" in fix.changes:  # accuracy falls, so show the recall that it buys
            state.set_option(OPEN_VIEW, "quality")

    def _evidence(self) -> tuple[object, ...] | None:
        """It changes when there is something new to judge: the run, its end, or twice the steps."""
        frame = self._state.frame
        waiting = not self._state.player.playing
        if frame is None or not isinstance(frame.run, Run):
            return None
        if waiting and not frame.step and not frame.outcome:
            return None  # what is wrong with a run is no news until it has begun
        run = frame.run
        return run, frame.hypothesis.threshold, run.outcome or run.steps.bit_length()

    def _watch(self) -> None:
        evidence, seen = self._evidence(), self._seen
        if evidence == seen:
            return
        self._seen = evidence
        if evidence is None or not isinstance(seen, tuple) or evidence[:2] != seen[:2]:
            self._found.clear()
            self._calm.stop()
        if evidence is None:
            self._show([])
        elif not self.pending:
            self._calm.start()

    def _examine(self) -> None:
        from explorer.model.diagnoses import diagnose  # not needed for the first paint

        if (frame := self._state.frame) and isinstance(run := frame.run, Run):
            threshold, pause = frame.hypothesis.threshold, self._found.pause
            self._found.get(self._evidence(), lambda: [diagnose(run, pause, threshold=threshold)])

    def _arrived(self) -> None:
        self._show(self._found.value or [])

    def _show(self, diagnoses: "list[Diagnosis]") -> None:
        self.diagnoses = diagnoses
        self._line.setVisible(bool(diagnoses))
        if diagnoses:
            self.message.setText(diagnoses[0].message)
            self.message.setToolTip(as_tip(diagnoses[0].message))
            self.fix.setText(diagnoses[0].fix.title)
            self.fix.setAccessibleName(diagnoses[0].fix.title)

    def _explain(self) -> None:
        """Every diagnosis in full, in a popup that any click dismisses."""
        parts: list[QWidget] = []
        for diagnosis in self.diagnoses:
            cure = button(diagnosis.fix.title, "Apply this cure", partial(self.cure, diagnosis))
            cure.clicked.connect(lambda: popup.close())
            words = label(diagnosis.message, "heading", True), label(diagnosis.why, wrap=True)
            parts.append(column(*words, row(cure, STRETCH)))
        page = column(*parts, margins=(14,) * 4, spacing=16)
        width = theme.current().px(420)
        page.setFixedSize(width, page.heightForWidth(width))
        popup: QWidget = pop_up(page, self, QPoint(self.width() - width - 14, -page.height() - 6))
