"""Each point at its score z on the curve g(z)."""

import math
from functools import partial

import numpy as np

from explorer.model.analysis.metrics import log_odds
from explorer.model.arrays import Floats
from explorer.model.losses import sigmoid
from explorer.model.notation import number, short
from explorer.training.frame import Frame
from explorer.ui import theme
from explorer.ui.controls import label
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.sketch import Sketch
from explorer.ui.plots.ticks import round_up
from explorer.ui.state import State
from explorer.ui.views.strip import StripPlot, subject_odds
from explorer.ui.views.view import ClassChoice, DetailView, class_in_focus

_NOTES = {
    "binary": "The score z = θᵀx can be any number, and g squeezes it into a probability. "
    "Hover over a point, here or on the canvas.",
    "ovr": "Each class has its own score z and its own sigmoid: this class, or not. "
    "The class with the largest h wins.",
    "softmax": "Softmax is a sigmoid too, of a class's lead over the rest: its score less the "
    "log of the sum of the others' exponentials. It has no threshold: the largest p wins.",
}


class SigmoidPlot(StripPlot):
    def values(self, frame: Frame, row: int) -> Floats:
        return log_odds(frame.hypothesis, frame.scores, row)

    def prepare_frame(self, frame: Frame) -> None:
        strip, mode = self.current_strip(frame), frame.hypothesis.mode
        widest = max(-strip.low, strip.high, 5.9) if strip else 5.9
        unit = round_up(widest) / 5
        reach = 1.04 * unit * math.ceil(widest / unit)
        name = short(class_in_focus(self.state, frame))
        across = f"lead of {name} over the rest" if mode == "softmax" else "score z"
        self.set_axes((-reach, reach, -0.06, 1.06), (across, f"P({name})"))
        look = theme.current()
        entries = [Entry("g(z) = 1 / (1 + e⁻ᶻ)", look.ink)]
        if mode == "binary":
            entries.append(Entry(f"threshold {frame.hypothesis.threshold:g}", look.muted, True))
        self.set_legend(entries)

    def _draw_curves(self, frame: Frame, sketch: Sketch) -> None:
        view, look, hypothesis = sketch.view, sketch.theme, frame.hypothesis
        self.draw_grid(sketch)
        if hypothesis.mode == "binary":
            sketch.level(hypothesis.threshold, look.muted)
            sketch.upright(hypothesis.cut, look.muted)
        z = np.concatenate(
            [[view.left], np.linspace(-6.2, 6.2, 90), [min(view.right, 9), view.right]]
        )
        sketch.line(np.column_stack([z, sigmoid(z)]), look.ink, 1.5)

    def draw_frame(self, sketch: Sketch, frame: Frame) -> None:
        key = (frame.hypothesis.mode, frame.hypothesis.threshold)
        self.backdrop.draw(sketch, key, partial(self._draw_curves, frame))
        if strip := self.strip.value:
            self.draw_points(sketch, strip, np.column_stack([strip.values, sigmoid(strip.values)]))
        if subject := subject_odds(self.state, frame):
            h = float(sigmoid(np.array(subject[:1]))[0])
            self.draw_subject(sketch, subject[0], h, f"g({number(subject[0], 4)}) = {h:.4f}")


class SigmoidView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.choice, self.plot = ClassChoice(state), SigmoidPlot(state, "Sigmoid")
        self.note = label(role="note", wrap=True)
        self.lay_out(self.control(self.choice), self.plot, self.note)

    def show_frame(self, frame: Frame) -> None:
        self.choice.show_frame(frame)
        self.note.setText(_NOTES[frame.hypothesis.mode])
        self.plot.show_frame(frame)
