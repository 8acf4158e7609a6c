"""Each point at its score z on the curve g(z)."""

from functools import partial

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import sigmoid
from explorer.model.modes import BINARY, ONE_VS_REST, SOFTMAX
from explorer.model.numerals import number, short
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.points_on_curve import PointsOnCurve
from explorer.ui.views.view import ClassChoice, DetailView, class_in_focus, row_in_focus
from explorer.ui.widgets.controls import label

_NOTES = {
    BINARY: "The score z = θᵀx can be any number, and g squeezes it into a probability.",
    ONE_VS_REST: "Each class has its own score z and its own sigmoid: this class, or not. "
    "The class with the largest h wins.",
    SOFTMAX: "Softmax is a sigmoid too, of a class's lead over the rest: its score less the "
    "log of the sum of the others' exponentials. It has no threshold: the largest p wins.",
}


class SigmoidPlot(PointsOnCurve):
    _scores: Floats

    def values(self, hypothesis: Hypothesis, scores: Floats, truth: Integers, row: int) -> Floats:
        return hypothesis.mode.log_odds(scores, row)

    def prepare_frame(self, frame: Frame) -> None:
        shown, mode = self.current_points(frame), frame.hypothesis.mode
        self._scores = self.glided(shown)[1] if shown else np.empty(0)
        reach = 1.05 * float(abs(self._scores).max(initial=8.0))
        name = short(class_in_focus(self.state, frame))
        across = f"lead of {name} over the rest" if mode.competing else "score z"
        self.set_axes((-reach, reach, -0.06, 1.06), (across, f"P({name})"))
        look = theme.current()
        entries = [Entry("g(z) = 1 / (1 + e⁻ᶻ)", look.ink)]
        if mode.two_sided:
            entries.append(Entry(f"threshold {frame.hypothesis.threshold:g}", look.muted, True))
        self.set_legend(entries)

    def _draw_curves(self, frame: Frame, layer: Layer) -> None:
        view, look, hypothesis = layer.view, layer.theme, frame.hypothesis
        self.draw_grid(layer)
        if hypothesis.mode.two_sided:
            layer.level(hypothesis.threshold, look.muted)
            layer.upright(hypothesis.cut, look.muted)
        z = np.concatenate(
            [[view.left], np.linspace(-6.2, 6.2, 90), [min(view.right, 9), view.right]]
        )
        layer.line(np.column_stack([z, sigmoid(z)]), look.ink, 1.5)

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        key = (frame.hypothesis.mode, frame.hypothesis.threshold)
        layer.part("curves", key, partial(self._draw_curves, frame))
        if (shown := self.shown.value) and len(shown.rows) == len(self._scores):
            self.draw_points(layer, shown, np.column_stack([self._scores, sigmoid(self._scores)]))
        if subject := self.state.pointer.subject(frame.dataset):
            models, row = (frame.hypothesis, self.gliding(frame)), row_in_focus(self.state, frame)
            with np.errstate(all="ignore"):
                scores = np.hstack([each.scores(subject.place[None]) for each in models])
                z, drawn = odds = frame.hypothesis.mode.log_odds(scores, row)
            if np.isfinite(odds).all():
                h, height = sigmoid(odds)
                self.draw_subject(layer, drawn, height, f"g({number(z, 4)}) = {h:.4f}")


class SigmoidView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.choice, self.plot = ClassChoice(state), SigmoidPlot(state, "Sigmoid")
        self.note = label(role="note", wrap=True)
        self.lay_out(self.control(self.choice), self.plot, self.note)

    def show_frame(self, frame: Frame) -> None:
        self.choice.show_frame(frame)
        self.note.setText(_NOTES[frame.hypothesis.mode] + self.hint(" Hover over a point."))
        self.plot.show_frame(frame)
