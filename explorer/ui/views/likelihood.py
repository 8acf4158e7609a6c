"""The likelihood as a product of the points' probabilities, and J as its logarithm."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from explorer.geometry.ticks import Ticks
from explorer.model.analysis.odds import Likelihood, exp_text, likelihood, log_chances
from explorer.model.arrays import Floats, Integers
from explorer.model.numerals import cost_text, number
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer, rectangle
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.plot import TickRule
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import mixed
from explorer.ui.views.page import Block, Maths
from explorer.ui.views.points_on_curve import CurvePoints, PointsOnCurve
from explorer.ui.views.typeset import Formula, Up
from explorer.ui.views.view import is_small

_MOST_STEMS, _WRITTEN = 40, 3
# Probabilities rise from 0 to 1. Their logarithms hang below, on a scale that is at least so deep.
_LEAST_DEPTH = 3.0


@cache
def _rules(depth: float) -> tuple[TickRule, TickRule]:
    below = [number(-depth * third / 3) for third in (3, 2, 1)]
    ticks = Ticks((-1, -2 / 3, -1 / 3, 0, 0.5, 1), (*below, "0", "0.5", "1"))
    return lambda *_: Ticks((), ()), lambda *_: ticks


class LikelihoodPlot(PointsOnCurve):
    """Each point's factor stands on the line, and its logarithm hangs below."""

    def __init__(self, state: State, changed: Callable[[], None]) -> None:
        super().__init__(state, "Likelihood")
        self.total: Deferred[Likelihood] = Deferred(self, state, changed)
        self.rows: Integers = np.empty(0, np.intp)
        self._subject: int | None = None
        self._depth = _LEAST_DEPTH

    def choose_points(self, frame: Frame) -> None:
        """Training points from all through the data, and always the one that is pointed at."""
        problem = frame.problem
        self.total.get(
            frame, lambda: [likelihood(problem, frame.hypothesis.theta)], is_small(frame)
        )
        trained = problem.design.trained.numbers
        spread = np.linspace(0, len(trained) - 1, min(len(trained), _MOST_STEMS))
        self.rows = frame.dataset.rows_of(trained[spread.round().astype(int)])
        subject, self._subject = self.state.pointer.subject(frame.dataset), None
        row = subject.row if subject else None
        if row is not None and (isinstance(problem.training, slice) or problem.training[row]):
            self._subject = int(abs(self.rows - row).argmin())
            self.rows[self._subject] = row

    def blocks(self, frame: Frame) -> list[Block]:
        total, problem = self.total.value, frame.problem
        if total is None:
            return []
        # The point that is pointed at, and then the smallest factors: the others are all near 1.
        logs = log_chances(problem, frame.scores[:, self.rows], self.rows)
        order = np.lexsort([logs, np.arange(len(logs)) != self._subject])[:_WRITTEN]
        rows, logs = self.rows[order], logs[order]
        places = problem.design.trained.numbers.searchsorted(frame.dataset.numbers[rows])
        weights = problem.objective.weights
        powers = np.ones(len(rows)) if weights is None else weights[places]
        product: list[str | Up] = ["L = "]
        for k, (log, power) in enumerate(zip(logs, powers, strict=True)):
            product += [
                " × " * bool(k) + exp_text(log, 2 if log < -0.006 else 4),
                *[Up(number(power, 9 if power.is_integer() else 3))] * int(power != 1),
            ]
        more = problem.objective.columns > len(rows)
        summands = " ".join(f"− {number(-x, 2)}" for x in logs * powers).replace(" ", "", 1)
        mean = f"−log L / {total.m:,}"
        if problem.settings.squared_error:
            cost = f"log loss = {mean} = {cost_text(total.mean_cost)}"
        else:
            extra = " + penalty" * bool(problem.objective.penalties)
            cost = f"J = {mean}{extra} = {cost_text(total.mean_cost + total.penalty)}"
        lines: list[Formula] = [
            [*product, f"{' × …' * more} = {exp_text(total.log)}"],
            [f"log L = {summands}{' − …' * more} = {number(total.log, 6)}"],
            [cost],
        ]
        return [*map(Maths, lines)]

    def prepare_frame(self, frame: Frame) -> None:
        count, trained = len(self.rows), frame.problem.objective.columns
        across = f"{count} of the {trained:,} training points" if count < trained else "the points"
        logs = log_chances(frame.problem, frame.scores[:, self.rows], self.rows)
        # It doubles, so that the bars seldom change their scale.
        needed = np.clip(np.nan_to_num(-logs.min()) / _LEAST_DEPTH, 1, 1e100)
        self._depth = _LEAST_DEPTH * 2.0 ** math.ceil(math.log2(needed))
        titles = across, "log p below, p above"
        self.set_axes((-1, count, -1.08, 1.1), titles, _rules(self._depth))
        look = theme.current()
        self.set_legend([Entry("p of its own label"), Entry("mean of log p", look.ink, True)])

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        data, look, rows = frame.dataset, layer.theme, self.rows
        scores = np.nan_to_num(self.gliding(frame).scores(data.points[rows]))
        logs = np.nan_to_num(log_chances(frame.problem, scores, rows))
        x, tops = np.arange(len(rows)), np.exp(logs)
        self.draw_grid(layer)
        half = min(0.32, len(rows) / 40)
        feet = np.column_stack([x - half, 0 * x])
        for ends, strength in ((tops, 0.35), (self._hung(logs), 0.85)):
            bars = rectangle(feet, np.column_stack([x + half, ends]))
            for k in np.unique(data.labels[rows]):
                colour = mixed(look.paper, look.colour_of(data.classes[k]), strength)
                layer.fill(list(bars[data.labels[rows] == k]), colour)
        layer.level(0, look.muted, dashed=False)
        if total := self.total.value:
            layer.level(float(self._hung(-total.mean_cost)), look.ink, 1.3)
        self.draw_points(layer, CurvePoints(frame, 0, rows, tops, 0, 1), np.column_stack([x, tops]))
        if (at := self._subject) is not None:
            log = log_chances(frame.problem, frame.scores[:, rows[[at]]], rows[[at]]).item()
            self.draw_subject(layer, at, tops[at], f"log {exp_text(log)} = {number(log, 4)}")

    def _hung(self, logs: Floats | float) -> Floats:
        """One that is deeper still, as a gliding bar can be, runs off the plot."""
        heights: Floats = np.maximum(np.divide(logs, self._depth), -1.1)
        return heights
