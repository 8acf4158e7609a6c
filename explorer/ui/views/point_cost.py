"""What each point costs: on the curves −log h and −log(1 − h), and by its size on the canvas."""

from functools import partial

import numpy as np

from explorer.document.document import Document
from explorer.geometry.cloud import canvas_places
from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis, own_probability
from explorer.model.losses import LogLoss, sigmoid
from explorer.model.modes import BINARY, ONE_VS_REST, SOFTMAX
from explorer.model.numerals import number, short
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import marker_of, ring
from explorer.ui.plots.switches import RINGS
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.points_on_curve import PointsOnCurve
from explorer.ui.views.view import ClassChoice, DetailView, class_in_focus, is_small, row_in_focus
from explorer.ui.widgets.controls import check_box, label
from explorer.ui.widgets.layout import row

SIZES = "point_cost.sizes"
_HIGHEST = 5.0
# On the canvas a point's area is in proportion to its cost, up to this cost and this size.
_LARGEST_COST, _LARGEST_SIZE = 4.0, 30
_MOST_SIZED = 200
_NOTES = {
    BINARY: "A point that is confidently right costs almost nothing. "
    "One that is confidently wrong costs without limit.",
    ONE_VS_REST: "This is one class's binary model. A point pays one such cost for each class.",
    SOFTMAX: "A point pays −log p of its own class, however the rest is shared among the others.",
    "squared": "With squared error no point costs more than ½, however wrong it is.",
}


class PointCostPlot(PointsOnCurve):
    def values(self, hypothesis: Hypothesis, scores: Floats, truth: Integers, row: int) -> Floats:
        if hypothesis.mode.competing:
            return own_probability(hypothesis, scores, truth)
        return sigmoid(hypothesis.mode.log_odds(scores, row))

    def prepare_frame(self, frame: Frame) -> None:
        self.current_points(frame)
        look, name = theme.current(), short(class_in_focus(self.state, frame))
        squared = frame.problem.settings.squared_error
        top = 0.55 if squared else _HIGHEST
        if frame.hypothesis.mode.competing:
            across, entries = "p of the point's own class", [Entry("−log p", look.ink)]
        else:
            yes, no = ("½(1 − h)²", "½h²") if squared else ("−log h", "−log(1 − h)")
            across = f"h = P({name})"
            entries = [Entry(f"y = 1: {yes}", look.ink), Entry(f"y = 0: {no}", look.muted, True)]
        self.set_axes((-0.04, 1.04, -0.04 * top, 1.04 * top), (across, "cost"))
        self.set_legend(entries)

    def _draw_curves(self, frame: Frame, layer: Layer) -> None:
        self.draw_grid(layer)
        z, look, competing = np.linspace(-6, 6, 80), layer.theme, frame.hypothesis.mode.competing
        loss = LogLoss() if competing else frame.problem.loss
        for y in (True,) if competing else (True, False):
            curve = np.column_stack([sigmoid(z), loss.costs(z[None], np.full((1, len(z)), y))])
            layer.line(curve, look.ink if y else look.muted, 1.5, dashed=not y)

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        key = (frame.hypothesis.mode, frame.problem.settings.squared_error)
        layer.part("curves", key, partial(self._draw_curves, frame))
        if shown := self.shown.value:
            scores, values = self.glided(shown)
            costs = _point_costs(shown.frame, scores, shown.row, shown.rows)
            self.draw_points(layer, shown, np.column_stack([values, costs.clip(0, _HIGHEST)]))
        subject = self.state.pointer.subject(frame.dataset)
        if subject and subject.row is not None:
            chance, cost = self._place_of(frame, frame.hypothesis, subject.row)
            x, y = self._place_of(frame, self.gliding(frame), subject.row)
            text = f"{frame.hypothesis.mode.letter} = {chance:.4f}, cost {number(cost, 4)}"
            self.draw_subject(layer, x, min(y, _HIGHEST), text)

    def _place_of(self, frame: Frame, hypothesis: Hypothesis, point: int) -> tuple[float, float]:
        rows, row = np.array([point]), row_in_focus(self.state, frame)
        scores = hypothesis.scores(frame.dataset.points[rows])
        chance = self.values(hypothesis, scores, frame.problem.truth[rows], row)
        return chance.item(), _point_costs(frame, scores, row, rows).item()


