"""J against the step, up to the playhead."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QFontMetrics, QHideEvent

from explorer.geometry.ticks import Ticks, linear_ticks, log_ticks, round_up, tick_label
from explorer.geometry.viewport import Viewport
from explorer.model.arrays import Floats
from explorer.model.history import Curve
from explorer.training.frame import Frame, Position
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.legend import Entry, run_entries
from explorer.ui.plots.markers import dot
from explorer.ui.plots.plot import Plot
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import SMALL, mixed
from explorer.ui.views import OPEN_VIEW

LOG_STEPS, LOG_COST = "cost.log_steps", "cost.log_cost"
# Each earlier segment gets this share of the width, to the left of step 0.
_SLOT = 0.07
_SMALLEST_COST = 1e-16
_FEW_STEPS = 50


def is_logarithmic(state: State, axis: str) -> bool:
    """From a poor guess most of the fall takes five steps, which a linear axis would hide."""
    return bool(state.option(axis, axis == LOG_STEPS and state.document.settings.start == "guess"))


class CostCurve(Plot):
    def __init__(self, state: State, may_lag: bool = False) -> None:
        super().__init__(state, "Cost curve")
        self.may_lag = may_lag
        self._curves: list[Curve] = []
        self._reach = 1.0
        self._frame: Frame | None = None
        self._missed: Glide | None = None
        state.options_changed.connect(self.refresh)
        for signal in (state.frame_changed, state.glided):
            signal.connect(self._follow)

    def _follow(self) -> None:
        """Its tip moves a pixel or two in a beat, so beside the canvas it may miss one."""
        glide = self.state.glide
        can_wait = self.may_lag and self.state.clock.hurried and glide and glide.moving
        self._missed = glide if can_wait and self._missed in (None, glide) else None
        if self._missed is None:
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._frame = None  # which may hold a great many points

    def prepare(self) -> None:
        frame, glide, player = self.state.frame, self.state.glide, self.state.player
        self._frame = frame
        self._log_steps = is_logarithmic(self.state, LOG_STEPS)
        self._log_cost = is_logarithmic(self.state, LOG_COST)
        look, positions = theme.current(), frame.positions if frame else ()
        poses = glide.poses if glide else ()
        self._curves = [
            _up_to(each, pose.step) for each, pose in zip(positions, poses, strict=True)
        ]
        lowest, highest = self._extremes()
        if frame and not self._log_cost:
            # Room for its label above the level, where a curve from θ = 0 does not run through it.
            highest = max(highest, min(1.3 * _cost_at_zero(frame)[0], 2 * highest))

        steps = max([10.0, *(1.15 * pose.step for pose in poses)])
        if frame and player.race.finished and player.settled:
            steps = max(min(steps, player.race.available), 5)
        self._reach = float(self._across(np.array(steps)))
        if self._log_cost:
            bottom = math.floor(4 * math.log10(lowest) - 0.1) / 4
            top = math.ceil(4 * math.log10(highest) + 0.1) / 4
        else:
            unit = round_up(highest) / 10
            top = (math.floor(highest / unit + 0.3) + 1) * unit
            bottom = -0.04 * top
        left = -self._reach * (0.03 + _SLOT * len(player.earlier) * 1.3)
        across = log_step_ticks if self._log_steps else _step_ticks
        up = log_ticks if self._log_cost else linear_ticks
        self.set_axes((left, 1.04 * self._reach, bottom, top), ("step", "cost J"), (across, up))
        roomy = not (self.squeezed and self.state.option(OPEN_VIEW, ""))
        entries = run_entries(frame) if frame and roomy else []
        if frame and frame.problem.test:
            entries = entries or [Entry("training", look.accent)]
            entries.append(Entry("held out", _held_out_colour(frame), dashed=True))
        if frame and frame.run.batches:
            entries = entries or [Entry("all the points", look.accent)] * (not frame.rivals)
            entries.append(Entry("each batch", _batch_colour()))
        if len({position.problem.settings.squared_error for position in positions}) > 1:
            entries.append(Entry("different costs: compare shapes, not heights"))
        if player.earlier and roomy:
            entries.append(Entry("before each edit", _grey()))
        self.set_legend(entries, 3 if entries else 0)

    def draw(self, layer: Layer) -> None:
        self.draw_grid(layer)
        frame = self._frame
        if frame is None or not self._curves:
            return
        if frame.run.batches:
            self._draw_batch_costs(layer)
        runs = np.arange(len(self._curves))[::-1]  # the main one on top
        colours = [layer.theme.series_colour(k) for k in range(len(runs))]
        ends = np.array([(curve.steps[-1], curve.costs[-1]) for curve in self._curves])
        tips = np.column_stack([self._across(ends[:, 0]), self._up(ends[:, 1])])
        lines = [
            np.concatenate([self._line(curve, layer.view), tip[None]])
            for curve, tip in zip(self._curves, tips, strict=True)
        ]
        cost, formula = _cost_at_zero(frame)
        height = float(self._up(np.array(cost)))
        if layer.view.bottom < height < layer.view.top:
            texts = f"J(θ = 0) = {formula} = {cost:.3f}", formula
            level = height, *clear_label(texts, height, lines, layer.view)
            layer.part("zero", level, partial(_draw_level, *level))
        earlier = self.state.player.earlier
        layer.part("earlier", [Same(curve) for curve in earlier], self._draw_earlier)
        for k in runs:
            layer.line(lines[k], colours[k], 1.6 if k else 2)
        layer.stamp(layer.view.to_pixels(tips[runs]), [dot(each) for each in colours], runs)
        for k in runs:
            if frame.positions[k].problem.test:
                colour = colours[k] if frame.rivals else _held_out_colour(frame)
                self._draw_held_out(layer, self._curves[k], colour)

    def _extremes(self) -> tuple[float, float]:
        """The costs to make room for. Held-out and earlier ones may not flatten the run's own."""
        if not self._curves:
            return 0.01, math.log(2)
        earlier = self.state.player.earlier
        own = np.concatenate([part for c in self._curves for part in (c.low, c.high)])
        others = np.concatenate([*(c.held_out for c in self._curves), *(c.costs for c in earlier)])
        others = others[np.isfinite(others)]
        if not self._log_cost:
            others = np.minimum(others, max(3 * own.max(), 2.0))
        batch = self._curves[0].batch  # its rare spikes may leave the top
        if len(batch := batch[np.isfinite(batch)]):
            others = np.append(others, min(batch.max(), 1.5 * own.max()))
        values = np.maximum(np.concatenate([own, others]), _SMALLEST_COST)
        return values.min(), values.max()

    def _draw_held_out(self, layer: Layer, curve: Curve, colour: str) -> None:
        held = curve._replace(costs=curve.held_out, low=curve.held_out, high=curve.held_out)
        line = self._line(held, layer.view)
        layer.line(line, colour, 1.6, dashed=True)
        layer.markers(np.minimum(line[-1], [np.inf, layer.view.top]), dot(colour, 7))

    def _draw_batch_costs(self, layer: Layer) -> None:
        curve, view = self._curves[0], layer.view
        noisy = Curve(*(part[:-1] for part in curve))  # a batch has no cost between two steps
        line = self._line(
            noisy._replace(costs=noisy.batch, low=noisy.batch, high=noisy.batch), view
        )
        line[:, 1] = line[:, 1].clip(view.bottom, view.top)
        layer.line(line, _batch_colour(), 1 / layer.theme.weight)  # a wider pen is slow on noise

    def _draw_earlier(self, layer: Layer) -> None:
        slot, lines = _SLOT * 1.3 * self._reach, []
        for age, curve in enumerate(reversed(self.state.player.earlier), 1):
            x = self._across(curve.steps)
            lines.append(self._line(curve, layer.view, slot * (0.8 * x / max(x[-1], 1e-9) - age)))
        layer.lines(lines, _grey(), 1.5)
        layer.markers([line[0] for line in lines], dot(_grey(), 6))
        if lines:
            layer.upright(0, _grey())

    def _line(self, curve: Curve, view: Viewport, x: Floats | None = None) -> Floats:
        """The curve, with at most its highest and lowest values in each two columns of pixels."""
        x = self._across(curve.steps) if x is None else x
        if len(x) < _FEW_STEPS:
            return np.column_stack([x, self._up(curve.costs)])
        firsts = np.flatnonzero(np.diff(view.across(x) // 2, prepend=-1))
        highs = np.maximum.reduceat(curve.high, firsts)
        lows = np.minimum.reduceat(curve.low, firsts)
        lasts = np.append(firsts[1:], len(x)) - 1
        rising = curve.costs[lasts] > curve.costs[firsts]
        costs = np.column_stack([np.where(rising, lows, highs), np.where(rising, highs, lows)])
        across = np.column_stack([x[firsts], x[lasts]])
        return np.column_stack([across.ravel(), self._up(costs.ravel())])

    def _across(self, steps: Floats) -> Floats:
        return np.log10(1 + steps) if self._log_steps else steps

    def _up(self, costs: Floats) -> Floats:
        return np.log10(np.maximum(costs, _SMALLEST_COST)) if self._log_cost else costs


def _up_to(position: Position, step: float) -> Curve:
    """A run's curve, ending at a step that need not be whole."""
    history = position.run.history
    curve = history.curve()
    count = min(history.index(step) + 1, len(curve.steps))
    near = slice(count - 1, count + 1)
    cost, held_out = (
        np.interp(step, curve.steps[near], costs[near]) for costs in (curve.costs, curve.held_out)
    )
    ends = (
        step,
        *[position.cost if step == position.step else cost] * 3,
        held_out,
        curve.batch[count - 1],
    )
    return Curve(*(np.append(part[:count], end) for part, end in zip(curve, ends, strict=True)))


def _cost_at_zero(frame: Frame) -> tuple[float, str]:
    """J where θ = 0 and every class is as likely as the next, and its formula."""
    settings, rows = frame.problem.settings, len(frame.hypothesis.theta)
    if settings.squared_error:
        return 1 / 8, "1/8"
    if settings.classifier.competing:
        return math.log(rows), f"ln {rows}"
    return rows * math.log(2), f"{rows} ln 2" if rows > 1 else "ln 2"


def clear_label(
    texts: Sequence[str], height: float, lines: Sequence[Floats], view: Viewport
) -> tuple[str, int]:
    """The first text that no line crosses at a level's right end: above it (1), or below (−1)."""
    look, level = theme.current(), float(view.down(np.array(height)))
    pixels, tall = [view.to_pixels(line).T for line in lines], look.px(20)
    sides = [(1, level - tall), (-1, level)]
    sides = [(lift, top) for lift, top in sides if 0 <= top <= view.height - tall] or sides
    for text in texts:
        left = view.width - QFontMetrics(look.font(SMALL)).horizontalAdvance(text) - 12
        beneath = [np.append(y[x > left], np.interp(left, x, y)) for x, y in pixels if x[-1] > left]
        for lift, top in sides:
            if left > 0 and all(y.max() < top + 3 or y.min() > top + tall - 3 for y in beneath):
                return text, lift
    return texts[-1], sides[0][0]


def _draw_level(height: float, text: str, lift: int, layer: Layer) -> None:
    layer.level(height, layer.theme.muted)
    layer.label([layer.view.right, height], text, layer.theme.muted, -1, lift)


def _held_out_colour(frame: Frame) -> str:
    """In a race it is the colour of the run that it belongs to."""
    return theme.current().series_colour(0) if frame.rivals else theme.current().alert


def _batch_colour() -> str:
    return mixed(theme.current().paper, theme.current().series_colour(0), 0.35)


def _grey() -> str:
    return mixed(theme.current().muted, theme.current().paper, 0.4)


def _step_ticks(low: float, high: float, most: float) -> Ticks:
    return linear_ticks(0, high, most * high / (high - low), whole=True)


def log_step_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis of log₁₀(1 + step), on which step 0 has a place."""
    marks, gap = {0: 0.0}, 0.55 * (high - low) / most
    powers = [10**power for power in range(math.ceil(high))]
    for step in powers + [5 * each for each in powers] + [2 * each for each in powers]:
        at = math.log10(1 + step)
        if at < high and all(abs(at - other) > gap for other in marks.values()):
            marks[step] = at
    return Ticks(tuple(marks.values()), tuple(map(tick_label, marks)))
