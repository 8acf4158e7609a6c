"""A plot of a cost landscape, with runs' paths on it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from explorer.geometry.boundaries import contours, nested_regions
from explorer.geometry.viewport import Bounds
from explorer.model.analysis.landscape import Landscape, path_of
from explorer.model.arrays import Floats
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import CROSS, Marker, dot, ring
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import mixed
from explorer.ui.views.view import FramePlot, Obstacle
from explorer.ui.widgets.controls import described

NEEDS_TWO_WEIGHTS = Obstacle("A landscape needs two weights, and only the intercept is on.")
_LEVELS = 9


def comparable(frame: Frame) -> list[int]:
    """Which of the frame's positions have weights that mean the same as the main run's."""
    return [
        index
        for index, position in enumerate(frame.positions)
        if position.problem.settings.same_weights(frame.problem.settings)
    ]


class ContourPlot(FramePlot):
    """A click calls `start_at`.

    paths    for each run on show, its index among the frame's positions and its colour
    minimum  the θ to mark as such, if any
    """

    def __init__(self, state: State, name: str, start_at: Callable[[Floats], None]) -> None:
        super().__init__(state, name)
        described(self, name, "Click to start from there")
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.landscape: Landscape | None = None
        self.minimum: Floats | None = None
        self.titles = ("", "")
        self.entries: list[Entry] = []
        self.paths: Sequence[tuple[int, str]] = ()
        self._start_at = start_at
        self._projected: dict[object, tuple[Floats, Floats]] = {}

    def bounds_of(self, land: Landscape) -> Bounds:
        return land.a[0], land.a[-1], land.b[0], land.b[-1]

    def prepare_frame(self, frame: Frame) -> None:
        if land := self.landscape:
            self.set_axes(self.bounds_of(land), self.titles)
        self.set_legend(self.entries, 2)

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        land, glide = self.landscape, self.state.glide
        if land is None or glide is None or glide.frame is not frame:
            return
        layer.part("contours", land, partial(_draw_contours, land), cached=True)
        known, self._projected = self._projected, {}
        for index, colour in reversed(self.paths):
            (step, hypothesis), run = glide.poses[index], frame.positions[index].run
            if hypothesis.theta.shape != land.plane.origin.shape:
                continue
            key = (run, land.plane, run.steps if run.outcome or run.steps < 32 else run.steps // 32)
            if key not in known:
                steps, thetas = path_of(run)
                known[key] = steps, land.plane.project(thetas)
            steps, places = self._projected[key] = known[key]
            trail = np.concatenate(
                [places[steps < step], land.plane.project(hypothesis.theta[None])]
            )
            layer.line(trail, colour, 1.8)
            marked = np.concatenate([trail[:-1][:25], trail[[0, -1]]])
            passed = dot(colour, 4.5)._replace(edge=colour)
            markers = [passed, ring(9, colour, 1.6), dot(colour, 11)]
            choices = np.array([0] * (len(marked) - 2) + [1, 2])
            layer.stamp(layer.view.to_pixels(marked), markers, choices)
        if self.minimum is not None:
            layer.markers(land.plane.project(self.minimum[None]), minimum_mark())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        if self.landscape and self.view.contains(pixel):
            self._start_at(self.landscape.plane.theta(*self.view.to_data(pixel)))


def minimum_mark() -> Marker:
    return ring(7, theme.current().ink, 1.6)._replace(shape=CROSS)


def _draw_contours(land: Landscape, layer: Layer) -> None:
    """Higher ground is greyer."""
    look, low = layer.theme, land.costs.min()
    # Closer together near the bottom, where the run spends its time.
    levels = low + np.ptp(land.costs) * np.linspace(0.07, 0.93, _LEVELS) ** 2.5
    for k, outlines in enumerate(nested_regions(land.a, land.b, land.costs, levels), 1):
        layer.fill(outlines, mixed(look.paper, look.muted, 0.42 * k / _LEVELS))
    lines = [contours(land.a, land.b, land.costs, level) for level in levels]
    layer.lines([line for each in lines for line in each], mixed(look.paper, look.muted, 0.6), 0.8)
    for level, each in list(zip(levels, lines, strict=True))[2::3]:
        if each and layer.view.width > 180:
            vertices = np.concatenate(each)
            pixels = layer.view.to_pixels(vertices)
            # Along the line from the middle to the top left corner, where paths seldom run.
            astray = abs(pixels[:, 0] / layer.view.width - pixels[:, 1] / layer.view.height)
            best = (astray + (pixels[:, 0] > layer.view.width / 2)).argmin()
            if layer.view.contains(pixels[best]) and pixels[best, 1] <= layer.view.height / 2:
                layer.label(vertices[best], f"{level:.3g}", look.muted, 0, 0)
