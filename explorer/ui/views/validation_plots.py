"""The validation view's two plots: the costs, and the weights' path."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from explorer.geometry.ticks import Ticks, linear_ticks, log_ticks, tick_label
from explorer.model.analysis.validation import (
    DEGREE,
    Curve,
)
from explorer.model.arrays import Floats
from explorer.model.numerals import number, short
from explorer.model.settings import SETTINGS
from explorer.model.terms import term_symbol
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot, hover_mark, ring
from explorer.ui.plots.plot import Plot, TickRule
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import faded

# On the logarithmic axis, λ = 0 stands this far to the left of the least other λ.
_ZERO_GAP = 0.8
_MOST_PATHS, _NAMED_PATHS = 60, 6


def symbol_of(name: str) -> str:
    return SETTINGS[name].label.split()[-1]


def phrase_of(name: str, value: float) -> str:
    return f"degree {value}" if name == DEGREE else f"{symbol_of(name)} = {number(value)}"


class SweepPlot(Plot):
    """Its horizontal axis is the setting. A click picks the nearest value that was tried."""

    left_width = 48
    picked = Signal(object)
    pointed = Signal(object)

    def __init__(self, state: State, name: str) -> None:
        super().__init__(state, name)
        self.curve: Curve | None = None
        self.hovered: float | None = None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_curve(self, curve: Curve | None, hovered: float | None) -> None:
        self.curve, self.hovered = curve, hovered
        self.refresh()

    def place_of(self, value: float) -> float:
        assert self.curve
        if self.curve.name == DEGREE:
            return value
        zero = math.log10(self.curve.values[1]) - _ZERO_GAP
        return max(math.log10(value), zero) if value else zero

    def set_curve_axes(
        self, curve: Curve, span: tuple[float, float], title: str, rule: TickRule = linear_ticks
    ) -> None:
        left, right = self.place_of(curve.values[0]) - 0.4, self.place_of(curve.values[-1]) + 0.4
        across = _degree_ticks if curve.name == DEGREE else _lambda_ticks
        self.set_axes((left, right, *span), (SETTINGS[curve.name].label, title), (across, rule))

    def draw(self, layer: Layer) -> None:
        if curve := self.curve:
            self.draw_grid(layer)
            if self.hovered in curve.trials:
                layer.upright(self.place_of(self.hovered), faded(layer.theme.accent, 0.2), 9, False)
            now = getattr(self.state.document.settings, curve.name)
            layer.upright(self.place_of(now), layer.theme.ink)
            layer.part("curve", (curve, self.key()), partial(self.draw_curve, curve))

    def key(self) -> object:
        """What else `draw_curve` depends on."""
        return None

    def draw_curve(self, curve: Curve, layer: Layer) -> None:
        raise NotImplementedError

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._nearest(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self._nearest(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _nearest(self, event: QMouseEvent) -> float | None:
        (x, y), view = self.pixel_of(event), self.view
        if not (self.curve and 0 <= x <= view.width and y >= 0):
            return None
        place = view.left + x / view.width * (view.right - view.left)
        nearest = min(self.curve.values, key=lambda value: abs(self.place_of(value) - place))
        return nearest if nearest in self.curve.trials else None


def _degree_ticks(low: float, high: float, most: float) -> Ticks:
    return linear_ticks(low, high, 2.5 * most, whole=True)


def _lambda_ticks(low: float, high: float, most: float) -> Ticks:
    zero = low + 0.4
    powers = log_ticks(zero + _ZERO_GAP - 0.01, high, most)
    return Ticks((zero, *powers.values), ("0", *powers.labels))


def _weight_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis that holds asinh θ: even near 0, and logarithmic far from it."""
    if high - low < 4:
        plain = linear_ticks(math.sinh(low), math.sinh(high), most)
        return plain._replace(values=tuple(map(math.asinh, plain.values)))
    decades = (high - low) / math.log(10)
    stride = math.ceil(decades / (most + 2))
    powers = range(int(high - low > 2 * most), int(decades) + 1, stride)
    marks = sorted([0.0, *(sign * 10.0**power for power in powers for sign in (-1, 1))])
    marks = [mark for mark in marks if low <= math.asinh(mark) <= high]
    return Ticks(tuple(map(math.asinh, marks)), tuple(map(tick_label, marks)))


