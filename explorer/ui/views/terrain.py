"""A plot of a cost landscape, with runs' paths on it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent

from explorer.model.analysis.landscape import Landscape, path_of
from explorer.model.arrays import Floats
from explorer.training.frame import Frame, Position
from explorer.training.race import same_weights
from explorer.ui.controls import described
from explorer.ui.plots.boundaries import contours, regions_above
from explorer.ui.plots.layers import Pause, SlowLayer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot, ring
from explorer.ui.plots.sketch import Sketch
from explorer.ui.state import State
from explorer.ui.theme import mixed
from explorer.ui.views.view import FramePlot, Obstacle

NEEDS_TWO_WEIGHTS = Obstacle("A landscape needs two weights, and only the intercept is on.")
_LEVELS = 9


def comparable(frame: Frame) -> list[tuple[Position, int]]:
    """The runs whose weights mean the same as the main run's, each with the index of its colour."""
    return [
        (position, index)
        for index, position in enumerate([frame, *frame.rivals])
        if same_weights(position.problem.settings, frame.problem.settings)
    ]


def contour_levels(costs: Floats) -> Floats:
    """Closer together near the bottom, where the run spends its time."""
    low, high = costs.min(), costs.max()
    levels: Floats = low + (high - low) * np.linspace(0.07, 0.93, _LEVELS) ** 2
    return levels


class Terrain(FramePlot):
    """`paths` pairs each run on show with the index of its colour. A click calls `start_at`."""

    def __init__(self, state: State, name: str, start_at: Callable[[Floats], None]) -> None:
        super().__init__(state, name)
        described(self, name, "Click to start from there")
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.landscape: Landscape | None = None
        self.titles = ("", "")
        self.entries: list[Entry] = []
        self.paths: Sequence[tuple[Position, int]] = ()
        self._start_at = start_at
        self._contours = SlowLayer(self, state, self.redraw)
        self._projected: dict[object, tuple[Floats, Floats]] = {}

    def prepare_frame(self, frame: Frame) -> None:
        if land := self.landscape:
            self.set_axes((land.a[0], land.a[-1], land.b[0], land.b[-1]), self.titles)
        self.set_legend(self.entries)

    def draw_frame(self, sketch: Sketch, frame: Frame) -> None:
        land = self.landscape
        if land is None:
            return
        self._contours.draw(sketch, land, partial(_draw_contours, land), family=self.titles)
        known, self._projected = self._projected, {}
        for position, index in reversed(self.paths):
            theta, run = position.hypothesis.theta, position.run
            if theta.shape != land.plane.origin.shape:
                continue
            key = (run, land.plane, run.steps if run.outcome else run.steps // 32)
            if key not in known:
                steps, thetas = path_of(run)
                known[key] = steps, land.plane.project(thetas)
            steps, places = self._projected[key] = known[key]
            trail = np.concatenate([places[steps < position.step], land.plane.project(theta[None])])
            colour = sketch.theme.series_colour(index)
            sketch.line(trail, colour, 1.8)
            sketch.markers(trail[1:25], dot(colour, 4.5)._replace(edge=colour))
            sketch.markers(trail[0], ring(9, colour, 1.6))
            sketch.markers(trail[-1], dot(colour, 11))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        if self.landscape and self.view.contains(pixel):
            self._start_at(self.landscape.plane.theta(*self.view.to_data(pixel)))


def _draw_contours(land: Landscape, sketch: Sketch, pause: Pause) -> None:
    """Higher ground is greyer."""
    look, levels = sketch.theme, contour_levels(land.costs)
    for k, level in enumerate(levels, 1):
        pause()
        tint = QColor(mixed(look.paper, look.muted, 0.42 * k / _LEVELS))
        sketch.fill(regions_above(land.a, land.b, land.costs, level), tint)
    lines = [contours(land.a, land.b, land.costs, level) for level in levels]
    sketch.lines([line for each in lines for line in each], mixed(look.paper, look.muted, 0.6), 0.8)
    for level, each in list(zip(levels, lines, strict=True))[2::3]:
        if each and sketch.view.width > 180:
            vertices = np.concatenate(each)
            pixels = sketch.view.to_pixels(vertices)
            # Along the line from the middle to the top left corner, where paths seldom run.
            astray = abs(pixels[:, 0] / sketch.view.width - pixels[:, 1] / sketch.view.height)
            place = vertices[(astray + (pixels[:, 0] > sketch.view.width / 2)).argmin()]
            if place[1] < (sketch.view.bottom + sketch.view.top) / 2:
                continue
            sketch.label(place, f"{level:.3g}", look.muted, 0, 0)