def _point_costs(frame: Frame, scores: Floats, row: int, rows: Integers) -> Floats:
    """Of the points in those rows, which have those scores."""
    models = slice(None) if frame.hypothesis.mode.competing else slice(row, row + 1)
    return frame.problem.loss.costs(scores[models], frame.problem.targets[models][:, rows])


def costliest(frame: Frame) -> tuple[Frame, Integers, Floats]:
    """The rows of the points that cost most, and their costs."""
    scores, targets, loss = frame.scores, frame.problem.targets, frame.problem.loss
    # With one row of scores, the margin ranks the points as their cost does, and far sooner.
    merit = (
        scores[0] * (2 * targets[0].view(np.int8) - 1)
        if len(scores) == 1
        else -loss.costs(scores, targets)
    )
    rows = np.argpartition(merit, min(_MOST_SIZED, len(merit) - 1))[:_MOST_SIZED]
    return frame, rows, loss.costs(scores[:, rows], targets[:, rows])


class PointCostView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.choice, self.plot = ClassChoice(state), PointCostPlot(state, "Cost of a point")
        tip = "Draw each point on the canvas with an area in proportion to its cost"
        self.sizes = check_box("Size points by cost", tip, partial(state.set_option, SIZES))
        self.note = label(role="note", wrap=True)
        self._costliest: Deferred[tuple[Frame, Integers, Floats]] = Deferred(
            self, state, self.overlay_changed.emit
        )
        self.lay_out(self.control(row(self.sizes, self.choice, spacing=12)), self.plot, self.note)

    def show_frame(self, frame: Frame) -> None:
        mode = frame.hypothesis.mode
        self.choice.show_frame(frame, mode is ONE_VS_REST)
        self.sizes.setVisible(frame.dataset.counts is None)
        self.sizes.setChecked(self.state.option(SIZES, True))
        self.note.setText(_NOTES["squared" if frame.problem.settings.squared_error else mode])
        self.plot.show_frame(frame)

    def canvas_legend(self, frame: Frame) -> list[Entry]:
        some = f" (the {_MOST_SIZED} costliest)" * (len(frame.dataset) > _MOST_SIZED)
        return [Entry(f"area: cost{some}")] if self.shrinks_points() else []

    def shrinks_points(self) -> bool:
        """Where there are counts, a point's area stands for its count already."""
        return bool(self.state.option(SIZES, True)) and self.state.document.dataset.counts is None

    def draw_over_points(self, layer: Layer, glide: Glide) -> None:
        frame = glide.frame
        if not self.shrinks_points():
            return
        found = self._costliest.get(
            frame, lambda: [costliest(frame)], is_small(frame), frame.dataset.axis_names
        )
        if found is None:
            return
        then, rows, _ = found
        data, problem, hypothesis = then.dataset, then.problem, glide.hypothesis_for(then)
        with np.errstate(all="ignore"):
            scores = hypothesis.scores(data.points[rows])
            costs = np.nan_to_num(problem.loss.costs(scores, problem.targets[:, rows]))
        largest = _LARGEST_SIZE if len(data) <= 5 * _MOST_SIZED else _LARGEST_SIZE / 2.5
        sizes = np.rint(largest * np.sqrt(np.minimum(costs / _LARGEST_COST, 1))).astype(int)
        places = canvas_places(Document(data, problem.settings), self.state.slice, rows)
        pixels = layer.view.to_pixels(places)
        seen = sizes > 4
        if largest == _LARGEST_SIZE and hypothesis.theta.any() and RINGS.is_on(self.state):
            # Grown points cover the canvas's own rings.
            wrong = seen & (hypothesis.decide(scores) != problem.truth[rows])
            layer.stamp_each(
                pixels[wrong], lambda size: ring(1.4 * size + 3, layer.theme.ink, 1.2), sizes[wrong]
            )
        traits = data.labels[rows][seen], sizes[seen]
        layer.stamp_each(pixels[seen], lambda k, size: marker_of(data.classes[k], size), *traits)
