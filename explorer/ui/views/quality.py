"""How good the model is: threshold, confusion matrix, precision, recall, ROC, held-out points."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from explorer.model.analysis import metrics
from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.notation import output_names
from explorer.model.numerals import cost_text, percent, short
from explorer.model.settings import MAX_HELD_OUT, SETTINGS
from explorer.training.frame import Frame
from explorer.ui.panels.setting_controls import control_for
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.page import Block, Grid, Page, Words
from explorer.ui.views.view import ClassChoice, DetailView, FramePlot, is_small, row_in_focus
from explorer.ui.widgets.controls import label
from explorer.ui.widgets.fields import Choice, Slider, WholeNumber
from explorer.ui.widgets.layout import row

SCORED = "quality.points"
_GLIDING_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Quality:
    """For the points that were `scored`. `output` is the class that precision and ROC are about."""

    names: list[str]
    output: int
    confusion: Integers
    roc: metrics.Roc | None
    held_out_cost: float | None
    scored: str


def assess(frame: Frame, row: int, held_out: bool) -> Quality:
    problem, hypothesis = frame.problem, frame.hypothesis
    rows = problem.held_out if held_out else problem.training
    truth, output = problem.truth[rows], row + (hypothesis.mode.two_sided)
    odds = hypothesis.mode.log_odds(frame.scores, row)[rows]
    with np.errstate(all="ignore"):
        cost = problem.test(hypothesis.theta)[0] if problem.test and held_out else None
    return Quality(
        output_names(hypothesis.outputs, frame.dataset.class_names),
        output,
        metrics.confusion_matrix(truth, frame.predicted[rows], len(hypothesis.outputs)),
        metrics.roc(odds, truth == output),
        cost,
        "" if problem.test is None else "held out" if held_out else "training",
    )


def quality_blocks(quality: Quality) -> list[Block]:
    confusion, names = quality.confusion, [short(name, 9) for name in quality.names]
    counts = (
        [name, *(f"{n:,}" for n in line)]
        for name, line in zip(names, confusion.tolist(), strict=True)
    )
    accuracy = confusion.trace() / confusion.sum()
    shares = (*metrics.precision_and_recall(confusion, quality.output), accuracy)
    head = [quality.scored, "precision", "recall", "accuracy"]
    figures = [f"class {names[quality.output]}"]
    figures += ["none" if share is None else percent(share) for share in shares]
    if quality.held_out_cost is not None:
        head, figures = [*head, "cost"], [*figures, cost_text(quality.held_out_cost)]
    return [Grid([["true ↓  predicted →", *names], *counts], diagonal=True), Grid([head, figures])]


class RocPlot(FramePlot):
    def __init__(self, state: State) -> None:
        super().__init__(state, "ROC curve")
        self.quality: Quality | None = None

    def prepare_frame(self, frame: Frame) -> None:
        self.set_axes((-0.03, 1.03, -0.05, 1.05), ("false positive rate", "recall"))
        look, roc = theme.current(), self.quality and self.quality.roc
        area = f"ROC, area {roc.area:.3f}" if roc else "A ROC curve needs both kinds of point"
        if self.quality and self.quality.scored:
            area += f", {self.quality.scored}"
        self.set_legend([Entry(area, look.accent), Entry("this model", dot(look.ink))])

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        self.draw_grid(layer)
        layer.line([[0, 0], [1, 1]], layer.theme.border, 1, dashed=True)
        quality, hypothesis = self.quality, self.gliding(frame)
        if quality is None or quality.roc is None:
            return
        curve, confusion, k = quality.roc.curve, quality.confusion, quality.output
        if hypothesis is not frame.hypothesis:
            curve, confusion = _glided(frame, hypothesis, quality) or (curve, confusion)
        layer.line(curve, layer.theme.accent)
        hits, positives = confusion[k, k], confusion[k].sum()
        false_alarms = (confusion[:, k].sum() - hits) / (confusion.sum() - positives)
        layer.markers([false_alarms, hits / positives], dot(layer.theme.ink))


@lru_cache(maxsize=1)
def _sample(count: int) -> Integers:
    return np.random.default_rng(0).choice(count, min(count, _GLIDING_POINTS), replace=False)


def _glided(
    frame: Frame, hypothesis: Hypothesis, quality: Quality
) -> tuple[Floats, Integers] | None:
    """The curve and the confusion matrix between two steps, from a sample if there are many."""
    problem, outputs = frame.problem, len(hypothesis.outputs)
    if outputs != len(quality.names):
        return None
    rows = _sample(len(frame.dataset))
    rows = rows[problem.held_out[rows] == (quality.held_out_cost is not None)]
    with np.errstate(all="ignore"):
        scores, truth = hypothesis.scores(frame.dataset.points[rows]), problem.truth[rows]
        odds = hypothesis.mode.log_odds(scores, quality.output - (outputs - len(scores)))
    roc = metrics.roc(odds, truth == quality.output)
    return roc and (roc.curve, metrics.confusion_matrix(truth, hypothesis.decide(scores), outputs))


class QualityView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.threshold, self.seed = control_for(state, "threshold"), control_for(state, "seed")
        tip, share = SETTINGS["threshold"].help, SETTINGS["held_out"]
        self.slider = Slider("Threshold slider", tip, self._slide, state.release, 100)
        self._threshold_row = row(label("Threshold"), self.threshold, self.slider)
        self.choice = ClassChoice(state)
        self._no_threshold = row(self.choice, label("No threshold: the largest wins.", "note"))
        self.share = WholeNumber(
            share.label,
            share.help,
            (0, round(100 * MAX_HELD_OUT)),
            lambda percentage: state.configure(held_out=percentage / 100),
        )
        self.share.setSuffix("%")
        self.share.setSingleStep(10)
        self.scored = Choice(
            "Points to score", "Which points these figures count", partial(state.set_option, SCORED)
        )
        self.page, self.plot = Page("Confusion matrix, precision and recall"), RocPlot(state)
        self._quality: Deferred[Quality] = Deferred(self, state, self.refresh)
        split = row(label("Hold out"), self.share, label("seed"), self.seed, self.scored)
        controls = (self.control(part) for part in (self._threshold_row, self._no_threshold, split))
        self.lay_out(*controls, self.page, self.plot)

    def show_frame(self, frame: Frame) -> None:
        settings, focus = self.state.document.settings, row_in_focus(self.state, frame)
        binary = frame.hypothesis.mode.two_sided
        self._threshold_row.setVisible(binary)
        self._no_threshold.setVisible(not binary)
        self.choice.show_frame(frame)
        for field in (self.threshold, self.share, self.seed):
            field.setFixedWidth(theme.current().px(58))
        self.slider.show_share(settings.threshold)
        self.share.show_value(round(100 * settings.held_out))
        held_out = frame.problem.test is not None and self.state.option(SCORED, "") != "training"
        self.scored.setEnabled(frame.problem.test is not None)
        self.scored.show_choices(
            {"held out": "held-out", "training": "training"}, "held out" if held_out else "training"
        )
        self.page.setMaximumHeight(
            theme.current().px(17) * (len(frame.hypothesis.outputs) + 3) + 12
        )

        quality = self._quality.get(
            (frame, focus, held_out), lambda: [assess(frame, focus, held_out)], is_small(frame)
        )
        self.page.show_blocks(quality_blocks(quality) if quality else [Words("Working it out…")])
        self.plot.quality = quality
        self.plot.show_frame(frame)

    def _slide(self, share: float) -> None:
        self.state.configure(drag=self.slider, threshold=min(max(share, 0.01), 0.99))
