"""One point as log-odds, odds and a probability, and the likelihood of them all."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QResizeEvent

from explorer.document.dataset import Dataset
from explorer.model.analysis.odds import exp_text, log_odds_along, visible_step
from explorer.model.arrays import Floats
from explorer.model.modes import ONE_VS_REST, REST
from explorer.model.numerals import number, short
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot, marker_of
from explorer.ui.state.pointer import Subject
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.likelihood import LikelihoodPlot
from explorer.ui.views.odds_rulers import Hops, Rulers, moved_mark
from explorer.ui.views.page import Page
from explorer.ui.views.view import ClassChoice, DetailView, class_in_focus, row_in_focus
from explorer.ui.widgets.controls import LiveText, label
from explorer.ui.widgets.fields import Choice, Segments
from explorer.ui.widgets.layout import row

SHOWN, PREDICTOR, STEP, LEVEL = "odds.part", "odds.predictor", "odds.step", "odds.level"
_PARTS = {
    "point": ("One point", "What a change in one predictor does to a point's odds"),
    "likelihood": ("Likelihood", "The probability of all the labels, and J as its logarithm"),
}
_MORE_STEPS = np.arange(-4, 6)
_EVEN = (
    "Each step adds the same to the log-odds, so it multiplies the odds by the same. "
    "What it adds to the probability depends on where it starts."
)
_UNEVEN = "Here the steps differ, even in log-odds, because {}."
_LEVELS = "Another level adds to the log-odds, which multiplies the odds. Dots are other levels."
_PRODUCT = "L is the probability of all the labels at once. Its log is a sum. Raising it lowers {}."


class Change(NamedTuple):
    """One predictor of a point goes from the first of the `values` to the second.

    The others are a category's levels, or further steps. A category has no `step`.
    """

    subject: Subject
    predictor: int
    values: Floats
    step: float | None


class OddsView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.part = Segments(_PARTS, partial(state.set_option, SHOWN))
        self.choice = ClassChoice(state)
        self.predictor = Choice("Predictor", "The predictor to change", self._choose_predictor)
        self.amount = Choice("Change", "How much to add, or the level to go to", self._choose)
        self._choices = row(self.predictor, self.amount, self.choice)
        self.heading, self.rulers = LiveText("The point and its change"), Rulers()
        self.heading.set_wrapping(True)
        self.plot, self.page = LikelihoodPlot(state, self.refresh), Page("The likelihood")
        self.note = label(role="note", wrap=True)
        controls = self.control(self.part), self.control(self._choices)
        self.lay_out(*controls, self.heading, self.rulers, self.plot, self.page, self.note)
        state.glided.connect(self._glide)

    def show_frame(self, frame: Frame) -> None:
        one = self._shows_a_point()
        self.part.show_value("point" if one else "likelihood")
        for widget in (self._choices, self.heading, self.rulers):
            widget.setVisible(one)
        for widget in (self.plot, self.page):
            widget.setVisible(not one)
        self.note.setVisible(self._exported or self.height() > theme.current().px(370))
        if one:
            self._show_point(frame)
        else:
            self._show_likelihood(frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def change(self, data: Dataset) -> Change:
        state = self.state
        subject = state.pointer.subject(data) or Subject.first(data)
        index = min(max(state.option(PREDICTOR, state.slice.axes[0]), 0), data.dimensions - 1)
        predictor, now = data.predictors[index], subject.place[index]
        if count := len(predictor.levels):
            now, level = predictor.level_at(now), state.option(LEVEL, -1)
            level = level if 0 <= level < count and level != now else (now + 1) % count
            return Change(subject, index, np.array([now, level, *range(count)], float), None)
        step = state.option(STEP, 0.0)
        step = step if 0 < abs(step) < 1e100 else _usual_step(data, index)
        return Change(subject, index, now + step * np.append([0, 1], _MORE_STEPS), step)

    def canvas_legend(self, frame: Frame) -> list[Entry]:
        return [Entry("changed", moved_mark())] if len(self._hop(frame)) else []

    def draw_over_points(self, layer: Layer, glide: Glide) -> None:
        if len(ends := self._hop(glide.frame)):
            layer.line(ends, layer.theme.accent)
            layer.markers(ends[1], moved_mark())

    def _hop(self, frame: Frame) -> Floats:
        """The change's two ends on the canvas, if it runs along one of two axes of numbers."""
        data, axes = frame.dataset, self.state.slice.axes
        if self._shows_a_point() and len(axes) == 2 and max(axes) < data.dimensions:
            subject, index, values, _ = self.change(data)
            if index in axes and not any(data.predictors[i].levels for i in axes):
                ends = np.tile(subject.place, (2, 1))
                ends[:, index] = values[:2]
                return ends[:, axes]
        return np.empty((0, 2))

    def _shows_a_point(self) -> bool:
        return bool(self.state.option(SHOWN, "point") != "likelihood")

    def _show_point(self, frame: Frame) -> None:
        data, focus = frame.dataset, row_in_focus(self.state, frame)
        subject, index, values, step = self.change(data)
        predictor, name = data.predictors[index], short(data.axis_names[index], 24)
        self.choice.show_frame(frame)
        self.predictor.show_choices(dict(enumerate(short(x, 30) for x in data.axis_names)), index)
        along = partial(log_odds_along, frame.hypothesis, focus, subject.place, index)
        if step is None:
            now, then = (short(predictor.levels[int(k)], 20) for k in values[:2])
            others = {k: f"to {short(x)}" for k, x in enumerate(predictor.levels) if k != values[0]}
            self.amount.show_choices(others, int(values[1]))
            what, note = f"{name} goes from {now} to {then}", _LEVELS
        else:
            unit, usual = " days" * predictor.date, _usual_step(data, index)
            steps = sorted({1.0, step, *(float(f"{usual * k:g}") for k in (0.1, 1, 10))})
            self.amount.show_choices({x: f"by {number(x)}{unit}" for x in steps}, step)
            what, note = f"{name} rises by {number(step)}{unit}", _EVEN
            with np.errstate(all="ignore"):
                hops = np.diff(along(values[2:]))
                unit_hop = np.diff(along(values[0] + np.arange(2.0))).item()
            if not np.allclose(hops, hops[0], rtol=1e-6):
                bent = frame.hypothesis.features.powers[data.coding.variables_of(index)].max() > 1
                why = f"{name} has powers" if bent else "the rest are several classes"
                note = _UNEVEN.format(why)
            if step != 1:
                note += f" One unit multiplies these odds by {exp_text(unit_hop, 6)}."
        who = "The probe" if subject.row is None else data.point_name(subject.row)
        self.heading.setText(f"{who}: {short(class_in_focus(self.state, frame))} or not, as {what}")
        pointed = self.state.pointer.subject(data)
        self.note.setText(note + self.hint("" if pointed else " Hover over any point."))
        self._glide()

    def _glide(self) -> None:
        frame, glide = self.state.frame, self.state.glide
        if frame is None or not self.rulers.isVisible():
            return
        data, look, focus = frame.dataset, theme.current(), row_in_focus(self.state, frame)
        subject, index, values, step = self.change(data)
        model = frame.hypothesis
        exact, drawn = (
            np.nan_to_num(log_odds_along(each, focus, subject.place, index, values), False, 0.0)
            for each in (model, glide.hypothesis_for(frame) if glide else model)
        )
        sides = model.outputs[0] if model.mode.two_sided else REST, model.row_classes[focus]
        no, yes = (look.muted if k == REST else look.colour_of(data.classes[k]) for k in sides)
        marker = dot(look.ink, 11)
        if subject.row is not None:
            marker = marker_of(data.classes[data.labels[subject.row]], 12)
        ends = float(exact[0]), float(exact[1])
        self.rulers.show_hops(Hops(ends, drawn[:2], drawn[2:], bool(step), marker, (no, yes)))

    def _show_likelihood(self, frame: Frame) -> None:
        self.plot.choose_points(frame)
        self.plot.show_frame(frame)
        self.page.setFixedHeight(theme.current().px(20) * 3 + 12)
        self.page.show_blocks(self.plot.blocks(frame))
        squared = frame.problem.settings.squared_error
        note = _PRODUCT.format("log loss, which this run does not use" if squared else "J")
        if frame.hypothesis.mode is ONE_VS_REST:
            note += " Each p is itself a product: h or 1 − h from every class's model."
        if frame.problem.objective.weights is not None:
            note += " A power is how many points a row counts as."
        self.note.setText(note)

    def _choose_predictor(self, index: int) -> None:
        self.state.set_option(STEP, 0.0)
        self.state.set_option(PREDICTOR, index)

    def _choose(self, amount: float) -> None:
        self.state.set_option(LEVEL if isinstance(amount, int) else STEP, amount)


def _usual_step(data: Dataset, predictor: int) -> float:
    return visible_step(data.points[:: len(data) // 500 + 1, predictor])
