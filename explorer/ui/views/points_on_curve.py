"""A plot in which each point lies on a curve, at some number of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QMouseEvent

from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import hover_mark, point_markers
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.views.view import FramePlot, is_small, row_in_focus

_MOST_MARKS = 360


@dataclass(frozen=True, eq=False)
class CurvePoints:
    """The rows of some of a frame's points, their `values`, and the range of all the values."""

    frame: Frame
    row: int
    rows: Integers
    values: Floats
    low: float
    high: float


def curve_points(frame: Frame, row: int, values: Floats) -> CurvePoints:
    """Of the points of one class that would hide each other, only one."""
    low, high = float(values.min()), float(values.max())
    rows: Integers = np.arange(len(values))
    if len(values) > _MOST_MARKS:
        classes = len(frame.dataset.classes)
        slots = max(24, _MOST_MARKS // (1 + len(frame.problem.classes)))
        places = (
            (values - low) * ((slots - 1) / (high - low) if high - low > 1e-300 else 0)
        ).astype(np.intp)
        chosen = np.full(slots * classes, -1)
        chosen[places * classes + frame.dataset.labels] = rows
        rows = chosen[chosen >= 0]
    return CurvePoints(frame, row, rows, values[rows], low, high)


class PointsOnCurve(FramePlot):
    """Hovering and clicking its points work as they do on the canvas."""

    def __init__(self, state: State, name: str) -> None:
        super().__init__(state, name)
        self.shown: Deferred[CurvePoints] = Deferred(self, state, self.refresh)
        self._shown: tuple[Floats, Integers] = (np.empty((0, 2)), np.empty(0, dtype=int))

    def values(self, hypothesis: Hypothesis, scores: Floats, truth: Integers, row: int) -> Floats:
        """Each point's place along the curve. It may be called on another thread."""
        raise NotImplementedError

    def set_legend(self, entries: Sequence[Entry], rows: int = 1) -> None:
        counted = self.frame is not None and self.frame.dataset.counts is not None
        super().set_legend([*entries, *[Entry("area: count")] * counted], rows + counted)

    def current_points(self, frame: Frame) -> CurvePoints | None:
        row = row_in_focus(self.state, frame)

        def job() -> list[CurvePoints]:
            values = self.values(frame.hypothesis, frame.scores, frame.problem.truth, row)
            return [curve_points(frame, row, values)]

        return self.shown.get((frame, row), job, is_small(frame), (row, frame.hypothesis.mode))

    def glided(self, shown: CurvePoints) -> tuple[Floats, Floats]:
        """The scores and the values of the points, in the picture on show."""
        frame, hypothesis = shown.frame, self.gliding(shown.frame)
        if hypothesis is frame.hypothesis:
            return frame.scores[:, shown.rows], shown.values
        with np.errstate(all="ignore"):
            scores = np.nan_to_num(hypothesis.scores(frame.dataset.points[shown.rows]))
            return scores, self.values(
                hypothesis, scores, frame.problem.truth[shown.rows], shown.row
            )

    def draw_points(self, layer: Layer, shown: CurvePoints, places: Floats) -> None:
        data, pixels = shown.frame.dataset, layer.view.to_pixels(places)
        size = 9 if len(pixels) < 80 else 7
        layer.stamp(pixels, *point_markers(data, shown.rows, shown.frame.problem.held_out, size))
        self._shown = pixels, data.numbers[shown.rows]

    def draw_subject(self, layer: Layer, x: float, y: float, text: str) -> None:
        view, look = layer.view, layer.theme
        x, y = np.clip([x, y], [view.left, view.bottom], [view.right, view.top])
        layer.line([[x, view.bottom], [x, y], [view.left, y]], look.accent, 1, dashed=True)
        layer.markers([x, y], hover_mark(6))
        side = 1 if x < (view.left + view.right) / 2 else -1
        layer.label([x, y], text, look.ink, side, 2 if y < (view.bottom + view.top) / 2 else -2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixels, numbers = self._shown
        distances = np.hypot(*(pixels - self.pixel_of(event)).T)
        near = len(distances) and distances.min() < 10
        self.state.pointer.hover(None, int(numbers[distances.argmin()]) if near else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        hovered = self.state.pointer.hovered
        self.state.pointer.select(np.array([] if hovered is None else [hovered], dtype=np.int64))

    def leaveEvent(self, event: QEvent) -> None:
        self.state.pointer.hover(None, None)
