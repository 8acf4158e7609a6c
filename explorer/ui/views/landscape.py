"""Contours of J over two weights, or over the plane that best holds the run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analysis.landscape import (
    SAMPLE,
    Landscape,
    path_of,
    plane_of_path,
    plane_of_two,
    survey,
)
from explorer.model.arrays import Floats
from explorer.model.notation import counted, percent, short
from explorer.model.run import Run
from explorer.model.terms import term_symbol
from explorer.training.frame import Frame
from explorer.ui import theme
from explorer.ui.controls import label
from explorer.ui.deferred import Deferred
from explorer.ui.fields import Choice
from explorer.ui.layout import row
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot, ring
from explorer.ui.state import State
from explorer.ui.views.terrain import NEEDS_TWO_WEIGHTS, Terrain, comparable
from explorer.ui.views.view import DetailView, Obstacle

ACROSS, UP = "landscape.across", "landscape.up"
RUN_PLANE = -1


@dataclass(frozen=True, eq=False)
class Survey:
    """`share` of the path's spread lies in the plane. `step` is the one that it is fixed at."""

    landscape: Landscape
    share: float
    step: int


def _surveys(run: Run, first: int, second: int) -> Iterator[Survey | None]:
    steps, path = path_of(run)
    objective = run.problem.objective
    if first == RUN_PLANE:
        plane, share = plane_of_path(path)
        least = np.full(2, 0.5 / objective.magnitudes.max())
    else:
        plane, share = plane_of_two(path[-1], first, second), 1.0
        least = 0.5 / objective.magnitudes[np.array([first, second]) % path.shape[2]]
    places = plane.project(path)
    reach = 1.25 * abs(places - places[-1]).max(axis=0)
    reach = np.maximum(reach, least * max(1.0, 0.6 * (reach / least).max()))
    (left, bottom), (right, top) = places[-1] - reach, places[-1] + reach
    for landscape in survey(objective, plane, (left, right, bottom, top)):
        yield Survey(landscape, share, int(steps[-1])) if landscape else None


class LandscapeView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.across = Choice(
            "Across", "The weight on the horizontal axis", partial(state.set_option, ACROSS)
        )
        self.up = Choice("Up", "The weight on the vertical axis", partial(state.set_option, UP))
        self.plot = Terrain(state, "Cost landscape", self._start_at)
        self.note = label(role="note", wrap=True)
        self._survey: Deferred[Survey] = Deferred(self, state, self.refresh)
        self._key: tuple[object, ...] = ()
        self._clicked: Floats = np.empty(0)
        self._names: tuple[object, dict[int, str]] = (None, {})
        self.lay_out(self.control(row(self.across, self.up)), self.plot, self.note)

    def obstacle(self, frame: Frame) -> Obstacle | None:
        if frame.hypothesis.theta.size < 2:
            return NEEDS_TWO_WEIGHTS
        return None

    def show_frame(self, frame: Frame) -> None:
        names, run = self._weight_names(frame), frame.run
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

        # A run that was started by a click keeps the landscape that was clicked on.
        plane = (first, second, frame.problem)
        if not np.array_equal(run.start, self._clicked) or plane != self._key[:3]:
            self._key = (*plane, run, run.outcome or run.steps.bit_length() // 2)
        family = (first, second, frame.hypothesis.theta.shape)
        found = self._survey.get(self._key, lambda: _surveys(run, first, second), family=family)

        plot, look = self.plot, theme.current()
        plot.landscape = found.landscape if found else None
        plot.titles = ("along the run", "across the run")
        if first != RUN_PLANE:
            plot.titles = (names[first], names[second])
        plot.entries = [
            Entry("start", ring(8, look.accent)),
            Entry("now", dot(look.accent)),
            Entry("contours of J", look.muted),
        ]
        plot.paths = comparable(frame)
        plot.show_frame(frame)
        self.note.setText(_note(frame, found, first == RUN_PLANE) if found else "Working it out…")

    def _weight_names(self, frame: Frame) -> dict[int, str]:
        hypothesis, data = frame.hypothesis, frame.dataset
        key = (hypothesis.features.terms, hypothesis.row_classes, data.classes)
        if key != self._names[0]:
            several = len(hypothesis.theta) > 1
            names = [
                f"θ of {term_symbol(term)}" + f", {short(data.classes[k].name)}" * several
                for k in hypothesis.row_classes
                for term in hypothesis.features.terms
            ]
            self._names = (
                key,
                dict(enumerate(name.replace("θ of 1", "intercept", 1) for name in names)),
            )
        return self._names[1]

    def _start_at(self, theta: Floats) -> None:
        self._clicked = theta
        self.state.start_from("Start from here", theta, play=True)


def _note(frame: Frame, found: Survey, run_plane: bool) -> str:
    others = frame.hypothesis.theta.size - 2
    sentences = ["These are the scaled weights."] if frame.problem.settings.scaling else []
    if run_plane:
        sentences.append(
            f"The plane passes through step {found.step:,} and holds "
            f"{percent(min(found.share, 1))} of the path. Every other direction is held fixed."
        )
    elif others:
        sentences.append(
            f"Held fixed as at step {found.step:,}: {counted(others, 'other weight')}, "
            "so the path is a shadow on this slice."
        )
    else:
        sentences.append("There are no others, so nothing is held fixed.")
    if found.landscape.sampled:
        sentences.append(f"From {SAMPLE:,} points so far.")
    return " ".join([*sentences, "Click to start from there."])
