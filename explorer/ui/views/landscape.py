"""Contours of J over two weights, or over the plane that best holds the run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from explorer.geometry.viewport import Bounds, Viewport, panned, with_equal_units
from explorer.model.analysis.landscape import (
    SAMPLE,
    Landscape,
    Plane,
    path_of,
    plane_of_path,
    plane_of_two,
    survey,
)
from explorer.model.arrays import Floats
from explorer.model.notation import term_title
from explorer.model.numerals import counted, percent, short
from explorer.model.recording import Recording
from explorer.model.run import Run
from explorer.training.frame import Frame
from explorer.ui.plots.legend import Entry, run_entries
from explorer.ui.plots.markers import dot, ring
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.contour_plot import NEEDS_TWO_WEIGHTS, ContourPlot, comparable, minimum_mark
from explorer.ui.views.view import DetailView, Obstacle
from explorer.ui.widgets.controls import check_box, icon_button, label
from explorer.ui.widgets.fields import Choice
from explorer.ui.widgets.layout import STRETCH, row

ACROSS, UP, EQUAL = "landscape.across", "landscape.up", "landscape.equal_scales"
# How far it is zoomed in, and the middle of the view, in parts of the whole map from its middle.
_ZOOM, _X, _Y = "landscape.zoom", "landscape.x", "landscape.y"
RUN_PLANE = -1
_NEWTON_STEPS = 60


@dataclass(frozen=True, eq=False)
class Cut:
    """The plane that is mapped, and the `bounds` in it that hold the run and its rivals.

    It passes through the `optimum`, or if there is none through the run's θ at that `step`.
    `share` of the path's spread lies in it.
    """

    plane: Plane
    bounds: Bounds
    optimum: Floats | None
    step: int
    share: float


def _cut(
    run: Recording, rivals: list[Recording], first: int, second: int, optimum: Floats | None
) -> Cut:
    steps, path = path_of(run)
    if optimum is not None:
        path = np.concatenate([path, optimum[None]])
    magnitudes = run.problem.objective.magnitudes
    if first == RUN_PLANE:
        plane, share = plane_of_path(path)
        least = np.full(2, 0.5 / magnitudes.max())
    else:
        plane, share = plane_of_two(path[-1], first, second), 1.0
        least = 0.5 / magnitudes[np.array([first, second]) % path.shape[2]]
    places = plane.project(np.concatenate([*(path_of(each)[1] for each in rivals), path]))
    reach = 1.25 * abs(places - places[-1]).max(axis=0)
    reach = np.maximum(reach, least * max(1.0, 0.6 * (reach / least).max()))
    (left, bottom), (right, top) = places[-1] - reach, places[-1] + reach
    return Cut(plane, (left, right, bottom, top), optimum, int(steps[-1]), share)


def _optimum(run: Recording, pause: Callable[[], None]) -> Floats | None:
    if run.outcome != "converged":
        run = Run(run.problem.with_settings(optimizer="newton", steps=_NEWTON_STEPS)).train(pause)
    return run.at(run.steps)[0] if run.outcome == "converged" else None


class LandscapePlot(ContourPlot):
    """It can be zoomed, and dragged. `whole` is the view before either."""

    navigable = True
    moved = Signal()

    def __init__(self, state: State, start_at: Callable[[Floats], None]) -> None:
        super().__init__(state, "Cost landscape", start_at)
        self.whole: Bounds = (0.0, 1.0, 0.0, 1.0)
        self._pressed: tuple[Floats, Viewport] | None = None
        self._dragged = False
        self.field.geometryChanged.connect(self.moved)

    def shown_bounds(self) -> Bounds:
        middle, size = self._whole()
        zoom, x, y = (self.state.option(name, 0.0) for name in (_ZOOM, _X, _Y))
        middle = middle + size * np.clip([x, y], -1e3, 1e3)
        half = size / 2 / 2 ** np.clip(zoom, -10, 30)
        (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
        return left, right, bottom, top

    def bounds_of(self, land: Landscape) -> Bounds:
        return self.shown_bounds()

    def look_at(self, bounds: Bounds | None) -> None:
        """The choice is among the options, so that it is saved and exported."""
        zoom = x = y = 0.0
        if bounds:
            (middle, size), corners = self._whole(), np.reshape(bounds, (2, 2))
            zoom = float(np.log2(size[0] / np.ptp(corners[0])))
            x, y = ((corners.mean(axis=1) - middle) / size).tolist()
        self.state.options.update({_ZOOM: zoom, _X: x, _Y: y})
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragged = (self.pixel_of(event), self.view), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            move = self.pixel_of(event) - self._pressed[0]
            self._dragged = self._dragged or np.hypot(*move) > 4
            if self._dragged:
                self.look_at(panned(self._pressed[1], move))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not self._dragged:
            super().mouseReleaseEvent(event)
        self._pressed = None

    def _whole(self) -> tuple[Floats, Floats]:
        """Its middle and its size."""
        bounds, view = self.whole, self.view
        if self.state.option(EQUAL, True):
            bounds = with_equal_units(bounds, view.width, view.height)
        corners = np.reshape(bounds, (2, 2))
        return corners.mean(axis=1), np.ptp(corners, axis=1)


class Surveyor:
    """Chooses the plane and maps J over it, in the background, for a view that shows it."""

    def __init__(self, view: DetailView) -> None:
        self.state = state = view.state
        self.across = Choice(
            "Across", "The weight on the horizontal axis", partial(state.set_option, ACROSS)
        )
        self.up = Choice("Up", "The weight on the vertical axis", partial(state.set_option, UP))
        self.choices = row(self.across, self.up)
        self.titles = ("", "")
        self._cut: Deferred[Cut] = Deferred(view, state, view.refresh)
        self._survey: Deferred[Landscape] = Deferred(view, state, view.refresh)
        self._optimum: tuple[object, Floats | None] = (None, None)
        self._key: tuple[object, ...] = ()
        self.clicked: Floats = np.empty(0)

    def cut(self, frame: Frame) -> Cut | None:
        names, run = _weight_names(frame), frame.run
        first = self.state.option(
            ACROSS, 0 if len(names) == 2 else 1 if len(names) == 3 else RUN_PLANE
        )
        first = first if first in names else RUN_PLANE
        others = {k: name for k, name in names.items() if k != first}
        second = self.state.option(UP, first + 1)
        second = second if second in others else next(iter(others))
        self.across.show_choices({RUN_PLANE: "The plane of the run", **names}, first)
        self.up.show_choices(others, second)
        self.up.setVisible(first != RUN_PLANE)
        self.titles = ("along the run", "across the run")
        if first != RUN_PLANE:
            self.titles = (names[first], names[second])

        # A run that was started by a click keeps the landscape that was clicked on.
        plane = (first, second, frame.problem)
        racing = (frame.positions[k].run for k in comparable(frame) if k)
        rivals = [each for each in racing if each.outcome != "diverged"]
        if not np.array_equal(run.start, self.clicked) or plane != self._key[:3]:
            grown = [(r, r.outcome or r.steps.bit_length() // 2) for r in (run, *rivals)]
            self._key = (*plane, *grown)
        self._family = (first, second, frame.hypothesis.theta.shape)
        return self._cut.get(
            self._key,
            lambda: [_cut(run, rivals, first, second, self._optimum_of(run))],
            family=self._family,
        )

    def landscape(self, frame: Frame, cut: Cut, bounds: Bounds) -> Landscape | None:
        job = partial(survey, frame.problem.objective, cut.plane, bounds)
        return self._survey.get((cut, bounds), job, family=self._family)

    def note(self, frame: Frame, cut: Cut | None, land: Landscape | None) -> str:
        run_plane = self.across.value() == RUN_PLANE
        return _note(frame, cut, land, run_plane) if cut and land else "Working it out…"

    def _optimum_of(self, run: Recording) -> Floats | None:
        if self._optimum[0] is not run.problem:
            self._optimum = run.problem, _optimum(run, self._cut.pause)
        return self._optimum[1]


class LandscapeView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.surveyor = Surveyor(self)
        self.plot = LandscapePlot(state, self._start_at)
        tip = "Give both axes one scale, so that descent crosses the contours at right angles"
        self.equal = check_box("Equal scales", tip, partial(state.set_option, EQUAL))
        self.fit = icon_button(
            "fit", "Fit the landscape", "Show the whole run", lambda: self.plot.look_at(None)
        )
        self.note = label(role="note", wrap=True)
        scales = self.control(row(self.equal, STRETCH, self.fit))
        self.lay_out(self.control(self.surveyor.choices), self.plot, scales, self.note)
        self.plot.moved.connect(self.refresh, Qt.ConnectionType.QueuedConnection)

    def obstacle(self, frame: Frame) -> Obstacle | None:
        return NEEDS_TWO_WEIGHTS if frame.hypothesis.theta.size < 2 else None

    def show_frame(self, frame: Frame) -> None:
        self.equal.setChecked(self.state.option(EQUAL, True))

        plot, look, land = self.plot, theme.current(), None
        if cut := self.surveyor.cut(frame):
            plot.whole = cut.bounds
            land = self.surveyor.landscape(frame, cut, plot.shown_bounds())

        plot.landscape, plot.minimum = land, cut.optimum if cut else None
        plot.titles = self.surveyor.titles
        plot.paths = [(index, look.series_colour(index)) for index in comparable(frame)]
        plot.entries = [
            Entry("start", ring(8, look.accent)),
            Entry("now", dot(look.accent)),
            *[Entry("minimum", minimum_mark())] * (plot.minimum is not None),
            Entry("contours of J", look.muted),
            *(entry for k, entry in enumerate(run_entries(frame)) if k in comparable(frame)),
        ]
        plot.show_frame(frame)
        note = self.surveyor.note(frame, cut, land)
        self.note.setText(note + self.hint(" Click to start from there."))

    def _start_at(self, theta: Floats) -> None:
        self.surveyor.clicked = theta
        self.state.start_from("Start from here", theta, play=True)


def _weight_names(frame: Frame) -> dict[int, str]:
    symbols = [
        term_title(term, frame.dataset.coding, 18) for term in frame.hypothesis.features.terms
    ]
    terms = ["intercept" if symbol == "1" else f"θ of {symbol}" for symbol in symbols]
    classes = [short(frame.dataset.classes[k].name) for k in frame.hypothesis.row_classes]
    names = [f"{term}, {name}" for name in classes for term in terms] if classes[1:] else terms
    return dict(enumerate(names))


def _note(frame: Frame, cut: Cut, land: Landscape, run_plane: bool) -> str:
    others = frame.hypothesis.theta.size - 2
    anchor = f"step {cut.step:,}" if cut.optimum is None else "the minimum"
    sentences = ["These are the scaled weights."] if frame.problem.settings.scaling else []
    if run_plane:
        share = percent(min(cut.share, 1))
        sentences.append(f"The plane passes through {anchor} and holds {share} of the path.")
    elif others:
        sentences.append(
            f"Held fixed as at {anchor}: {counted(others, 'other weight')}, "
            "so the path is a shadow on this slice."
        )
    else:
        sentences.append("There are no others, so nothing is held fixed.")
    if land.sampled:
        sentences.append(f"From {SAMPLE:,} points so far.")
    return " ".join(sentences)
