"""Log loss beside squared error, over the same weights and from the same start."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.document.document import Document
from explorer.geometry.ticks import Ticks, linear_ticks
from explorer.model.analysis.landscape import Landscape, plane_of_steepness, survey
from explorer.model.analysis.reference import best_fit
from explorer.model.arrays import Floats
from explorer.model.pausing import Pause
from explorer.model.problem import Problem
from explorer.model.settings import COSTS
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.legend import Entry
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.contour_plot import NEEDS_TWO_WEIGHTS, ContourPlot, comparable
from explorer.ui.views.view import NEEDS_BINARY, DetailView, FramePlot, Obstacle
from explorer.ui.widgets.controls import button, label
from explorer.ui.widgets.fields import Segments
from explorer.ui.widgets.layout import keeping_its_room, row

_COSTS = {name: each.title for name, each in COSTS.items()}
# With every score this low, squared error's gradient is about 10⁻⁷, and log loss's about ½.
BAD_SCORE = -15.0
_REACH = 18.0
_NOTE = (
    "Each map is J as the sigmoid shifts (mean score) and sharpens (steepness). Greyer is "
    "higher. On squared error's plateaus descent stalls."
)


@dataclass(frozen=True, eq=False)
class LandscapePair:
    """Both landscapes, and the index of the row of each that passes nearest the best weights."""

    landscapes: tuple[Landscape, Landscape]
    row: int


def _pairs(problem: Problem, pause: Pause) -> Iterator[LandscapePair | None]:
    plane, spread = plane_of_steepness(problem.objective, best_fit(problem, pause).theta)
    spread = min(spread, 6.0)
    bounds = (-_REACH, _REACH, -10.0, 14.0)
    both = (survey(problem.with_settings(cost=cost).objective, plane, bounds) for cost in _COSTS)
    for log, squared in zip(*both, strict=True):
        yield (
            LandscapePair((log, squared), int(abs(log.b - spread).argmin()))
            if log and squared
            else None
        )


class CrossSection(FramePlot):
    """Both costs along one line of the landscapes, each scaled to fill the plot."""

    left_width = 20

    def __init__(self, state: State) -> None:
        super().__init__(state, "A cut through both landscapes")
        self.pair: LandscapePair | None = None
        self.colours = ["", ""]

    def prepare_frame(self, frame: Frame) -> None:
        titles = ("mean score, at the best steepness", "J")
        self.set_axes((-_REACH, _REACH, -0.08, 1.08), titles, (linear_ticks, _no_ticks))
        self.set_legend(
            [Entry("one bowl", self.colours[0]), Entry("flat, so not convex", self.colours[1])]
        )

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        layer.part("curves", (self.pair, self.colours), self._draw_curves)

    def _draw_curves(self, layer: Layer) -> None:
        self.draw_grid(layer)
        if self.pair:
            for land, colour in zip(self.pair.landscapes, self.colours, strict=True):
                costs = land.costs[self.pair.row] - land.costs[self.pair.row].min()
                layer.line(np.column_stack([land.a, costs / (costs.max() or 1)]), colour)


def _no_ticks(low: float, high: float, most: float) -> Ticks:
    return Ticks((), ())


class LogLossView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.cost = Segments(
            {cost: (name.capitalize(), f"Train with {name}") for cost, name in _COSTS.items()},
            lambda cost: state.edit(
                "Change the cost", lambda d: _with_cost(d, cost, race=bool(d.rivals))
            ),
        )
        tip = "Run both costs from weights that are sure that every point is negative"
        self.bad_start = button("Bad start", tip, self._start_badly, "primary")
        self.plots = [
            ContourPlot(state, f"The landscape of {name}", self._race_from)
            for name in _COSTS.values()
        ]
        self.plots[0].left_width, self.plots[1].left_width = 42, 26
        self.cut = CrossSection(state)
        self._pair: Deferred[LandscapePair] = Deferred(self, state, self.refresh)
        both = row(*self.plots, spacing=0)
        both.setSizePolicy(self.cut.sizePolicy())
        self.note = label(role="note", wrap=True)
        self._maps = [keeping_its_room(part) for part in (both, self.cut)]
        self.lay_out(self.control(row(self.cost, self.bad_start)), *self._maps, self.note)
        self.share_height(both, 3)
        self.share_height(self.cut, 2)

    def obstacle(self, frame: Frame) -> Obstacle | None:
        if not frame.hypothesis.mode.two_sided:
            return NEEDS_BINARY
        return NEEDS_TWO_WEIGHTS if frame.hypothesis.theta.size < 2 else None

    def show_frame(self, frame: Frame) -> None:
        problem, pause, look = frame.problem, self._pair.pause, theme.current()
        settings = problem.settings
        key = (
            Same(problem.sample.points),
            Same(problem.sample.labels),
            Same(problem.sample.counts),
            problem.features.coding.variables,
            replace(settings, cost="log", alpha=None),
        )
        pair = self._pair.get(
            key, lambda: _pairs(problem, pause), family=frame.hypothesis.theta.shape
        )
        self.cost.show_value(settings.cost)
        self.note.setText(_NOTE + self.hint(" Click a map to race from there."))
        for part in self._maps:  # laying out three empty plots would only hold up the opening
            part.setVisible(pair is not None)
        # In a race the colours are the cost curve's. Otherwise each cost keeps its own.
        swapped = bool(frame.rivals) and settings.squared_error
        colours = [look.series_colour(k ^ swapped) for k in range(2)]
        for k, (plot, cost) in enumerate(zip(self.plots, _COSTS, strict=True)):
            plot.landscape = pair.landscapes[k] if pair else None
            plot.titles = ("mean score", "" if k else "steepness")
            plot.entries = [Entry(_COSTS[cost], colours[k])]
            plot.paths = [
                (index, look.series_colour(index if frame.rivals else k))
                for index in comparable(frame)
                if frame.positions[index].problem.settings.cost == cost
            ]
            plot.show_frame(frame)
        if self.cut.frame is None or (self.cut.pair, self.cut.colours) != (pair, colours):
            self.cut.pair, self.cut.colours = pair, colours
            self.cut.show_frame(frame)

    def _start_badly(self) -> None:
        if frame := self.state.frame:
            theta = np.zeros_like(frame.hypothesis.theta)
            theta[0, 0] = BAD_SCORE
            self._race_from(theta)

    def _race_from(self, theta: Floats) -> None:
        self.state.start_from(
            "Race the costs",
            theta,
            play=True,
            edit=lambda d: _with_cost(d, d.settings.cost, race=True),
        )


def _with_cost(document: Document, cost: str, race: bool) -> Document:
    other = replace(document.settings, cost="log" if cost == "squared" else "squared")
    return Document(document.dataset, replace(document.settings, cost=cost), (other,) * race)
