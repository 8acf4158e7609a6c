"""J against the step, up to the playhead."""

import math

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.history import Curve
from explorer.model.notation import run_titles
from explorer.training.frame import Frame
from explorer.ui import theme
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.sketch import Sketch
from explorer.ui.plots.ticks import Ticks, linear_ticks, log_ticks, round_up
from explorer.ui.plots.viewport import Viewport
from explorer.ui.state import State
from explorer.ui.theme import mixed
from explorer.ui.views import OPEN_VIEW

LOG_STEPS, LOG_COST = "cost.log_steps", "cost.log_cost"
# Each earlier segment gets this share of the width, to the left of step 0.
_SLOT = 0.07
_SMALLEST_COST = 1e-16


class CostCurve(Plot):
    def __init__(self, state: State, beside_view: bool = False) -> None:
        super().__init__(state, "Cost curve")
        self.beside_view = beside_view
        self._curves: list[Curve] = []
        self._reach = 1.0
        self._earlier: tuple[object, list[Floats]] = (None, [])
        for signal in (state.frame_changed, state.options_changed):
            signal.connect(self.refresh)

    def prepare(self) -> None:
        frame, player, look = self.state.frame, self.state.player, theme.current()
        positions = [frame, *frame.rivals] if frame else []
        self._curves = [position.run.history.curve(position.step) for position in positions]
        lowest, highest = self._extremes()

        # The axes grow in round steps. Redrawing their labels on every frame would be restless.
        steps = round_up(max(frame.playhead if frame else 0, 10))
        if frame and player.race.finished and player.settled:
            steps = max(min(steps, player.race.available), 5)
        self._reach = float(self._across(np.array(steps)))
        if self.state.option(LOG_COST, False):
            bottom = math.floor(4 * math.log10(lowest) - 0.1) / 4
            top = math.ceil(4 * math.log10(highest) + 0.1) / 4
        else:
            unit = round_up(highest) / 10
            top = (math.floor(highest / unit + 0.3) + 1) * unit
            bottom = -0.04 * top
        left = -self._reach * (0.03 + _SLOT * len(player.earlier) * 1.3)
        self.set_axes(
            (left, 1.04 * self._reach, bottom, top),
            ("step", "cost J"),
            (
                log_step_ticks if self.state.option(LOG_STEPS, False) else _step_ticks,
                log_ticks if self.state.option(LOG_COST, False) else linear_ticks,
            ),
        )
        # The race view's table already names the colours, and the curves need the room.
        named = len(positions) > 1 and not (
            self.beside_view and self.state.option(OPEN_VIEW, "") == "race"
        )
        titles = run_titles([position.problem.settings for position in positions]) if named else []
        entries = [Entry(title, look.series_colour(k)) for k, title in enumerate(titles)]
        if frame and frame.problem.test:
            entries = entries or [Entry("training", look.accent)]
            entries.append(Entry("held out", look.alert, dashed=True))
        if len({position.problem.settings.squared_error for position in positions}) > 1:
            entries.append(Entry("different costs: compare shapes, not heights"))
        if player.earlier:
            entries.append(Entry("before each edit", _grey()))
        self.set_legend(entries, max(1, (len(entries) + 1) // 2))

    def draw(self, sketch: Sketch) -> None:
        self.draw_grid(sketch)
        frame = self.state.frame
        if frame is None or len(self._curves) != 1 + len(frame.rivals):
            return
        self._draw_earlier(sketch)
        positions = [frame, *frame.rivals]
        for index in reversed(range(len(positions))):
            colour = sketch.theme.series_colour(index)
            tip = self._place(positions[index].step, positions[index].cost)
            line = self._line(self._curves[index], sketch.view)
            sketch.line(np.concatenate([line, tip]), colour, 1.6 if index else 2)
            sketch.markers(tip, dot(colour))
        self._draw_held_out(sketch, frame)

    def _extremes(self) -> tuple[float, float]:
        """The costs to make room for. Held-out and earlier ones may not flatten the run's own."""
        if not self._curves:
            return 0.01, math.log(2)
        earlier = self.state.player.earlier
        own = np.concatenate([part for c in self._curves for part in (c.low, c.high)])
        others = np.concatenate([self._curves[0].held_out, *(c.costs for c in earlier)])
        others = others[np.isfinite(others)]
        if not self.state.option(LOG_COST, False):
            others = np.minimum(others, max(3 * own.max(), 2.0))
        values = np.maximum(np.concatenate([own, others]), _SMALLEST_COST)
        return values.min(), values.max()

    def _draw_held_out(self, sketch: Sketch, frame: Frame) -> None:
        if frame.problem.test:
            curve = self._curves[0]
            held = curve._replace(costs=curve.held_out, low=curve.held_out, high=curve.held_out)
            line = self._line(held, sketch.view)
            sketch.line(line, sketch.theme.alert, 1.6, dashed=True)
            sketch.markers(
                np.minimum(line[-1], [np.inf, sketch.view.top]), dot(sketch.theme.alert, 7)
            )

    def _draw_earlier(self, sketch: Sketch) -> None:
        earlier = self.state.player.earlier
        key = ([id(curve) for curve in earlier], sketch.view)
        if self._earlier[0] != key:
            slot, lines = _SLOT * 1.3 * self._reach, []
            for age, curve in enumerate(reversed(earlier), 1):
                x = self._across(curve.steps)
                x = slot * (0.8 * x / max(x[-1], 1e-9) - age)
                lines.append(self._line(curve, sketch.view, x))
            self._earlier = key, lines
        lines = self._earlier[1]
        sketch.lines(lines, _grey(), 1.5)
        sketch.markers([line[0] for line in lines], dot(_grey(), 6))
        if lines:
            sketch.upright(0, _grey())

    def _line(self, curve: Curve, view: Viewport, x: Floats | None = None) -> Floats:
        """The curve, with at most its highest and lowest values in each two columns of pixels."""
        x = self._across(curve.steps) if x is None else x
        firsts = np.flatnonzero(np.diff(view.across(x) // 2, prepend=-1))
        highs, lows = (
            np.maximum.reduceat(curve.high, firsts),
            np.minimum.reduceat(curve.low, firsts),
        )
        lasts = np.append(firsts[1:], len(x)) - 1
        rising = curve.costs[lasts] > curve.costs[firsts]
        costs = np.column_stack([np.where(rising, lows, highs), np.where(rising, highs, lows)])
        across = np.column_stack([x[firsts], x[lasts]])
        return np.column_stack([across.ravel(), self._up(costs.ravel())])

    def _place(self, step: int, cost: float) -> Floats:
        return np.array([[self._across(np.array(step)), self._up(np.array(cost))]])

    def _across(self, steps: Floats) -> Floats:
        return np.log10(1 + steps) if self.state.option(LOG_STEPS, False) else steps

    def _up(self, costs: Floats) -> Floats:
        if self.state.option(LOG_COST, False):
            return np.log10(np.maximum(costs, _SMALLEST_COST))
        return costs


def _grey() -> str:
    return mixed(theme.current().muted, theme.current().paper, 0.4)


def _step_ticks(low: float, high: float, most: float) -> Ticks:
    return linear_ticks(0, high, most * high / (high - low), whole=True)


def log_step_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis of log₁₀(1 + step), on which step 0 has a place."""
    powers = log_ticks(0.5, max(high, 2), most * high / (high - low))
    marks = [(math.log10(1 + 10**p), text) for p, text in zip(*powers[:2], strict=True) if p < high]
    return Ticks((0.0, *(at for at, _ in marks)), ("0", *(text for _, text in marks)))
