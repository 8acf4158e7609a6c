"""The line at the foot of the window: where the run stands."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.model.notation import ending
from explorer.model.numerals import cost_text, counted, percent
from explorer.training.frame import Frame
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import LiveText
from explorer.ui.widgets.layout import column, holding, row, rule

_DOT = "  ·  "


class Status(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.line = LiveText("Status")
        self._rule, self._narrow = rule(), False
        holding(self, column(self._rule, row(self.line, margins=(14, 3, 8, 4)), spacing=0))
        state.clock.beat.connect(self._refresh)
        state.document_changed.connect(self._refresh)
        self._refresh()

    def set_narrow(self, narrow: bool) -> None:
        """In the side column it takes several lines."""
        self._narrow = narrow
        self._rule.setHidden(narrow)
        self.line.set_wrapping(narrow)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        frame, player, document = self._state.frame, self._state.player, self._state.document
        count = sum(document.dataset.class_counts)
        points = counted(count, "point")
        if not document.trainable:
            text = f"{points}{_DOT}training starts when two classes have points"
        elif frame is None:
            text = player.race.failure or f"{points}{_DOT}preparing…"
        else:
            text = frame_summary(frame, player.playing)
        if added := document.dataset.added:
            text += f"{_DOT}{added:,} added to the table's {count - added:,}"
        if self._narrow:
            parts = text.split(_DOT)
            if frame and self.width() > theme.current().px(290):
                parts[1:3] = [_DOT.join(parts[1:3])]
            text = "\n".join(parts)
        self.line.setText(text)


def frame_summary(frame: Frame, playing: bool) -> str:
    problem = frame.problem
    stage = f"{'Training,' if playing else 'Paused at'} step {frame.step:,}"
    parts = [
        ending(frame.outcome, frame.step) if frame.outcome else stage,
        f"J = {cost_text(frame.cost)}" + " (squared error)" * problem.settings.squared_error,
        _right(frame.right, problem.objective.m),
    ]
    if frame.rivals:
        parts[0] = f"{frame.titles[0]}: {parts[0][0].lower()}{parts[0][1:]}"
    if problem.test:
        parts.append(f"held out: {_right(frame.right_held_out, problem.test.m)}")
    if frame.hypothesis.mode.two_sided and frame.hypothesis.threshold != 0.5:
        parts.append(f"threshold {frame.hypothesis.threshold:g}")
    return _DOT.join(parts)


def _right(right: int, points: int) -> str:
    return f"{right:,} of {points:,} right ({percent(right / points)})"
