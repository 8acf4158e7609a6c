"""The Quality view's figures, and its three curves: ROC, precision–recall and calibration."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from explorer.model.analysis import metrics
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.hypothesis import Hypothesis
from explorer.model.notation import output_names
from explorer.model.problem import Problem
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.view import FramePlot

_GLIDING_POINTS = 2000
_BOUNDS = (-0.03, 1.03, -0.05, 1.05)
_ONE_KIND = "It needs both kinds of point"


@dataclass(frozen=True, eq=False)
class Quality:
    """For the points that were `scored`. `output` is the class that the curves are about."""

    names: list[str]
    output: int
    confusion: Integers
    roc: metrics.Curve | None
    precision_recall: metrics.Curve | None
    calibration: metrics.Calibration
    held_out_cost: float | None = None
    scored: str = ""

    @cached_property
    def precision_and_recall(self) -> tuple[float | None, float | None]:
        return metrics.precision_and_recall(self.confusion, self.output)


@np.errstate(all="ignore")
def assess(frame: Frame, row: int, held_out: bool) -> Quality:
    problem, hypothesis = frame.problem, frame.hypothesis
    rows, counts = metrics.scored_points(problem, held_out)
    return Quality(
        output_names(hypothesis.outputs, frame.dataset.class_names),
        *_measure(hypothesis, row, frame.scores[:, rows], problem.truth[rows], counts),
        problem.test(hypothesis.theta)[0] if problem.test and held_out else None,
        "" if problem.test is None else "held out" if held_out else "training",
    )


class _Sample(NamedTuple):
    """The points that stand for all the others between two steps, and how many each counts as."""

    points: Floats
    truth: Integers
    weights: Integers

    @classmethod
    def of(cls, problem: Problem, output: int, held_out: bool) -> "_Sample":
        rows, counts = metrics.scored_points(problem, held_out)
        design, truth = problem.design, problem.truth[rows]
        part = design.tested if design.tested and held_out else design.trained
        some, stands_for = _sample(truth == output)
        weights = stands_for if counts is None else stands_for * counts[some]
        return cls(part.points[some], truth[some], weights)


@np.errstate(all="ignore")
def _glided(sample: _Sample, hypothesis: Hypothesis, quality: Quality) -> Quality:
    if len(hypothesis.outputs) != len(quality.names):
        return quality
    row, scores = quality.output - hypothesis.mode.two_sided, hypothesis.scores(sample.points)
    return Quality(quality.names, *_measure(hypothesis, row, scores, sample.truth, sample.weights))


def _measure(
    hypothesis: Hypothesis, row: int, scores: Floats, truth: Integers, counts: Integers | None
) -> tuple[int, Integers, metrics.Curve | None, metrics.Curve | None, metrics.Calibration]:
    output, predicted = row + hypothesis.mode.two_sided, hypothesis.decide(scores)
    ranking = metrics.Ranking(hypothesis.mode.log_odds(scores, row), truth == output, counts)
    return (
        output,
        metrics.confusion_matrix(truth, predicted, len(hypothesis.outputs), counts),
        ranking.roc(),
        ranking.precision_recall(),
        metrics.calibration(hypothesis.probabilities(scores)[output], truth == output, counts),
    )


def _sample(positive: Mask) -> tuple[Integers, Integers]:
    """Some rows of each kind, so that a rare one is seen, and how many rows each stands for."""
    kinds = np.flatnonzero(positive), np.flatnonzero(~positive)
    strides = [len(rows) // _GLIDING_POINTS + 1 for rows in kinds]
    taken = [rows[_one_of_each(len(rows), n)] for rows, n in zip(kinds, strides, strict=True)]
    return np.concatenate(taken), np.repeat(strides, list(map(len, taken)))


def _one_of_each(count: int, stride: int) -> Integers:
    """One at random from every `stride` in a row, since a table's order may have a period."""
    runs = count // stride
    return np.arange(runs) * stride + np.random.default_rng(0).integers(stride, size=runs)


