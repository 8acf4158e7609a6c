"""The least-squares line, and how points that are plainly right drag it away."""

import numpy as np

from explorer.document import edits
from explorer.geometry.boundaries import as_curves, boundary_lines, curve_lattice
from explorer.geometry.slice import SlicedModel
from explorer.geometry.viewport import padded
from explorer.model.analysis.least_squares import LeastSquares, far_points, least_squares
from explorer.model.limits import MAX_POINTS
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import faded
from explorer.ui.views.points_on_curve import CurvePoints, PointsOnCurve, curve_points
from explorer.ui.views.view import NEEDS_BINARY, DetailView, Obstacle, is_small
from explorer.ui.widgets.controls import LiveText, button, label
from explorer.ui.widgets.layout import STRETCH, row


class LinePlot(PointsOnCurve):
    """Each point's label against its fitted value, with the line that least squares believes in."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Labels against the least-squares fit")
        self.fit: tuple[LeastSquares, CurvePoints] | None = None

    def prepare_frame(self, frame: Frame) -> None:
        low, high = (self.fit[1].low, self.fit[1].high) if self.fit else (0.0, 1.0)
        low, high = padded(min(low, -0.1), max(high, 1.1), 0.05)
        self.set_axes((low, high, low, high), ("the line's prediction ŷ = θᵀx", "label y"))
        look = theme.current()
        self.set_legend([Entry("the line", look.alert), Entry("cut at 0.5", look.muted, True)])

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        layer.part("fit", self.fit, self._draw_fit)
        if self.fit:
            fit, shown = self.fit
            subject = self.state.pointer.subject(shown.frame.dataset)
            if subject and subject.row is not None:
                fitted, y = fit.fitted[subject.row], shown.frame.problem.truth[subject.row]
                self.draw_subject(layer, fitted, y, f"ŷ = {fitted:.4f}")

    def _draw_fit(self, layer: Layer) -> None:
        view, look = layer.view, layer.theme
        self.draw_grid(layer)
        for edge, beyond in ((0.0, view.bottom), (1.0, view.top)):
            layer.box([view.left, edge], [view.right, beyond], faded(look.alert, 0.07))
        layer.label([view.left, view.top], "not a probability", look.alert, 1, -1)
        layer.upright(0.5, look.muted)
        layer.line([[view.left, view.left], [view.right, view.right]], look.alert)
        if self.fit:
            shown = self.fit[1]
            labels = shown.frame.problem.truth[shown.rows]
            self.draw_points(layer, shown, np.column_stack([shown.values, labels]))


class LineView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot = LinePlot(state)
        tip = "Add a cluster of positive points far out on the positive side"
        self.add_far = button("Add far points", tip, self._add_far_points, "primary")
        self.counts = [LiveText("Least squares"), LiveText("Logistic regression")]
        note = label(
            "Far points on the correct side cost logistic regression nothing. The line is punished "
            "for being too right about them, and moves its boundary.",
            "note",
            wrap=True,
        )
        self._fit: Deferred[tuple[LeastSquares, CurvePoints]] = Deferred(
            self, state, self.refresh_with_overlay
        )
        self.lay_out(self.control(row(self.add_far, STRETCH)), self.plot, *self.counts, note)

    def obstacle(self, frame: Frame) -> Obstacle | None:
        return None if frame.hypothesis.mode.two_sided else NEEDS_BINARY

    def show_frame(self, frame: Frame) -> None:
        self.plot.fit = found = self._fit_for(frame)
        self.plot.show_frame(frame)
        self.add_far.setHidden(bool(self.state.slice.levels[0]))  # no level is far out
        if found:
            fit, points = found[0], found[1].frame.problem.objective.m
            self.counts[0].setText(
                f"Line: {fit.right:,} of {points:,} right, {fit.outside:,} outside 0 to 1"
            )
        self.counts[1].setText(f"Logistic: {frame.right:,} of {frame.problem.objective.m:,} right")

    def canvas_legend(self, frame: Frame) -> list[Entry]:
        return [] if self.obstacle(frame) else [Entry("least squares", theme.current().alert, True)]

    def draw_over_points(self, layer: Layer, glide: Glide) -> None:
        frame = glide.frame
        if not self.obstacle(frame) and (found := self._fit_for(frame)):
            model = SlicedModel(found[0].hypothesis, self.state.slice)
            layer.part("line", model, lambda own: _draw_line(own, model))

    def _fit_for(self, frame: Frame) -> tuple[LeastSquares, CurvePoints] | None:
        def job() -> list[tuple[LeastSquares, CurvePoints]]:
            fit = least_squares(frame.problem)
            return [(fit, curve_points(frame, 0, fit.fitted))]

        key = (frame.problem, frame.dataset.classes)
        return self._fit.get(key, job, is_small(frame), frame.dataset.axis_names)

    def _add_far_points(self) -> None:
        state, frame = self.state, self.state.frame
        positive = state.document.positive
        if frame is None or positive is None or not state.player.settled:
            return
        data = frame.dataset
        count = max(1, min(max(5, len(data) // 3), MAX_POINTS - len(data)))
        hypothesis = frame.hypothesis
        if not hypothesis.theta.any():  # θ = 0 has no positive side
            hypothesis = least_squares(frame.problem).hypothesis
        numeric = tuple(i for i in state.slice.axes if not data.predictors[i].levels)
        points = state.slice.snapped(far_points(hypothesis, data.points, count, numeric))
        state.bounds = None
        state.edit("Add far points", lambda d: edits.add_points(d, points, positive))


def _draw_line(layer: Layer, model: SlicedModel) -> None:
    view, colour = layer.view, layer.theme.alert
    layer.lines(boundary_lines(model, view), colour, 2, dashed=True)
    if model.slice.shows_probability:
        x, levels = curve_lattice(model.slice, view)
        layer.lines(as_curves(model.slice, x, model.grid_scores(x, levels)[0] + 0.5), colour)