class CostsPlot(SweepPlot):
    def prepare(self) -> None:
        if curve := self.curve:
            look, trials = theme.current(), curve.trials.values()
            top = max((max(t.training, t.validation + t.error) for t in trials), default=1.0)
            self.set_curve_axes(curve, (-0.04 * top, 1.1 * top + 1e-9), "cost")
            entries = [Entry("training", look.series[0]), Entry("cross-validated", look.series[1])]
            self.set_legend([*entries, Entry("in use", look.ink, True)], 2)

    def draw(self, layer: Layer) -> None:
        super().draw(layer)
        if self.curve and self.hovered in self.curve.trials:
            trial, x = self.curve.trials[self.hovered], self.place_of(self.hovered)
            text = f"{phrase_of(self.curve.name, self.hovered)}: {trial.validation:.4f}"
            layer.markers([x, trial.validation], hover_mark(4))
            layer.label(
                [x, layer.view.top],
                f"{text}, training {trial.training:.4f}",
                layer.theme.ink,
                0,
                -1,
            )

    def draw_curve(self, curve: Curve, layer: Layer) -> None:
        if not curve.trials:
            return
        look, values = layer.theme, sorted(curve.trials)
        x = np.array([self.place_of(value) for value in values])
        training, validation, error = np.array([curve.trials[v][:3] for v in values]).T
        band = np.r_[np.c_[x, validation + error], np.c_[x, validation - error][::-1]]
        layer.fill([band], faded(look.series[1], 0.14))
        for costs, colour in zip((training, validation), look.series, strict=False):
            layer.line(np.c_[x, costs], colour)
            layer.markers(np.c_[x, costs], dot(colour, 7))
        if curve.finished:
            best = [self.place_of(curve.best), curve.trials[curve.best].validation]
            layer.markers(best, ring(15, look.good, 1.8))
            layer.label(best, "best", look.good, 0, 2)


class PathPlot(SweepPlot):
    """The weights of one row of θ, without its intercept."""

    row = 0

    def key(self) -> object:
        return self.row

    def paths(self, curve: Curve) -> tuple[list[int], Floats]:
        """Terms and their weights (terms, values): the last to reach 0 first, then the largest."""
        weights = np.array([theta[min(self.row, len(theta) - 1)] for theta in curve.weights()]).T
        lasting = ((weights != 0) * np.arange(weights.shape[1])).max(axis=1)
        order = np.lexsort((-abs(weights).sum(axis=1), -lasting))[:_MOST_PATHS]
        return (order + 1).tolist(), weights[order]

    def prepare(self) -> None:
        if (curve := self.curve) and curve.trials:
            look, (terms, weights) = theme.current(), self.paths(curve)
            low, high = np.arcsinh([weights.min(initial=-0.1), weights.max(initial=0.1)])
            span = low - 0.06 * (high - low), high + 0.06 * (high - low)
            title = "scaled θ" if self.state.document.settings.scaling else "θ"
            self.set_curve_axes(curve, span, title, _weight_ticks)
            features = next(iter(curve.trials.values())).hypothesis.features
            names = [term_symbol(features.terms[j]) for j in terms[:_NAMED_PATHS]]
            if features.degree == 1:
                own = (features.powers[:, j].argmax() for j in terms[:_NAMED_PATHS])
                names = [short(features.coding.names[k], 18) for k in own]
            self.set_legend([*map(Entry, names, look.series)], 2)

    def draw_curve(self, curve: Curve, layer: Layer) -> None:
        if not curve.trials:
            return
        look, weights = layer.theme, self.paths(curve)[1]
        x = np.array([self.place_of(value) for value in sorted(curve.trials)])
        lines = [np.c_[x, np.arcsinh(path)] for path in weights]
        layer.level(0, look.muted, dashed=False)
        layer.lines(lines[_NAMED_PATHS:], faded(look.muted, 0.45), 1)
        for k, path in reversed(list(enumerate(weights[:_NAMED_PATHS]))):
            layer.line(lines[k], look.series[k], 1.6)
            if path.any() and not path[-1]:  # where it reaches 0 for good
                layer.markers(lines[k][np.flatnonzero(path)[-1] + 1], dot(look.series[k], 7))