class Shown:
    """The figures of the frame, and of the glide, which the three plots share."""

    def __init__(self) -> None:
        self.quality: Quality | None = None
        self._glide: tuple[Hypothesis, Quality] | None = None
        self._sample: tuple[object, _Sample] | None = None

    def show(self, quality: Quality | None) -> None:
        if quality is not self.quality:
            self.quality, self._glide = quality, None
        if quality is None:
            self._sample = None

    def at(self, frame: Frame, hypothesis: Hypothesis) -> Quality | None:
        if self.quality is None or hypothesis is frame.hypothesis:
            return self.quality
        if self._glide is None or self._glide[0] is not hypothesis:
            key = frame.problem, self.quality.output, self.quality.held_out_cost is not None
            if self._sample is None or self._sample[0] != key:
                self._sample = key, _Sample.of(*key)
            self._glide = hypothesis, _glided(self._sample[1], hypothesis, self.quality)
        return self._glide[1]


class CurvePlot(FramePlot):
    title: str
    summary: str
    axis_titles: tuple[str, str]

    def __init__(self, state: State, shown: Shown) -> None:
        super().__init__(state, f"{self.title} curve")
        self._shown = shown

    @property
    def quality(self) -> Quality | None:
        return self._shown.quality

    def prepare_frame(self, frame: Frame) -> None:
        self.set_axes(_BOUNDS, self.axis_titles)
        entries = self.key(self.quality) if self.quality else []
        if self.quality and self.quality.scored:
            entries[0] = entries[0]._replace(text=f"{entries[0].text}, {self.quality.scored}")
        self.set_legend(entries, rows=2)

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        self.draw_grid(layer)
        if quality := self._shown.at(frame, self.gliding(frame)):
            self.draw_quality(layer, quality)

    def key(self, quality: Quality) -> list[Entry]:
        raise NotImplementedError

    def draw_quality(self, layer: Layer, quality: Quality) -> None:
        raise NotImplementedError


class RocPlot(CurvePlot):
    title, summary = "ROC", "Recall against false alarms, at every threshold"
    axis_titles = "false positive rate", "recall"

    def key(self, quality: Quality) -> list[Entry]:
        return _area_key("ROC, area", quality.roc)

    def draw_quality(self, layer: Layer, quality: Quality) -> None:
        layer.part("diagonal", None, _draw_diagonal)
        specificity = metrics.specificity(quality.confusion, quality.output)
        recall = quality.precision_and_recall[1]
        if quality.roc and specificity is not None and recall is not None:
            layer.line(quality.roc.curve, layer.theme.accent)
            layer.markers([1 - specificity, recall], dot(layer.theme.ink))


class PrecisionRecallPlot(CurvePlot):
    title, summary = "Precision–recall", "Precision against recall, which suits a rare class"
    axis_titles = "recall", "precision"

    def key(self, quality: Quality) -> list[Entry]:
        return _area_key("Average precision", quality.precision_recall)

    def draw_quality(self, layer: Layer, quality: Quality) -> None:
        if quality.precision_recall is None:
            return
        curve, (precision, recall) = quality.precision_recall.curve, quality.precision_and_recall
        layer.level(
            quality.confusion[quality.output].sum() / quality.confusion.sum(), layer.theme.border
        )
        # The steps whose area is the average precision: a straight line would promise too much.
        reached = np.column_stack([np.append(0.0, curve[:-1, 0]), curve[:, 1]])
        layer.line(np.stack([reached, curve], axis=1).reshape(-1, 2), layer.theme.accent)
        if precision is not None and recall is not None:
            layer.markers([recall, precision], dot(layer.theme.ink))


class CalibrationPlot(CurvePlot):
    title, summary = "Calibration", "Of the points that are given 70%, are 70% positive?"
    axis_titles = "predicted probability", "observed share"

    def key(self, quality: Quality) -> list[Entry]:
        look, brier = theme.current(), f"Brier score {quality.calibration.brier:.3f}"
        return [Entry(brier, look.accent), Entry("size: points", dot(look.accent))]

    def draw_quality(self, layer: Layer, quality: Quality) -> None:
        curve, counts, _ = quality.calibration
        layer.part("diagonal", None, _draw_diagonal)
        layer.line(curve, layer.theme.accent)
        sizes = np.rint(6 + 7 * np.sqrt(counts / counts.max())).astype(int)
        layer.stamp_each(layer.view.to_pixels(curve), partial(dot, layer.theme.accent), sizes)


def _draw_diagonal(layer: Layer) -> None:
    layer.line([[0, 0], [1, 1]], layer.theme.border, 1, dashed=True)


def _area_key(words: str, found: metrics.Curve | None) -> list[Entry]:
    look, text = theme.current(), f"{words} {found.area:.3f}" if found else _ONE_KIND
    return [Entry(text, look.accent), Entry("this model", dot(look.ink))]
